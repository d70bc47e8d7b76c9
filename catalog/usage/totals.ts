// How much each asset was read lately, worked out once after each crawl for search and for lists.

import { and, desc, eq, notInArray } from "drizzle-orm";
import type { VisibleCatalog } from "#catalog/access";
import { mainsOf } from "#catalog/alternatives";
import { readProfiles } from "#catalog/inventory";
import { type Asset, type AssetProfile, idsOf, type UsageTotals } from "#catalog/model/asset.ts";
import { assetsById, type Catalog, markChanged, progressOf } from "#catalog/store";
import { groupBy } from "#catalog/util/group-by.ts";
import { DAY, dayOf, startOfDay } from "#catalog/util/time.ts";
import { assets } from "#db/schema/inventory.ts";
import { usageTotals } from "#db/schema/usage.ts";
import { write, writeInBatches } from "#db/write.ts";
import { covers, readLogCoverage } from "./coverage.ts";
import { datasetPlaces } from "./places.ts";
import { pruneUsage } from "./prune.ts";
import { withUses } from "./reads-sql.ts";

export const RECENT_DAYS = 30;

const NONE: UsageTotals = { reads: 0, readers: 0 };

/** The start of a window of so many whole days and today. */
export const daysAgo = (catalog: Catalog, days: number): number =>
  startOfDay(dayOf(catalog.now() - days * DAY));

const RECENT_PATTERNS = `pattern_id in (
  select pattern_id from usage_days cross join usage_activity on day_id = usage_days.id where day >= :day)`;

// SQLite would try every recent pattern against each former name.
const TOTALS = `${withUses({ today: RECENT_PATTERNS, former: "true" })},
  by_account as materialized (select asset_id, account, sum(runs) as runs from uses group by asset_id, account)
  select asset_id as id, sum(runs) as reads, count(*) as readers from by_account group by asset_id
  union all
  select dataset_id, sum(runs), count(distinct account) from by_account cross join assets on id = asset_id group by dataset_id`;

const timesRefreshed = progressOf("usage: times refreshed", 0);

/** Changes with the job log as a crawl leaves it, and with the day, from which its windows count back. */
export const usageVersion = (catalog: Catalog): string =>
  `${timesRefreshed.read(catalog)} ${dayOf(catalog.now())}`;

/** Call after a crawl, once lineage has attached its names to the assets. */
export async function refreshUsage(catalog: Catalog): Promise<void> {
  await pruneUsage(catalog);
  const { db } = catalog;
  const since = daysAgo(catalog, RECENT_DAYS);
  const spans = readLogCoverage(catalog).filter(({ to }) => to > since);
  const covered = datasetPlaces(catalog).filter((place) => spans.some((span) => covers(span, place)));
  const counted = db
    .$prepare<[object], UsageTotals & { id: number }>(TOTALS)
    .all({ since, day: dayOf(since) });

  const stored = new Map(
    db
      .select()
      .from(usageTotals)
      .all()
      .map(({ assetId, ...totals }) => [assetId, totals]),
  );
  const fresh = new Map(
    [...covered.map(({ id }) => ({ id, ...NONE })), ...counted].map(({ id, ...totals }) => [id, totals]),
  );
  const changed = [...new Set([...stored.keys(), ...fresh.keys()])].filter(
    (id) =>
      stored.get(id)?.reads !== fresh.get(id)?.reads || stored.get(id)?.readers !== fresh.get(id)?.readers,
  );

  const save = db.$prepare("insert or replace into usage_totals (asset_id, reads, readers) values (?, ?, ?)");
  const remove = db.$prepare("delete from usage_totals where asset_id = ?");
  await writeInBatches(db, changed, (id) => {
    const totals = fresh.get(id);
    if (totals) save.run(id, totals.reads, totals.readers);
    else remove.run(id);
    if (magnitudeOf(totals) !== magnitudeOf(stored.get(id))) markChanged(catalog, id);
  });
  await write(db, () => timesRefreshed.save(catalog, timesRefreshed.read(catalog) + 1));
}

/**
 * Search ranking notices only a doubling or halving, and reindexing every busy table after every crawl would be slow.
 */
function magnitudeOf({ reads, readers } = NONE): string {
  return [reads, readers].map((count) => Math.floor(Math.log2(count + 1))).join();
}

export type UsedAsset = Asset & Pick<AssetProfile, "certified" | "deprecation"> & { usage: UsageTotals };

/** Enough that a list is full even where each logical table has several members. */
const MEMBERS_ALLOWED_FOR = 10;

/**
 * The present tables and views that were read lately, most readers first. A logical table is listed once, as the one to
 * use, with the figures of its most read member.
 */
export function mostUsedAssets(catalog: VisibleCatalog, { limit }: { limit: number }): UsedAsset[] {
  const used = catalog.db
    .select({ id: assets.id, usage: { reads: usageTotals.reads, readers: usageTotals.readers } })
    .from(usageTotals)
    .crossJoin(assets)
    .where(
      and(
        eq(assets.id, usageTotals.assetId),
        notInArray(assets.kind, ["dataset", "routine"]),
        eq(assets.status, "present"),
      ),
    )
    .orderBy(desc(usageTotals.readers), desc(usageTotals.reads), desc(usageTotals.assetId))
    .limit(limit * MEMBERS_ALLOWED_FOR)
    .all();
  const mains = mainsOf(catalog, idsOf(used));
  const byMain = groupBy(used.map(({ id, usage }) => [mains.get(id)?.mainId ?? id, usage]));
  const ids = [...byMain.keys()].slice(0, limit);
  const shown = assetsById(catalog, ids);
  return readProfiles(catalog, ids).map(({ id, certified, deprecation }) => ({
    ...(shown.get(id) as Asset),
    ...{ certified, deprecation, usage: byMain.get(id)?.[0] ?? NONE },
  }));
}
