// What BigQuery asks of a query on a table: a filter on its partitions, and no protected column. A view inherits both
// from the tables under it, under its own names for their columns.
import type { VisibleCatalog } from "#catalog/access";
import { ancestorsOf } from "#catalog/model/column-names.ts";
import type { ColumnUse } from "#catalog/model/derivation.ts";
import type { Column, Facts, Partitioning } from "#catalog/model/facts.ts";
import { assetById, crawledColumns, crawledFacts } from "#catalog/store";
import { hopsThrough } from "./column-paths.ts";
import { LineageGraph } from "./graph.ts";

interface TypedColumn {
  column: string;
  type: string;
}

/** A column whose filter decides which partitions of a table are read. */
export interface PartitionKey extends Pick<Partitioning, "by" | "range">, TypedColumn {
  /** A view's other columns that would do as well. */
  twins?: TypedColumn[];
  isRequired: boolean;
  /** The partitioned table's name, size and last write. */
  table: string;
  sizeBytes: number;
  writtenAt?: number;
}

export interface QueryLimits {
  keys: PartitionKey[];
  /** The tables that require a filter which a view neither applies nor has a column for. */
  unfiltered: string[];
  /** The columns that have a policy tag, or are made from one that has. */
  guarded: string[];
}

export const TIME_TYPES: ReadonlySet<string> = new Set(["DATE", "DATETIME", "TIMESTAMP"]);

const INGESTION_TIME = "_PARTITIONTIME";
const NO_LIMITS: QueryLimits = { keys: [], unfiltered: [], guarded: [] };
const DEEPEST_VIEW = 100;

/** Like all lineage, it does not pass through a table that is hidden from the caller. */
export function queryLimitsOf(catalog: VisibleCatalog, id: number): QueryLimits {
  const graph = new LineageGraph(catalog);
  const known = new Map<number, QueryLimits>();

  function limitsOf(node: number, depth: number): QueryLimits {
    const asset = known.has(node) || depth > DEEPEST_VIEW ? undefined : assetById(catalog, node);
    if (!asset) return known.get(node) ?? NO_LIMITS;
    // Views may form a cycle.
    known.set(node, NO_LIMITS);
    const [facts, columns] = [crawledFacts(catalog, node), crawledColumns(catalog, node)];
    const isPassage = asset.kind === "view" || asset.kind === "routine";
    const inherited = (isPassage ? [...graph.usesOf([node], "up")] : [])
      .filter(({ origin }) => origin === "view")
      .map(({ from, use }) => throughView(limitsOf(from, depth + 1), use, facts, columns));
    const all = [ownLimits(asset.name, facts, columns), ...inherited];
    const keys = all.flatMap(({ keys }) => keys);
    const limits = {
      keys: [...new Map(keys.map((key) => [`${key.table} ${key.column}`, key])).values()],
      unfiltered: [...new Set(all.flatMap(({ unfiltered }) => unfiltered))],
      guarded: [...new Set(all.flatMap(({ guarded }) => guarded))],
    };
    known.set(node, limits);
    return limits;
  }
  return limitsOf(id, 0);
}

const columnAt = (columns: Column[], path: string) =>
  columns.find((column) => column.path.toLowerCase() === path.toLowerCase());

function ownLimits(table: string, facts: Facts, columns: Column[]): QueryLimits {
  const { partitioning, external, sizeBytes = 0, modifiedAt } = facts;
  const keys: PartitionKey[] = [];
  if (partitioning) {
    const { column = INGESTION_TIME, by, range, filterRequired: isRequired = false } = partitioning;
    const type = columnAt(columns, column)?.type ?? (by === "range" ? "INT64" : "TIMESTAMP");
    keys.push({ column, type, by, range, isRequired, table, sizeBytes, writtenAt: modifiedAt });
  }
  // A filter on any one Hive key will do. New files do not change the table, so their last write is unknown.
  const hiveKeys = (external?.hive?.keys ?? []).map((column) => ({
    column,
    type: columnAt(columns, column)?.type ?? "STRING",
  }));
  const hiveKey = hiveKeys.find(({ type }) => TIME_TYPES.has(type)) ?? hiveKeys[0];
  if (hiveKey)
    keys.push({
      ...hiveKey,
      by: "day",
      isRequired: external?.hive?.filterRequired ?? false,
      table,
      sizeBytes,
    });
  const guarded = columns.filter(({ policyTags }) => policyTags?.length).map(({ path }) => path);
  return { keys, unfiltered: [], guarded };
}

