import type { Token } from "../tokenise/tokenise.ts";

export const LEGACY_SQL = "Legacy SQL is read at table level only";

/** Legacy functions whose first argument is a table, and what to append to make a wildcard of it. */
export const LEGACY_FUNCTIONS = new Map([
  ["TABLE_DATE_RANGE", "*"],
  ["TABLE_DATE_RANGE_STRICT", "*"],
  ["TABLE_QUERY", ".*"],
  ["FLATTEN", ""],
]);

/** A `#legacySQL` line counts only ahead of the query. */
export function isLegacyMark({ text, start }: Token, [first]: Token[]): boolean {
  return start < (first?.start ?? 0) && /^#\s*legacySQL\s*$/i.test(text);
}
