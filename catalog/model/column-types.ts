import type { Column } from "./facts.ts";

/** `ARRAY<STRUCT<a INT64>>` as a `Column` holds it: a repeated `STRUCT`. */
export function parseType(spelled: string): Pick<Column, "type" | "mode"> {
  const element = /^array\s*<(.*)>$/is.exec(spelled.trim())?.[1];
  const type = (element ?? spelled).trim().replace(/^struct\s*<.*$/is, "STRUCT");
  return element === undefined ? { type } : { type, mode: "repeated" };
}

export const spellType = ({ type, mode }: Pick<Column, "type" | "mode">): string =>
  mode === "repeated" ? `ARRAY<${type}>` : type;

// GoogleSQL's own aliases, and those that dbt translates.
const ALIASES: Record<string, string[]> = {
  INT64: ["INT", "INTEGER", "SMALLINT", "BIGINT", "TINYINT", "BYTEINT"],
  FLOAT64: ["FLOAT"],
  NUMERIC: ["DECIMAL"],
  BIGNUMERIC: ["BIGDECIMAL"],
  BOOL: ["BOOLEAN"],
  STRING: ["TEXT"],
  STRUCT: ["RECORD"],
};
const CANONICAL = new Map(
  Object.entries(ALIASES).flatMap(([type, aliases]) => aliases.map((alias) => [alias, type] as const)),
);

function partsOf(type: string) {
  const [name = "", size] = type.toUpperCase().replace(/\s/g, "").replace(/,0\)$/, ")").split("(");
  return { name: CANONICAL.get(name) ?? name, size };
}

/** What a declaration leaves unsaid, such as a precision or that a field repeats, is no difference. */
export function fitsType(declared: string, actual: Column): boolean {
  const wanted = parseType(declared);
  const [a, b] = [partsOf(wanted.type), partsOf(actual.type)];
  if (a.name === "ARRAY" || wanted.mode === "repeated") {
    if (actual.mode !== "repeated") return false;
    if (a.name === "ARRAY") return true;
  }
  return a.name === b.name && (!a.size || !b.size || a.size === b.size);
}
