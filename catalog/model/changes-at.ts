import type { Changes } from "./changes.ts";

/** Builds the changes that set fields of a column or, with no column, of the asset itself. */
export function changesAt(column: string | undefined, fields: Omit<Changes, "columns">): Changes {
  return column ? { columns: [{ path: column, ...fields }] } : fields;
}