function throughView(parent: QueryLimits, use: ColumnUse, { view }: Facts, columns: Column[]): QueryLimits {
  if (parent.keys.length + parent.guarded.length === 0) return parent;
  const hopsFrom = hopsThrough(use.edges, "down");
  const sql = view?.sql ?? "";
  const isSingle = (path: string) =>
    [...ancestorsOf(path), path].every((each) => columnAt(columns, each)?.mode !== "repeated");

  /** BigQuery prunes through a column that is passed on as it is, or as in `DATE(created_at) AS day`. */
  function carried(key: PartitionKey): PartitionKey | undefined {
    if (key.column === INGESTION_TIME) return ingestionTimeIn(sql, key, columns);
    const [first, ...twins] = [key, ...(key.twins ?? [])]
      .flatMap(passedOn)
      .sort(
        (a, b) =>
          Number(b.isCopy) - Number(a.isCopy) ||
          Number(b.column === key.column) - Number(a.column === key.column),
      );
    const distinct = new Map(twins.map((twin) => [twin.column, twin]));
    return first && { ...key, column: first.column, type: first.type, twins: [...distinct.values()] };
  }
  function passedOn({ column, type }: TypedColumn) {
    return hopsFrom(column).flatMap(({ far, flow }) => {
      const listed = columnAt(columns, far);
      if ((columns.length > 0 && !listed) || !isSingle(far)) return [];
      const time = listed && TIME_TYPES.has(listed.type) && TIME_TYPES.has(type) ? listed.type : undefined;
      // A view's schema can be out of date, but a copy has the type of its source.
      if (flow === "copied") return { column: far, type: time ?? type, isCopy: true };
      const isConverted = flow === "computed" && use.edges.filter(([, to]) => to === far).length === 1;
      return time && isConverted ? { column: far, type: time, isCopy: false } : [];
    });
  }
  const mayFilter = ({ column }: TypedColumn) =>
    column === INGESTION_TIME
      ? /\b_PARTITION(TIME|DATE)\b/i.test(sql)
      : !use.complete || use.conditions.some((path) => path.toLowerCase() === column.toLowerCase());

  const keys: PartitionKey[] = [];
  const unfiltered = [...parent.unfiltered];
  for (const key of parent.keys) {
    const own = carried(key);
    if (own) keys.push(own);
    else if (key.isRequired && ![key, ...(key.twins ?? [])].some(mayFilter)) unfiltered.push(key.table);
  }
  return { keys, unfiltered, guarded: parent.guarded.flatMap(hopsFrom).map(({ far }) => far) };
}

/** Pseudo-columns have no lineage, but a view can only offer one under an alias: `DATE(_PARTITIONTIME) AS day`. */
const ALIASED_INGESTION_TIME =
  /(?:SELECT|,)\s*(?:(DATE)\s*\(\s*(?:\w+\.)?_PARTITIONTIME\s*\)|(?:\w+\.)?_PARTITION(TIME|DATE))\s+(?:AS\s+)?`?(?!FROM\b)(\w+)`?\s*(?=,|FROM\b)/gi;

function ingestionTimeIn(sql: string, key: PartitionKey, columns: Column[]): PartitionKey | undefined {
  for (const [, converted, unit, column = ""] of sql.matchAll(ALIASED_INGESTION_TIME)) {
    const written = (converted ?? unit)?.toUpperCase() === "DATE" ? "DATE" : "TIMESTAMP";
    const type = columns.length === 0 ? written : columnAt(columns, column)?.type;
    if (type && TIME_TYPES.has(type)) return { ...key, column, type };
  }
  return undefined;
}
