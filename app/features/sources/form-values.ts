// A source's settings as the text of its form's fields, and back.
import type { SettingField } from "#catalog/sources";

type Settings = Record<string, unknown>;

/** By the field's key. An empty one leaves its setting at the default. */
export type FormValues = Record<string, string>;

export function textOf({ kind }: SettingField, value: unknown): string {
  if (value === undefined) return "";
  if (Array.isArray(value)) return value.join("\n");
  if (kind === "map")
    return Object.entries(Object(value))
      .map(([name, meaning]) => `${name} = ${meaning}`)
      .join("\n");
  return kind === "variable" ? String(value).slice("${".length, -1) : String(value);
}

export function valuesOf(fields: SettingField[], settings: Settings): FormValues {
  const at = (key: string) => key.split(".").reduce<unknown>((group, name) => Object(group)[name], settings);
  return Object.fromEntries(fields.map((field) => [field.key, textOf(field, at(field.key))]));
}

export function settingsOf(fields: SettingField[], values: FormValues): Settings {
  const settings: Settings = {};
  for (const { key, kind } of fields) {
    const text = values[key]?.trim();
    if (!text) continue;
    const names = key.split(".");
    const last = names.pop() as string;
    let group = settings;
    for (const name of names) {
      group[name] ??= {};
      group = group[name] as Settings;
    }
    group[last] = settingOf(kind, text);
  }
  return settings;
}

const piecesOf = (text: string, separator: RegExp) =>
  text
    .split(separator)
    .map((piece) => piece.trim())
    .filter(Boolean);

/** Text of the wrong type is sent as it is, so that the server reports the error. */
function settingOf(kind: SettingField["kind"], text: string): unknown {
  switch (kind) {
    case "number":
      return Number.isFinite(Number(text)) ? Number(text) : text;
    case "boolean":
      return text === "true";
    case "list":
      return piecesOf(text, /[\n,]/);
    case "map": {
      const pairs = piecesOf(text, /\n/).map((line) => piecesOf(line, /=(.*)/));
      return pairs.every((pair) => pair.length === 2) ? Object.fromEntries(pairs) : text;
    }
    default:
      return text;
  }
}
