import { and, eq, gte, inArray, lt } from "drizzle-orm";
import type { Asset } from "#catalog/model/asset.ts";
import { assets, records } from "#db/schema/inventory.ts";
import { columnsOfSchema } from "./assets.ts";
import type { Catalog } from "./catalog.ts";
import { type ColumnChange, diffSchemas } from "./schema-diff.ts";

export interface ShardSummary {
  count: number;
  oldest: { table: string; suffix: string };
  newest: { table: string; suffix: string };
  /** False where BigQuery would refuse the wildcard, because its prefix also matches a view or external table. */
  wildcardWorks: boolean;
  /** Runs of shards whose columns differ from the newest's, with the changes that lead to it. */
  olderSchemas: { from: string; to: string; count: number; changes: ColumnChange[] }[];
}

const SCHEMAS_SHOWN = 10;
const CHANGES_SHOWN = 50;

/** The physical tables behind an asset, oldest first: its shards, or just itself. Gone ones are left out. */
export function physicalTablesOf({ db }: Catalog, asset: Asset) {
  const rows = db
    .select({ table: records.tableName, kind: records.kind, schemaHash: records.schemaHash })
    .from(records)
    .where(and(eq(records.assetId, asset.id), inArray(records.status, [asset.status, "unreachable"])))
    .orderBy(records.tableName)
    .all();
  // Two sources may report the same table.
  return [...new Map(rows.map((row) => [row.table, row])).values()];
}

export function summariseShards(catalog: Catalog, family: Asset): ShardSummary | null {
  if (family.kind !== "family") return null;
  const prefix = family.shortName.slice(0, -1);
  const shards = physicalTablesOf(catalog, family).map((shard) => ({
    ...shard,
    suffix: shard.table.slice(prefix.length),
  }));
  const [oldest, newest] = [shards[0], shards.at(-1)];
  if (!oldest || !newest) return null;

  const runs: { from: string; to: string; count: number; schemaHash: string | null }[] = [];
  for (const { suffix, schemaHash } of shards) {
    const run = runs.at(-1);
    if (run?.schemaHash === schemaHash) Object.assign(run, { to: suffix, count: run.count + 1 });
    else runs.push({ from: suffix, to: suffix, count: 1, schemaHash });
  }

  const current = columnsOfSchema(catalog, newest.schemaHash);
  const olderSchemas = runs
    .filter(({ schemaHash }) => schemaHash !== newest.schemaHash)
    .slice(-SCHEMAS_SHOWN)
    .reverse()
    .map(({ schemaHash, ...run }) => ({
      ...run,
      changes: diffSchemas(columnsOfSchema(catalog, schemaHash), current).slice(0, CHANGES_SHOWN),
    }))
    .filter(({ changes }) => changes.length > 0);

  return {
    count: shards.length,
    oldest: { table: oldest.table, suffix: oldest.suffix },
    newest: { table: newest.table, suffix: newest.suffix },
    wildcardWorks:
      shards.every(({ kind }) => kind === "table") && !hasUnreadableMatch(catalog, family, prefix),
    olderSchemas,
  };
}

function hasUnreadableMatch({ db }: Catalog, family: Asset, prefix: string): boolean {
  const match = db
    .select({ id: assets.id })
    .from(assets)
    .where(
      and(
        eq(assets.datasetId, family.datasetId),
        gte(assets.shortName, prefix),
        lt(assets.shortName, `${prefix}\u{10FFFF}`),
        inArray(assets.kind, ["view", "materialized-view", "external"]),
        eq(assets.status, "present"),
      ),
    )
    .limit(1)
    .get();
  return match !== undefined;
}
