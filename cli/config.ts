import { readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import {
  type Document,
  isMap,
  isNode,
  isScalar,
  Lexer,
  LineCounter,
  Parser,
  parseDocument,
  visit,
} from "yaml";
import { z } from "zod";
import { serverSettings } from "#app/server/settings.ts";
import { catalogSettings } from "#catalog/model/settings/catalog.ts";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import { formatNumber } from "#catalog/util/format.ts";
import { illFormedIssues, keyPath, plainMessages } from "#catalog/util/validation.ts";
import { sourceVariables } from "#crawler/added/variables.ts";
import { sourceSettings } from "#crawler/configured-source.ts";

const DEEPEST_NESTING = 50;
const MAX_ENTRIES = 10_000;

/** Deep nesting would fill the memory, and the parser compares each key of a map with every other. */
function checkYamlLimits(file: string, text: string): void {
  const refusal = (excess: string) => new HeliosError("configuration", `${file} ${excess}.`);
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    const open = parser.stack.filter((token) => "items" in token);
    if (open.length > DEEPEST_NESTING) throw refusal(`is nested over ${DEEPEST_NESTING} levels deep`);
    if (open.some(({ items }) => items.length > MAX_ENTRIES))
      throw refusal(`has a list or map of over ${formatNumber(MAX_ENTRIES)} entries`);
  }
}

const numeric = z.string().trim().min(1).pipe(z.coerce.number<string>());

/** How to convert a value of the wrong type, where only one meaning is possible. */
const COERCIONS: Record<string, z.ZodType> = {
  number: numeric,
  int: numeric,
  boolean: z.stringbool(),
  // With a separator in it, it may be several names.
  array: z
    .string()
    .regex(/^[^\s,;]+$/)
    .transform((item) => [item]),
};

/**
 * Corrects YAML values whose meaning is clear: `"60"` for 60 (every value from the environment is text), `no` for
 * false, and one name for a list of one.
 */
function coerceTypes(settings: unknown, issues: z.core.$ZodIssue[]): void {
  for (const issue of issues) {
    const key = issue.path.at(-1);
    if (issue.code !== "invalid_type" || key === undefined) continue;
    const parent = issue.path.slice(0, -1).reduce((value, step) => Object(value)[step], settings);
    const meant = COERCIONS[issue.expected]?.safeParse(Object(parent)[key]);
    if (meant?.success) Object(parent)[key] = meant.data;
  }
}

const MAX_BYTES = 1_000_000;

export function configSchema(folder: string) {
  return catalogSettings.extend({
    server: serverSettings.prefault({}),
    sources: z.array(sourceSettings(folder)).superRefine((sources, context) => {
      sources.forEach(({ name }, index) => {
        if (sources.findIndex((other) => other.name === name) === index) return;
        context.addIssue({ code: "custom", path: [index, "name"], message: "repeats another source's name" });
      });
    }),
  });
}

export type Config = z.output<ReturnType<typeof configSchema>> & {
  /** Replaces every value that came from the environment, for text that may be stored or shown. */
  redact(text: string): string;
};

/** For commands that only read a data folder, when there is no configuration file. */
export function defaultConfig(): Config {
  return { ...configSchema(".").parse({ sources: [] }), redact: redactor(secretsInUse(process.env)) };
}

/**
 * Each secret with the name of its variable. All source variables count, since a source added later may use any of
 * them.
 */
function secretsInUse(env: NodeJS.ProcessEnv): Map<string, string> {
  const secrets = new Map([...sourceVariables(env)].map(([name, value]) => [value, name]));
  return env.HELIOS_ADMIN_TOKEN ? secrets.set(env.HELIOS_ADMIN_TOKEN, "HELIOS_ADMIN_TOKEN") : secrets;
}

