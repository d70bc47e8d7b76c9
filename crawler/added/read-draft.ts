import { entryOf, type Fault, type SettingField, type SourceDraft } from "#catalog/sources";
import { plainMessages } from "#catalog/util/validation.ts";
import { type ConfiguredSource, sourceSettings } from "../configured-source.ts";
import { isObject, type JsonObject } from "../sources/shared/json.ts";
import { sourceForms } from "./forms.ts";
import { readVariable, sourceVariables } from "./variables.ts";

// Text that is typed into the portal is stored and shown, and its author need not be the server's operator.

const LONGEST_TEXT = 1_024;

/** Why this text is not allowed in an ordinary setting, or undefined if it is. */
function faultOfText(key: string, text: string): string | undefined {
  if (text.length > LONGEST_TEXT) return `must be at most ${LONGEST_TEXT} characters`;
  if (text.includes("${")) return "is stored and shown, so it takes no variable. Only secrets and paths do";
  if (/\p{Cc}/u.test(text)) return "must not hold line breaks or control characters";
  if (/:\/\/.*@/.test(text)) return "must not hold a user name or password";
  if (/^[a-z][\w+.-]*:\/\/.*[?#]/i.test(text))
    return "must not have a query, which may hold a secret. Such an address belongs in the configuration file";
  // Google's credentials go to any host of this domain, and customers control some of them.
  if (key === "endpoint" && /\.googleapis\.com\.?$/.test(URL.parse(text)?.hostname ?? ""))
    return "must be left empty for Google's own service. A private endpoint belongs in the configuration file";
  return undefined;
}

/** Pasted text brings spaces at its ends, and no-break spaces that a configuration file would not keep. */
const tidy = (text: string): string => text.replaceAll("\u00a0", " ").trim();

// Paths come from variables and are absolute, so the folder plays no part.
const entrySchema = sourceSettings(".");

interface ReadDraft {
  /** As it is stored: tidied, with each variable written as `${NAME}`. */
  draft: SourceDraft;
  faults: Fault[];
  /** Present where there is no fault. */
  source?: ConfiguredSource;
}

/**
 * Checks settings from the portal: first against the portal's stricter rules, then against the configuration file's
 * schema.
 */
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
