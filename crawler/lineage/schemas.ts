import { LRUCache } from "lru-cache";
import type { Column } from "#catalog/model/facts.ts";
import { BIGQUERY, besideTable, fullName, type TableRef } from "#catalog/model/names.ts";
import { type SqlDialect, sqlDialectOf, systemOf, tableKey } from "#catalog/model/systems.ts";
import { assetsNamed, type Catalog, crawledColumns, crawledFacts } from "#catalog/store";
import type { AnalysisOptions, StoredRoutine, TableName } from "../sql/analysis.ts";

const COLUMNS_KEPT = 200_000;
const ROUTINES_KEPT = 5_000;

export interface Lookups extends Required<Pick<AnalysisOptions, "columnsOf" | "routineOf">> {
  /** Undefined where the system's SQL cannot be analysed. */
  dialect: SqlDialect | undefined;
  /** Equal for the names of one table, such as a partition's and its table's, or one name in two cases. */
  identify(table: TableRef): string;
}

/** What SQL analysis asks of the catalog. It remembers its answers, so make a new one after the inventory changes. */
export const lookupsIn = (catalog: Catalog, namespace = BIGQUERY): Lookups => ({
  dialect: sqlDialectOf(namespace),
  columnsOf: schemaLookup(catalog, namespace),
  routineOf: routineLookup(catalog, namespace),
  identify(table) {
    // Each shard of a family is a parent of its own.
    const [asset] = systemOf(table.namespace).hasShards ? [] : assetsNamed(catalog, table);
    return asset ? String(asset.id) : tableKey(table);
  },
});

/** The same for each system, made when it is first asked for. */
export function lookupsBySystem(catalog: Catalog): (namespace: string) => Lookups {
  const made = new Map<string, Lookups>();
  return (namespace) => {
    const lookups = made.get(namespace) ?? lookupsIn(catalog, namespace);
    made.set(namespace, lookups);
    return lookups;
  };
}

/** One that is gone keeps its last body, as a table does its columns, so that its callers still show. */
function routineLookup(catalog: Catalog, namespace: string): Lookups["routineOf"] {
  const known = new LRUCache<string, { routine?: StoredRoutine }>({ max: ROUTINES_KEPT });
  return (name) => {
    const answer = known.get(fullName(name)) ?? { routine: readRoutine(catalog, { namespace, ...name }) };
    known.set(fullName(name), answer);
    return answer.routine;
  };
}

function readRoutine(catalog: Catalog, name: TableRef): StoredRoutine | undefined {
  const [asset] = [name.table, besideTable(name.table)]
    .flatMap((table) => assetsNamed(catalog, { ...name, table }))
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
export function schemaLookup(
  catalog: Catalog,
  namespace = BIGQUERY,
): (table: TableName) => Column[] | undefined {
  const known = new LRUCache<string, Column[]>({
    maxSize: COLUMNS_KEPT,
    sizeCalculation: (columns) => columns.length + 10,
  });
  return (table) => {
    const name = fullName(table);
    const columns = known.get(name) ?? readColumns(catalog, { ...table, namespace });
    known.set(name, columns);
    return columns.length > 0 ? columns : undefined;
  };
}

/** A wildcard has the columns of the newest table that it matches. */
function readColumns(catalog: Catalog, table: TableRef): Column[] {
  const [newest] = assetsNamed(catalog, table).sort((a, b) => (b.modifiedAt ?? 0) - (a.modifiedAt ?? 0));
  return newest ? crawledColumns(catalog, newest.id) : [];
}
