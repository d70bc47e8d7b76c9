import { LRUCache } from "lru-cache";
import type { Column } from "#catalog/model/facts.ts";
import { BIGQUERY, besideTable, fullName } from "#catalog/model/names.ts";
import { assetsNamed, type Catalog, crawledColumns, crawledFacts } from "#catalog/store";
import type { AnalysisOptions, StoredRoutine, TableName } from "../sql/analysis.ts";

const COLUMNS_KEPT = 200_000;
const ROUTINES_KEPT = 5_000;

export type Lookups = Required<Pick<AnalysisOptions, "columnsOf" | "routineOf">>;

/** What SQL analysis asks of the catalog. It remembers its answers, so make a new one after the inventory changes. */
export const lookupsIn = (catalog: Catalog): Lookups => ({
  columnsOf: schemaLookup(catalog),
  routineOf: routineLookup(catalog),
});

/** One that is gone keeps its last body, as a table does its columns, so that its callers still show. */
function routineLookup(catalog: Catalog): Lookups["routineOf"] {
  const known = new LRUCache<string, { routine?: StoredRoutine }>({ max: ROUTINES_KEPT });
  return (name) => {
    const answer = known.get(fullName(name)) ?? { routine: readRoutine(catalog, name) };
    known.set(fullName(name), answer);
    return answer.routine;
  };
}

function readRoutine(catalog: Catalog, name: TableName): StoredRoutine | undefined {
  const [asset] = [name.table, besideTable(name.table)]
    .flatMap((table) => assetsNamed(catalog, { namespace: BIGQUERY, ...name, table }))
    .filter(({ kind }) => kind === "routine")
    .sort((a, b) => Number(a.status === "missing") - Number(b.status === "missing"));
  const routine = asset && crawledFacts(catalog, asset.id).routine;
  return (
    routine && {
      ...routine,
      name: { project: asset.project, dataset: asset.dataset, table: asset.shortName },
    }
  );
}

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
