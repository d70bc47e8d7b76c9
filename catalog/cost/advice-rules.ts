import type { Asset } from "#catalog/model/asset.ts";
import type { Column, Facts, Partitioning } from "#catalog/model/facts.ts";
import { fullName } from "#catalog/model/names.ts";
import { quoteIdentifier, quoteName, quoteString } from "#catalog/model/quoting.ts";
import type { TableScan } from "./scans.ts";

interface Advice {
  kind: "partition" | "cluster" | "filter" | "merge-shards";
  column: string | null;
  /** The queries that would gain. */
  scans: TableScan[];
  ddl: string;
}

/** The log holds no literals, so how much a filter leaves out is not known. These shares are assumed. */
export const SHARE_SAVED: Record<Advice["kind"], number> = {
  partition: 0.8,
  cluster: 0.5,
  filter: 0.8,
  "merge-shards": 0,
};

const LEAST_SHARE_OF_BYTES = 0.25;
const TIME_TYPES = /^(DATE|DATETIME|TIMESTAMP)$/;
const CLUSTER_TYPES = /^(STRING|INT64|NUMERIC|BIGNUMERIC|DATE|DATETIME|TIMESTAMP|GEOGRAPHY)\b/;

const bytesOf = (scans: TableScan[]): number => scans.reduce((sum, { bytes }) => sum + bytes, 0);

/** The top-level column of such a type on which the most bytes are filtered, if that is a fair share of them. */
function mostFiltered(columns: Column[], types: RegExp, scans: TableScan[]) {
  const [best] = columns
    .filter(({ path, type, mode }) => !path.includes(".") && mode !== "repeated" && types.test(type))
    .map((column) => ({
      column,
      scans: scans.filter(({ filtered }) => filtered.has(column.path.toLowerCase())),
    }))
    .sort((a, b) => bytesOf(b.scans) - bytesOf(a.scans));
  return best?.scans.length && bytesOf(best.scans) >= LEAST_SHARE_OF_BYTES * bytesOf(scans)
    ? best
    : undefined;
}

function partitionClause({ column = "", by, range }: Partitioning, columns: Column[]): string {
  const name = quoteIdentifier(column);
  const type = columns.find(({ path }) => path.toLowerCase() === column.toLowerCase())?.type ?? "TIMESTAMP";
  if (range)
    return `PARTITION BY RANGE_BUCKET(${name}, GENERATE_ARRAY(${[range.start, range.end, range.interval].map(Number).join(", ")}))`;
  return `PARTITION BY ${type === "DATE" && by === "day" ? name : `${type}_TRUNC(${name}, ${by.toUpperCase()})`}`;
}

/**
 * A copy beside the table, since BigQuery cannot repartition one in place. A query's result has neither policy tags
 * nor row access policies, so the copy starts empty and is filled only once it has them too.
 */
