import { and, eq, gt, ne } from "drizzle-orm";
import { idsOf } from "#catalog/model/asset.ts";
import { type Catalog, feedConsumer, isCrawling } from "#catalog/store";
import { inGroups } from "#catalog/util/pacing.ts";
import { holdings } from "#db/schema/stewardship.ts";
import { usageTotals } from "#db/schema/usage.ts";
import { ifWritable, write, writeInBatches } from "#db/write.ts";
import { recordCoverage } from "./coverage.ts";
import { EVERYONE, markHoldingsChanged, outdatedLabelOwners, updateHoldings } from "./holdings.ts";

const ASSETS_PER_STEP = 100;

const feed = feedConsumer("stewardship", {
  size: ASSETS_PER_STEP,
  forMs: 30,
  take: updateHoldings,
  onCaughtUp: recordCoverage,
});

/** Catches up with whatever crawls, edits and the directory have changed, in short transactions. */
export async function refreshStewardship(catalog: Catalog, signal?: AbortSignal): Promise<void> {
  const { db } = catalog;
  for (const owner of outdatedLabelOwners(catalog))
    await write(db, () => markHoldingsChanged(catalog, owner));
  await feed.catchUp(catalog, signal);
}

/** Call after a crawl. The feed reports only large changes in usage, but the queues are sorted by the exact figures. */
export async function refreshStewardshipUsage(catalog: Catalog, signal?: AbortSignal): Promise<void> {
  await refreshStewardship(catalog, signal);
  const { db } = catalog;
  const isReweighed = and(
    eq(holdings.assetId, usageTotals.assetId),
    eq(holdings.holder, EVERYONE),
    gt(holdings.assets, 0),
    ne(holdings.reads, usageTotals.reads),
  );
  const rows = db
    .select({ id: holdings.assetId })
    .from(usageTotals)
    .crossJoin(holdings)
    .where(isReweighed)
    .all();
  const groups = inGroups(idsOf(rows), ASSETS_PER_STEP);
  await writeInBatches(db, [...groups], (ids) => updateHoldings(catalog, ids));
  await write(db, () => recordCoverage(catalog));
}

const PATIENCE_MS = 250;

/** Call before a page. It applies only a few changes, and leaves a running crawl's backlog to that crawl. */
export async function refreshStewardshipQuickly(catalog: Catalog): Promise<void> {
  if (isCrawling(catalog)) return;
  await ifWritable(refreshStewardship(catalog, AbortSignal.timeout(PATIENCE_MS)));
}
