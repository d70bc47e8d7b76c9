import { entryOf } from "#catalog/crawls/added-sources.ts";
import type { Fault, SettingField, SourceDraft } from "#catalog/crawls/source-setup.ts";
import { plainMessages } from "#catalog/model/validation.ts";
import { type ConfiguredSource, sourceSettings } from "../configured-source.ts";
import { isObject, type JsonObject } from "../sources/shared/json.ts";
import { sourceForms } from "./forms.ts";
import { faultOfText, tidy } from "./typed-text.ts";
import { readVariable, sourceVariables } from "./variables.ts";

// Paths come from variables and are absolute, so the folder plays no part.
const entrySchema = sourceSettings(".");

interface ReadDraft {
  /** As it is stored: tidied, with each variable written as `${NAME}`. */
  draft: SourceDraft;
  faults: Fault[];
  /** Present where there is no fault. */
  source?: ConfiguredSource;
}

/** Holds settings from the portal to its own rules, and then to those of the configuration file. */
export function readDraft(given: SourceDraft, variables = sourceVariables()): ReadDraft {
  const form = sourceForms().find(({ type }) => type === given.type);
  if (!form) {
    const types = sourceForms().map(({ type }) => type);
    return { draft: given, faults: [{ field: "type", message: `must be one of ${types.join(", ")}` }] };
  }
  const reader = new SettingsReader(form.fields, variables);
  const { stored, resolved } = reader.readGroup(given.settings);
  const schedule = reader.readText("schedule", given.schedule ?? "") || null;
  const draft = { name: tidy(given.name), type: form.type, schedule, settings: stored };

  const parsed = entrySchema.safeParse(entryOf({ ...draft, settings: resolved }), { error: plainMessages });
  for (const { path, message } of parsed.error?.issues ?? []) {
    const key = path.join(".");
    const field = form.fields.find((it) => key.startsWith(`${it.key}.`))?.key ?? key;
    reader.refuse(field || "settings", message);
  }
  const faults = [...reader.faults].map(([field, message]) => ({ field, message }));
  return { draft, faults, source: faults.length === 0 ? parsed.data : undefined };
}

class SettingsReader {
  /** The first fault of each field. */
  readonly faults = new Map<string, string>();

  constructor(
    private readonly fields: SettingField[],
    private readonly variables: Map<string, string>,
  ) {}

  refuse(field: string, message: string): void {
    if (!this.faults.has(field)) this.faults.set(field, message);
  }

  /** `stored` names the variables, and `resolved` holds their values. */
  readGroup(group: JsonObject, prefix = "") {
    const stored: Record<string, unknown> = {};
    const resolved: Record<string, unknown> = {};
    for (const [name, given] of Object.entries(group)) {
      const read = this.readSetting(prefix, name, typeof given === "string" ? tidy(given) : given);
      if (!read) continue;
      stored[name] = read.stored;
      resolved[name] = read.resolved;
    }
    return { stored, resolved };
  }

  readText(key: string, given: string): string {
    const text = tidy(given);
    const fault = faultOfText(key, text);
    if (fault) this.refuse(key, fault);
    return text;
  }

  private readSetting(prefix: string, name: string, given: unknown) {
    const key = prefix + name;
    if (given === null || given === "") return undefined;
    const field = this.fields.find((it) => it.key === key);
    if (field?.kind === "variable") {
      const variable = readVariable(field, given, this.variables);
      if ("fault" in variable) return void this.refuse(key, variable.fault);
      return { stored: variable.reference, resolved: variable.value };
    }
    if (field) {
      const value = this.readPlain(key, given);
      return { stored: value, resolved: value };
    }
    if (isObject(given) && this.fields.some((it) => it.key.startsWith(`${key}.`)))
      return this.readGroup(given, `${key}.`);
    return void this.refuse(key, "is not a known setting");
  }

  /** A value, or a list or map of them. The source's own schema refuses anything deeper. */
  private readPlain(key: string, given: unknown): unknown {
    const read = (value: unknown) => (typeof value === "string" ? this.readText(key, value) : value);
    if (Array.isArray(given)) return given.map(read);
    if (!isObject(given)) return read(given);
    return Object.fromEntries(Object.entries(given).map(([name, value]) => [read(name), read(value)]));
  }
}