function copyAs(asset: Asset, table: string, clauses: string[], select: string, columns: Column[]): string {
  const copy = quoteName(fullName({ ...asset, table }));
  const isFamily = asset.kind === "family";
  // LIKE keeps descriptions and options, such as the encryption key. Merged shards need one more column.
  const shape = [...(isFamily ? [] : [`LIKE ${quoteName(asset.name)}`]), ...clauses].join("\n");
  const tagged = columns.filter(({ policyTags }) => policyTags?.length).map(({ path }) => quoteString(path));
  const dataset = quoteName(fullName({ project: asset.project, dataset: asset.dataset }));
  return [
    `CREATE TABLE IF NOT EXISTS ${copy}\n${shape}${isFamily ? `\nAS ${select}\nLIMIT 0` : ""};`,
    tagged.length > 0 &&
      `ASSERT (
  SELECT COUNT(*) FROM ${dataset}.INFORMATION_SCHEMA.COLUMN_FIELD_PATHS
  WHERE table_name = ${quoteString(table)}
    AND field_path IN (${tagged.join(", ")})
    AND ARRAY_LENGTH(policy_tags) > 0
) = ${tagged.length} AS 'Give the empty copy the policy tags of the original, and run this again.';`,
    // SQL cannot list them. BigQuery itself refuses a wildcard query over shards that have any.
    !isFamily &&
      "ASSERT FALSE AS 'If the original has row access policies, give them to the empty copy, and yourself a TRUE filter on both. Then delete this line and run this again.';",
    `ASSERT NOT EXISTS (SELECT 1 FROM ${copy}) AS 'The copy already has rows.';`,
    `INSERT INTO ${copy}\n${select};`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function adviseOnTable(
  asset: Asset,
  { partitioning, clustering }: Facts,
  columns: Column[],
  scans: TableScan[],
): Advice[] {
  const everything = `SELECT * FROM ${quoteName(asset.name)}`;
  const advice: Advice[] = [];

  const byTime = partitioning ? undefined : mostFiltered(columns, TIME_TYPES, scans);
  if (byTime) {
    const clauses = [partitionClause({ column: byTime.column.path, by: "day" }, columns)];
    if (clustering) clauses.push(`CLUSTER BY ${clustering.map(quoteIdentifier).join(", ")}`);
    advice.push({
      kind: "partition",
      column: byTime.column.path,
      scans: byTime.scans,
      ddl: copyAs(asset, `${asset.shortName}_partitioned`, clauses, everything, columns),
    });
  }

  // Partitions by ingestion time cannot be copied by a query, and filters on them name no column.
  if (partitioning && !partitioning.column) return advice;
  const key = partitioning?.column?.toLowerCase();
  if (partitioning?.column && !partitioning.filterRequired) {
    const unfiltered = scans.filter(({ isDirect, filtered }) => isDirect && !filtered.has(key ?? ""));
    const ddl = `-- Queries without the filter fail from then on, so change them first.\nALTER TABLE ${quoteName(asset.name)} SET OPTIONS (require_partition_filter = TRUE);`;
    if (unfiltered.length > 0)
      advice.push({ kind: "filter", column: partitioning.column, scans: unfiltered, ddl });
  }

  // Each query is counted toward one piece of advice only.
  const others = scans.filter((scan) => !advice.some((earlier) => earlier.scans.includes(scan)));
  const byKey = clustering
    ? undefined
    : mostFiltered(
        columns.filter(({ path }) => path.toLowerCase() !== key),
        CLUSTER_TYPES,
        others,
      );
  if (byKey) {
    const clauses = [
      ...(partitioning ? [partitionClause(partitioning, columns)] : []),
      `CLUSTER BY ${quoteIdentifier(byKey.column.path)}`,
    ];
    advice.push({
      kind: "cluster",
      column: byKey.column.path,
      scans: byKey.scans,
      ddl: copyAs(asset, `${asset.shortName}_clustered`, clauses, everything, columns),
    });
  }
  return advice;
}

const LEAST_SHARDS = 30;

/** It saves no bytes, but one partitioned table is quicker to plan, and has one schema and one set of grants. */
export function adviseOnFamily(
  asset: Asset,
  newestSuffix: string,
  columns: Column[],
  scans: TableScan[],
): Advice[] {
  if (asset.shardCount < LEAST_SHARDS || newestSuffix.length !== 8 || scans.length === 0) return [];
  const select = `SELECT *, PARSE_DATE('%Y%m%d', _TABLE_SUFFIX) AS shard_date\nFROM ${quoteName(asset.name)}\nWHERE REGEXP_CONTAINS(_TABLE_SUFFIX, r'^[0-9]{8}$')`;
  // The new name must not match the wildcard, which would then read every row twice.
  const ddl = copyAs(
    asset,
    `partitioned_${asset.shortName.replace(/_?\*$/, "")}`,
    ["PARTITION BY shard_date"],
    select,
    columns,
  );
  return [{ kind: "merge-shards", column: null, scans, ddl }];
}
