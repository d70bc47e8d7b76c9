import { listOf, preparedFor } from "#db/queries.ts";
import type { Catalog } from "./catalog.ts";

const statements = preparedFor((db) => ({
  add: db.$prepare("insert or ignore into identifiers values (lower(?), ?, false)"),
  addColumns: db.$prepare("insert or ignore into identifiers select lower(value), ?, true from json_each(?)"),
  holders: db.$prepare<[string], { datasetId: number; isColumn: 0 | 1 }>(
    "select dataset_id as datasetId, is_column as isColumn from identifiers where name = lower(?)",
  ),
}));

export function noteName({ db }: Catalog, datasetId: number, name: string): void {
  if (name) statements(db).add.run(name, datasetId);
}

/** A nested column counts by its own name. */
export function noteColumnNames({ db }: Catalog, datasetId: number, paths: Iterable<string>): void {
  const names = Array.from(paths, (path) => path.slice(path.lastIndexOf(".") + 1));
  statements(db).addColumns.run(datasetId, listOf(names));
}

/** The datasets in which anything has, or once had, this name. */
export const datasetsWithName = ({ db }: Catalog, name: string) => statements(db).holders.iterate(name);
