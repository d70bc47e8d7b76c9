import { LRUCache } from "lru-cache";
import type { Column } from "#catalog/model/facts.ts";
import { BIGQUERY, fullName } from "#catalog/model/names.ts";
import { assetsNamed, type Catalog, crawledColumns } from "#catalog/store";
import type { TableName } from "../sql/analysis.ts";

const COLUMNS_KEPT = 200_000;

/** A `columnsOf` for SQL analysis. It remembers its answers, so make a new one after the inventory changes. */
export function schemaLookup(catalog: Catalog): (table: TableName) => Column[] | undefined {
  const known = new LRUCache<string, Column[]>({
    maxSize: COLUMNS_KEPT,
    sizeCalculation: (columns) => columns.length + 10,
  });
  return (table) => {
    const name = fullName(table);
    const columns = known.get(name) ?? readColumns(catalog, table);
    known.set(name, columns);
    return columns.length > 0 ? columns : undefined;
  };
}

/** A wildcard has the columns of the newest table that it matches. */
function readColumns(catalog: Catalog, table: TableName): Column[] {
  const [newest] = assetsNamed(catalog, { namespace: BIGQUERY, ...table }).sort(
    (a, b) => (b.modifiedAt ?? 0) - (a.modifiedAt ?? 0),
  );
  return newest ? crawledColumns(catalog, newest.id) : [];
}
