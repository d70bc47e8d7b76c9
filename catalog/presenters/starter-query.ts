import type { VisibleCatalog } from "#catalog/access";
import { overlap, type PartitionKey, queryLimitsOf, TIME_TYPES } from "#catalog/lineage";
import type { Asset } from "#catalog/model/asset.ts";
import { ancestorsOf } from "#catalog/model/column-names.ts";
import type { Column } from "#catalog/model/facts.ts";
import { fullName } from "#catalog/model/names.ts";
import { quoteIdentifier, quoteName, quoteString } from "#catalog/model/quoting.ts";
import { systemOf } from "#catalog/model/systems.ts";
import { crawledColumns, type ShardSummary } from "#catalog/store";
import { recentColumnReads } from "#catalog/usage";
import { groupBy } from "#catalog/util/group-by.ts";
import { dayOf } from "#catalog/util/time.ts";

const COLUMNS_NAMED = 8;

/** A query that is cheap and runs as it is: the few most read columns, none of them protected, and recent data only. */
export function starterQuery(
  catalog: VisibleCatalog,
  asset: Asset,
  shards: ShardSummary | null,
): string | null {
  const { dialect, quote } = systemOf(asset.namespace);
  switch (dialect) {
    case "bigquery":
      return googleSql(catalog, asset, shards);
    case "postgres":
    case "mysql":
      return plainSql(asset, crawledColumns(catalog, asset.id), quote);
    case "mongodb":
      return mongoShell(asset, quote);
    default:
      return null;
  }
}

function plainSql({ dataset, shortName }: Asset, columns: Column[], quote: (name: string) => string): string {
  const names = columns.slice(0, COLUMNS_NAMED).map(({ path }) => quote(path));
  return `SELECT ${names.join(", ") || "*"}\nFROM ${quote(dataset)}.${quote(shortName)}\nLIMIT 100`;
}

const mongoShell = ({ dataset, shortName }: Asset, quote: (name: string) => string) =>
  `db.getSiblingDB(${quote(dataset)})\n  .getCollection(${quote(shortName)})\n  .find()\n  .limit(100)`;

function googleSql(catalog: VisibleCatalog, asset: Asset, shards: ShardSummary | null): string {
  const { keys, unfiltered, guarded } = queryLimitsOf(catalog, asset.id);
  const isOpen = (path: string) => !guarded.some((other) => overlap(path, other));
  const filtered = keysToFilter(keys.filter(({ column, isRequired }) => isRequired || isOpen(column)));
  const filters = filtered.map(partitionFilter);
  let table = asset.name;
  if (shards?.wildcardWorks) filters.unshift(`_TABLE_SUFFIX = ${quoteString(shards.newest.suffix)}`);
  else if (shards) table = fullName({ ...asset, table: shards.newest.table });

  const reads = new Map(recentColumnReads(catalog, asset.id));
  const open = selectable(crawledColumns(catalog, asset.id), isOpen)
    .sort((a, b) => (reads.get(b) ?? 0) - (reads.get(a) ?? 0))
    .slice(0, COLUMNS_NAMED);
  return [
    ...unfiltered
      .slice(0, 1)
      .map(
        (name) =>
          `-- BigQuery may refuse this: ${quoteName(name)} requires a partition filter that this view does not pass on.`,
      ),
    ...filtered
      .filter(({ column }) => !isOpen(column))
      .map(
        ({ column }) => `-- The required filter needs access to the protected column ${quotePath(column)}.`,
      ),
    `SELECT ${open.map(quotePath).join(", ") || (guarded.length > 0 ? "COUNT(*) AS row_count" : "*")}`,
    `FROM ${quoteName(table)}`,
    ...filters.map((filter, index) => `${index === 0 ? "WHERE" : "  AND"} ${filter}`),
    "LIMIT 100",
  ].join("\n");
}

const quotePath = (path: string) => path.split(".").map(quoteIdentifier).join(".");

/** The open columns, and the open fields of a struct that has protected ones too. No two give a result the same name. */
function selectable(columns: Column[], isOpen: (path: string) => boolean): string[] {
  const split = new Set(
    columns.filter(({ path, mode }) => mode !== "repeated" && !isOpen(path)).map(({ path }) => path),
  );
  const paths = columns
    .map(({ path }) => path)
    .filter((path) => ancestorsOf(path).every((struct) => split.has(struct)) && isOpen(path));
  const byName = groupBy(paths.map((path) => [path.slice(path.lastIndexOf(".") + 1).toLowerCase(), path]));
  return [...byName.values()].flatMap(
    (alike) => alike.find((path) => !path.includes(".")) ?? alike.slice(0, 1),
  );
}

/** Every required filter, and the largest table's. More would thin out the rows of a join for little saving. */
function keysToFilter(keys: PartitionKey[]): PartitionKey[] {
  const [largest] = keys.filter(canNarrow).sort((a, b) => b.sizeBytes - a.sizeBytes);
  // Of the tables that a union puts in one column, the last written has the recent rows.
  const latestFirst = keys.toSorted((a, b) => (b.writtenAt ?? 0) - (a.writtenAt ?? 0));
  return [...groupBy(latestFirst.map((key) => [key.column.toLowerCase(), key])).values()]
    .filter((alike) => alike.some((key) => key.isRequired || key === largest))
    .flatMap((alike) => alike.slice(0, 1));
}

/** The values of a Hive key that is not a time are unknown. */
const canNarrow = ({ by, type }: PartitionKey) => by === "range" || TIME_TYPES.has(type);

// Long enough to reach back into a whole partition.
const DAYS_BACK = { hour: 1, day: 7, month: 31, year: 366 };

function partitionFilter({ column, type, by, range, writtenAt }: PartitionKey): string {
  const name = quotePath(column);
  if (by === "range") {
    const start = integerOr(range?.start, 0n);
    return `${name} BETWEEN ${start} AND ${start + integerOr(range?.interval, 1n) - 1n}`;
  }
  if (!TIME_TYPES.has(type)) return `${name} IS NOT NULL -- Name one value to read less.`;
  // Counting back from the last write still finds rows in a table that is no longer loaded.
  const end = writtenAt ? `${type} ${quoteString(dayOf(writtenAt))}` : `CURRENT_${type}()`;
  return `${name} >= ${type}_SUB(${end}, INTERVAL ${DAYS_BACK[by]} DAY)`;
}

const integerOr = (text: string | undefined, otherwise: bigint) =>
  text && /^-?\d+$/.test(text) ? BigInt(text) : otherwise;
