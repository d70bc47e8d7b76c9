import { and, desc, eq, gt, gte, inArray } from "drizzle-orm";
import { isRestrictedFromAny, type VisibleCatalog } from "#catalog/access";
import { locationOf } from "#catalog/cleanup";
import type { Asset } from "#catalog/model/asset.ts";
import { assetFields, type Catalog, crawledColumns, crawledFacts, summariseShards } from "#catalog/store";
import { ratesIn } from "#catalog/usage";
import { mapItems, type Paging, rangeOf, uncounted } from "#catalog/util/paging.ts";
import { inList } from "#db/queries.ts";
import { costAdvice } from "#db/schema/cost.ts";
import { assets } from "#db/schema/inventory.ts";
import { usageQueries, usageTotals } from "#db/schema/usage.ts";
import { write } from "#db/write.ts";
import { adviseOnFamily, adviseOnTable, SHARE_SAVED } from "./advice-rules.ts";
import { scansOf } from "./scans.ts";

const TABLES_WEIGHED = 1_000;
const ADVICE_SHOWN = 100;
const QUERIES_SHOWN = 3;
/** A month, in the configured currency. */
const LEAST_SAVING = 0.5;

function adviceOn(catalog: Catalog, asset: Asset): (typeof costAdvice.$inferInsert)[] {
  const rates = ratesIn(catalog.settings.cleanup, locationOf(catalog, asset));
  const [columns, scans] = [crawledColumns(catalog, asset.id), scansOf(catalog, asset.id, rates)];
  const shards = summariseShards(catalog, asset);
  const found = shards
    ? adviseOnFamily(asset, shards.wildcardWorks ? shards.newest.suffix : "", columns, scans)
    : adviseOnTable(asset, crawledFacts(catalog, asset.id), columns, scans);

  return found.flatMap(({ scans, ...advice }) => {
    const cost = scans.reduce((sum, scan) => sum + scan.cost, 0);
    const saving = cost * SHARE_SAVED[advice.kind];
    if (saving < LEAST_SAVING && advice.kind !== "merge-shards") return [];
    const dearest = scans.toSorted((a, b) => b.cost - a.cost).map(({ queryId }) => queryId);
    const runs = scans.reduce((sum, scan) => sum + scan.runs, 0);
    return {
      ...advice,
      assetId: asset.id,
      runs,
      cost,
      saving,
      queryIds: [...new Set(dearest)].slice(0, QUERIES_SHOWN),
    };
  });
}

/** Looks at the largest tables that were read lately. Call it once usage is up to date. */
export async function updateCostAdvice(catalog: Catalog): Promise<void> {
  const { db } = catalog;
  const large = db
    .select(assetFields)
    .from(usageTotals)
    .innerJoin(assets, eq(assets.id, usageTotals.assetId))
    .where(
      and(
        gt(usageTotals.reads, 0),
        eq(assets.status, "present"),
        inArray(assets.kind, ["table", "family"]),
        gte(assets.sizeBytes, catalog.settings.cost.largeTableGiB * 2 ** 30),
      ),
    )
    .orderBy(desc(assets.sizeBytes))
    .limit(TABLES_WEIGHED)
    .all();
  const rows = large.flatMap((asset) => adviceOn(catalog, asset));
  await write(db, () => {
    db.delete(costAdvice).run();
    for (const row of rows) db.insert(costAdvice).values(row).run();
  });
}

/** The largest saving first. */
export function listCostAdvice(catalog: VisibleCatalog, paging: Paging = { limit: ADVICE_SHOWN }) {
  const { offset, limit } = rangeOf(paging);
  const { db } = catalog;
  const { name, kind, dataset, shortName, sizeBytes, shardCount } = assets;
  // A query may name any table, so SQL is shown only to callers from whom nothing is hidden.
  const showsQueries = !isRestrictedFromAny(catalog);
  const textsOf = (ids: number[]) =>
    db.select({ sql: usageQueries.sql }).from(usageQueries).where(inList(usageQueries.id, ids)).all();
  const rows = db
    .select({ advice: costAdvice, asset: { name, kind, dataset, shortName, sizeBytes, shardCount } })
    .from(costAdvice)
    .innerJoin(assets, eq(assets.id, costAdvice.assetId))
    .orderBy(desc(costAdvice.saving), desc(costAdvice.cost))
    .limit(limit + 1)
    .offset(offset)
    .all();
  return mapItems(uncounted(rows, paging), ({ advice: { assetId, queryIds, saving, ...advice }, asset }) => ({
    ...advice,
    asset,
    estimatedSaving: saving,
    assumedShare: SHARE_SAVED[advice.kind],
    queries: showsQueries ? textsOf(queryIds).map(({ sql }) => sql) : [],
  }));
}
