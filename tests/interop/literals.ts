// Values as GoogleSQL literals. A type is a name, `[type]` for an array, or `{field: type}` for a struct.
import { quoteString } from "#catalog/model/quoting.ts";

export const strings = (...names) => Object.fromEntries(names.map((name) => [name, "STRING"]));

function typeOf(type) {
  if (typeof type === "string") return type;
  if (Array.isArray(type)) return `ARRAY<${typeOf(type[0])}>`;
  return `STRUCT<${Object.entries(type).map(([name, field]) => `${name} ${typeOf(field)}`)}>`;
}

export function literalOf(type, value) {
  if (value === undefined || value === null) return `CAST(NULL AS ${typeOf(type)})`;
  if (type === "JSON") return `JSON ${quoteString(JSON.stringify(value))}`;
  if (typeof type === "string") return `CAST(${quoteString(String(value))} AS ${type})`;
  if (Array.isArray(type)) return `${typeOf(type)}[${value.map((item) => literalOf(type[0], item))}]`;
  return `${typeOf(type)}(${Object.entries(type).map(([name, field]) => literalOf(field, value[name]))})`;
}
