import { preparedFor } from "#db/queries.ts";
import type { Catalog } from "./catalog.ts";

const statements = preparedFor((db) => ({
  add: db.$prepare("insert or ignore into identifiers values (lower(?), ?, false)"),
  // A nested column counts by its own name: `rtrim` leaves the path up to its last dot.
  addColumns: db.$prepare(`
    insert or ignore into identifiers
    select lower(substr(path, length(rtrim(path, replace(path, '.', ''))) + 1)), ?, true
    from (select value ->> 'path' as path from json_each(?))`),
  holders: db.$prepare<[string], { datasetId: number; isColumn: 0 | 1 }>(
    "select dataset_id as datasetId, is_column as isColumn from identifiers where name = lower(?)",
  ),
}));

export function noteName({ db }: Catalog, datasetId: number, name: string): void {
  if (name) statements(db).add.run(name, datasetId);
}

export function noteColumnNames({ db }: Catalog, datasetId: number, columnsJson: string): void {
  statements(db).addColumns.run(datasetId, columnsJson);
}

/** The datasets in which anything has, or once had, this name. */
export const datasetsWithName = ({ db }: Catalog, name: string) => statements(db).holders.iterate(name);