export function loadConfig(file: string, env: NodeJS.ProcessEnv = process.env): Config {
  // Text copied from a web page brings no-break spaces, which look like spaces and which YAML refuses.
  const text = readText(file).replaceAll("\u00a0", " ");
  const lines = new LineCounter();
  checkYamlLimits(file, text);
  const document = parseDocument(text, { lineCounter: lines, prettyErrors: false, merge: true });
  const fault = (offset: number, message: string) =>
    new HeliosError("configuration", `${file}, line ${lines.linePos(offset).line}: ${message}`);

  const [syntaxError] = document.errors;
  if (syntaxError) throw fault(syntaxError.pos[0], `this is not valid YAML. ${syntaxError.message}.`);

  const secrets = secretsInUse(env);
  visit(document, {
    // A key with nothing after it, such as a list whose entries are all commented out, counts as absent.
    Pair: (_, { value }) => (isScalar(value) && value.value === null ? visit.REMOVE : undefined),
    Scalar(_, node) {
      if (typeof node.value !== "string") return;
      const [illFormed] = illFormedIssues(node.value);
      if (illFormed) throw fault(node.range?.[0] ?? 0, `this text ${illFormed.message}.`);
      node.value = node.value.replace(/\$\{(\w+)\}/g, (_, name: string) => {
        const value = env[name];
        if (!value) throw fault(node.range?.[0] ?? 0, `the environment variable ${name} is not set.`);
        secrets.set(value, name);
        return value;
      });
    },
  });
  const redact = redactor(secrets);

  const folder = dirname(resolve(file));
  const schema = configSchema(folder);
  const settings = plainValueOf(document, file) ?? {};
  let result = schema.safeParse(settings, { error: plainMessages });
  if (result.error) {
    coerceTypes(settings, result.error.issues);
    result = schema.safeParse(settings, { error: plainMessages });
  }
  if (result.success) return { ...withPathsFrom(folder, result.data), redact };

  // A misspelt key also shows up as a missing required key. Report the misspelling, which is the cause.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? (issues[0] as z.core.$ZodIssue);
  const path = issue.code === "unrecognized_keys" ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
  const message = issue.code === "unrecognized_keys" ? "is not a known setting" : issue.message;
  throw fault(offsetOf(document, path), redact(`${keyPath(path) || "the configuration"} ${message}.`));
}

function readText(file: string): string {
  let bytes: Buffer;
  try {
    if (statSync(file).size > MAX_BYTES) throw new Error(`${file} is over the limit of 1 MB.`);
    bytes = readFileSync(file);
  } catch (error) {
    throw new HeliosError("configuration", `Cannot read the configuration: ${messageOf(error)}`);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new HeliosError("configuration", `${file} is not UTF-8 text. Save it again with that encoding.`);
  }
}

function plainValueOf(document: Document, file: string): unknown {
  try {
    return document.toJS();
  } catch (error) {
    throw new HeliosError("configuration", `${file}: ${messageOf(error)}`);
  }
}

/** The key's position in the text or, if it is absent, that of its nearest parent. */
function offsetOf(document: Document, path: PropertyKey[]): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => String(key) === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, path.slice(0, -1));
}

// Shorter values, such as a port, would garble every message that happens to hold them.
const SHORTEST_SECRET = 4;

function redactor(secrets: Map<string, string>) {
  const longestFirst = [...secrets]
    .filter(([value]) => value.length >= SHORTEST_SECRET)
    .flatMap(([value, name]) => spellingsOf(value).map((spelling) => [spelling, `\${${name}}`] as const))
    .sort(([a], [b]) => b.length - a.length);
  return (text: string) =>
    longestFirst.reduce((rest, [spelling, name]) => rest.replaceAll(spelling, name), text);
}

/** A secret may appear in three forms: plain, URL-encoded and JSON-escaped. */
const spellingsOf = (value: string) => [
  ...new Set([value, encodeURIComponent(value), JSON.stringify(value).slice(1, -1)]),
];

function withPathsFrom<Settings extends z.output<typeof catalogSettings>>(
  folder: string,
  settings: Settings,
): Settings {
  const { logo } = settings.platform;
  const { modelFolder } = settings.search;
  return {
    ...settings,
    platform: { ...settings.platform, logo: logo && resolve(folder, logo) },
    search: { ...settings.search, modelFolder: modelFolder && resolve(folder, modelFolder) },
  };
}
