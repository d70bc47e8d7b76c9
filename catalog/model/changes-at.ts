import type { Changes } from "./changes.ts";

/** The changes that set fields of one of an asset's columns or, with no column, of the asset itself. */
export function changesAt(column: string | undefined, fields: Omit<Changes, "columns">): Changes {
  return column ? { columns: [{ path: column, ...fields }] } : fields;
}
