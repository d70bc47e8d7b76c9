import type { Asset } from "#catalog/model/asset.ts";
import type { Column, Facts, Partitioning } from "#catalog/model/facts.ts";
import { fullName } from "#catalog/model/names.ts";
import { quoteIdentifier, quoteName, quoteString } from "#catalog/model/quoting.ts";
import { systemOf } from "#catalog/model/systems.ts";
import type { ShardSummary } from "#catalog/store";
import { dayOf } from "#catalog/util/time.ts";

const COLUMNS_NAMED = 8;

/** A query that is cheap and runs as it is: few columns, none of them protected, and recent data only. */
export function starterQuery(
  asset: Asset,
  facts: Facts,
  columns: Column[],
  shards: ShardSummary | null,
): string | null {
  const { dialect, quote } = systemOf(asset.namespace);
  switch (dialect) {
    case "bigquery":
      return googleSql(asset, facts, columns, shards);
    case "postgres":
    case "mysql":
      return plainSql(asset, columns, quote);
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

function googleSql(asset: Asset, facts: Facts, columns: Column[], shards: ShardSummary | null): string {
  const filters = facts.partitioning ? [partitionFilter(facts.partitioning, columns, facts.modifiedAt)] : [];
  let table = asset.name;
  if (shards?.wildcardWorks) filters.unshift(`_TABLE_SUFFIX = ${quoteString(shards.newest.suffix)}`);
  else if (shards) table = fullName({ ...asset, table: shards.newest.table });

  return [
    `SELECT ${selectList(columns)}`,
    `FROM ${quoteName(table)}`,
    ...filters.map((filter, index) => `${index === 0 ? "WHERE" : "  AND"} ${filter}`),
    "LIMIT 100",
  ].join("\n");
}

function selectList(columns: Column[]): string {
  const topOf = (path: string) => path.split(".", 1)[0];
  const guarded = new Set(
    columns.filter(({ policyTags }) => policyTags?.length).map(({ path }) => topOf(path)),
  );
  const open = columns.filter(({ path }) => !path.includes(".") && !guarded.has(path));
  return (
    open
      .slice(0, COLUMNS_NAMED)
      .map(({ path }) => quoteIdentifier(path))
      .join(", ") || "*"
  );
}

// Long enough to reach back into a whole partition.
const DAYS_BACK = { hour: 1, day: 7, month: 31, year: 366 };

function partitionFilter(
  { column, by, range }: Partitioning,
  columns: Column[],
  modifiedAt?: number,
): string {
  const name = column ? quoteIdentifier(column) : "_PARTITIONTIME";
  if (by === "range") {
    const start = integerOr(range?.start, 0n);
    return `${name} BETWEEN ${start} AND ${start + integerOr(range?.interval, 1n) - 1n}`;
  }
  const type = columns.find(({ path }) => path.toLowerCase() === column?.toLowerCase())?.type;
  const clock = type === "DATE" || type === "DATETIME" ? type : "TIMESTAMP";
  // Counting back from the last write still finds rows in a table that is no longer loaded.
  const end = modifiedAt ? `${clock} ${quoteString(dayOf(modifiedAt))}` : `CURRENT_${clock}()`;
  return `${name} >= ${clock}_SUB(${end}, INTERVAL ${DAYS_BACK[by]} DAY)`;
}

const integerOr = (text: string | undefined, otherwise: bigint) =>
  text && /^-?\d+$/.test(text) ? BigInt(text) : otherwise;
