// What keeps stored lineage in step with the inventory and with time. Every step resumes after a crash.

import { setTimeout as sleep } from "node:timers/promises";
import { and, between, eq, lt, type SQL, sql } from "drizzle-orm";
import { DAY, HISTORY_DAYS } from "#catalog/util/time.ts";
import { param, preparedFor } from "#db/queries.ts";
import { derivationParents, derivations, lineageUpkeep } from "#db/schema/lineage.ts";
import { write, writeInBatches } from "#db/write.ts";
import { assetsById } from "../assets.ts";
import type { Catalog } from "../catalog.ts";
import { dataTime } from "../clock.ts";
import { changesAfter, latestChange, readCursor, saveCursor } from "../feed.ts";
import { jobsSince } from "./edges.ts";
import { reattachNames } from "./names.ts";
import { markTargetChanged, removeDerivation } from "./store.ts";
import { queueIfRedefined, queueViewsReading } from "./traces.ts";

const CONSUMER = "lineage";
// About 50 ms of writing.
const CHANGES_PER_BATCH = 400;

const statements = preparedFor((db) => ({
  targetsReading: db
    .selectDistinct({ targetId: derivations.targetId })
    .from(derivationParents)
    .innerJoin(derivations, eq(derivations.id, derivationParents.derivationId))
    .where(eq(derivationParents.nameId, param("nameId")))
    .prepare(),
}));

/**
 * Changes lineage in one transaction, and moves this consumer's cursor past the feed entries that the change itself
 * adds.
 */
export function writeLineage(catalog: Catalog, change: () => void): Promise<void> {
  return write(catalog.db, () => {
    const wasUpToDate = readCursor(catalog, CONSUMER) === latestChange(catalog);
    change();
    if (wasUpToDate) saveCursor(catalog, CONSUMER, latestChange(catalog));
  });
}

/** Says whether there were any. */
function followNextChanges(catalog: Catalog): boolean {
  const changes = changesAfter(catalog, readCursor(catalog, CONSUMER), CHANGES_PER_BATCH);
  const last = changes.at(-1);
  if (!last) return false;

  const changedNames = new Set<number>();
  const ids = changes.map(({ assetId }) => assetId);
  for (const asset of assetsById(catalog, ids).values()) {
    for (const nameId of reattachNames(catalog, asset)) changedNames.add(nameId);
    queueIfRedefined(catalog, asset);
  }
  for (const nameId of changedNames) {
    queueViewsReading(catalog, nameId);
    for (const { targetId } of statements(catalog.db).targetsReading.all({ nameId })) {
      markTargetChanged(catalog, targetId);
    }
  }
  saveCursor(catalog, CONSUMER, last.position);
  return true;
}

/** Attaches names to the assets that changed, and queues the definitions that have to be traced. */
export async function followChanges(catalog: Catalog, signal: AbortSignal): Promise<void> {
  while (!signal.aborted && (await write(catalog.db, () => followNextChanges(catalog)))) await sleep(2);
}

/**
 * Marks as changed the assets whose job edges have expired since the last call, and deletes edges that are too old to
 * matter.
 */
export async function ageJobEdges(catalog: Catalog): Promise<void> {
  const { db } = catalog;
  const state = { ranAt: catalog.now(), jobsSince: jobsSince(catalog) };
  const before = db.select().from(lineageUpkeep).get()?.jobsSince ?? state.jobsSince;
  const jobs = (condition: SQL) =>
    db
      .select({ id: derivations.id, targetId: derivations.targetId })
      .from(derivations)
      .where(and(sql`origin = 'job'`, condition))
      .all();

  // If the setting was lengthened, the cutoff moves backwards.
  const crossed = between(
    derivations.lastSeenAt,
    Math.min(before, state.jobsSince),
    Math.max(before, state.jobsSince),
  );
  await writeInBatches(db, jobs(crossed), ({ targetId }) => markTargetChanged(catalog, targetId));
  const expired = lt(derivations.lastSeenAt, dataTime(catalog) - HISTORY_DAYS * DAY);
  await writeInBatches(db, jobs(expired), (job) => removeDerivation(catalog, job));
  await write(db, () =>
    db
      .insert(lineageUpkeep)
      .values({ id: 1, ...state })
      .onConflictDoUpdate({ target: lineageUpkeep.id, set: state })
      .run(),
  );
}
