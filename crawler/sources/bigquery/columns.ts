import type { Column } from "#catalog/model/facts.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { count, type JsonObject, object, objects, text, texts } from "../shared/json.ts";

// BigQuery allows 10,000 columns, 15 levels and names of 300 characters.
const MAX_COLUMNS = 30_000;
const MAX_DEPTH = 50;
const MAX_PATH_LENGTH = 5_000;

const SQL_TYPES = new Map([
  ["INTEGER", "INT64"],
  ["FLOAT", "FLOAT64"],
  ["BOOLEAN", "BOOL"],
  ["RECORD", "STRUCT"],
]);

const MODES = new Map<string | undefined, Column["mode"]>([
  ["REQUIRED", "required"],
  ["REPEATED", "repeated"],
]);

/** Flattens a REST TableSchema, each parent just before its children. */
export function columnsOf(schema: unknown): Column[] {
  const columns = new Map<string, Column>();

  function add(fields: unknown, prefix: string, depth: number): void {
    for (const field of objects(fields)) {
      const name = text(field.name);
      if (!name) continue;
      const path = prefix + name;
      if (depth > MAX_DEPTH) throw tooLarge(`more than ${MAX_DEPTH} levels of nesting`);
      if (path.length > MAX_PATH_LENGTH) throw tooLarge(`a column path over ${MAX_PATH_LENGTH} characters`);
      if (columns.size === MAX_COLUMNS) throw tooLarge(`more than ${MAX_COLUMNS} columns`);
      if (columns.has(path)) continue;
      columns.set(path, {
        path,
        type: typeOf(field),
        mode: MODES.get(text(field.mode)?.toUpperCase()),
        description: text(field.description),
        policyTags: texts(object(field.policyTags).names),
      });
      if (field.fields) add(field.fields, `${path}.`, depth + 1);
    }
  }

  add(object(schema).fields, "", 1);
  return [...columns.values()];
}

const tooLarge = (what: string) => new HeliosError("too-large", `The schema has ${what}.`);

function typeOf(field: JsonObject): string {
  const restType = text(field.type)?.toUpperCase() ?? (Array.isArray(field.fields) ? "STRUCT" : "UNKNOWN");
  const type = SQL_TYPES.get(restType) ?? restType;
  const element = text(object(field.rangeElementType).type);
  if (element) return `${type}<${element}>`;
  const size = count(field.maxLength) || count(field.precision);
  if (!size) return type;
  const scale = count(field.scale);
  return scale ? `${type}(${size}, ${scale})` : `${type}(${size})`;
}
