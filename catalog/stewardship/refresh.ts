import { setTimeout as sleep } from "node:timers/promises";
import { and, eq, gt, ne } from "drizzle-orm";
import { type Catalog, changesAfter, isCrawling, latestChange, readCursor, saveCursor } from "#catalog/store";
import { inGroups } from "#catalog/util/pacing.ts";
import { holdings } from "#db/schema/stewardship.ts";
import { usageTotals } from "#db/schema/usage.ts";
import { ifWritable, write, writeInBatches } from "#db/write.ts";
import { recordCoverage } from "./coverage.ts";
import { EVERYONE, markHoldingsChanged, outdatedLabelOwners, updateHoldings } from "./holdings.ts";

const CONSUMER = "stewardship";
const ASSETS_PER_STEP = 100;
const BATCH_MS = 40;

/** Catches up with whatever crawls, edits and the directory have changed, in short transactions. */
export async function refreshStewardship(catalog: Catalog, signal?: AbortSignal): Promise<void> {
  const { db } = catalog;
  for (const owner of outdatedLabelOwners(catalog))
    await write(db, () => markHoldingsChanged(catalog, owner));
  if (readCursor(catalog, CONSUMER) >= latestChange(catalog)) return;
  while (!signal?.aborted && (await write(db, () => takeBatch(catalog)))) await sleep(2);
}

/** Returns whether more is left. */
function takeBatch(catalog: Catalog): boolean {
  const deadline = performance.now() + BATCH_MS;
  while (performance.now() < deadline) {
    const changes = changesAfter(catalog, readCursor(catalog, CONSUMER), ASSETS_PER_STEP);
    const last = changes.at(-1);
    if (!last) {
      recordCoverage(catalog);
      return false;
    }
    updateHoldings(
      catalog,
      changes.map(({ assetId }) => assetId),
    );
    saveCursor(catalog, CONSUMER, last.position);
  }
  return true;
}

/** After a crawl. Usage reports only large changes through the feed, and the queues are in its exact order. */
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
  const groups = inGroups(
    rows.map(({ id }) => id),
    ASSETS_PER_STEP,
  );
  await writeInBatches(db, [...groups], (ids) => updateHoldings(catalog, ids));
  await write(db, () => recordCoverage(catalog));
}

const PATIENCE_MS = 250;

/** Before a page: takes in what is quick to take in, and leaves a running crawl its own backlog. */
export async function refreshStewardshipQuickly(catalog: Catalog): Promise<void> {
  if (isCrawling(catalog)) return;
  await ifWritable(refreshStewardship(catalog, AbortSignal.timeout(PATIENCE_MS)));
}
