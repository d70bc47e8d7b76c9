// What keeps stored lineage in step with the inventory and with time. Every step resumes after a crash.

import { and, between, eq, lt, type SQL, sql } from "drizzle-orm";
import { DAY, HISTORY_DAYS } from "#catalog/util/time.ts";
import { param, preparedFor } from "#db/queries.ts";
import { derivationParents, derivations } from "#db/schema/lineage.ts";
import { write, writeInBatches } from "#db/write.ts";
import { assetsById } from "../assets.ts";
import type { Catalog } from "../catalog.ts";
import { dataTime } from "../clock.ts";
import { feedConsumer } from "../feed.ts";
import { progressOf } from "../progress.ts";
import { jobsSince } from "./edges.ts";
import { reattachNames } from "./names.ts";
import { markTargetChanged, removeDerivation } from "./store.ts";
import { queueIfRedefined, queueViewsReading, saveTrace, type Trace } from "./traces.ts";

const feed = feedConsumer("lineage", { size: 5, forMs: 30, take: followAssets });

/** When lineage was last brought up to date, and the oldest job edge that counted then. */
const lastAging = progressOf<{ ranAt: number; jobsSince: number } | undefined>("lineage: aging", undefined);

const statements = preparedFor((db) => ({
  targetsReading: db
    .selectDistinct({ targetId: derivations.targetId })
    .from(derivationParents)
    .innerJoin(derivations, eq(derivations.id, derivationParents.derivationId))
    .where(eq(derivationParents.nameId, param("nameId"))),
}));

/** Each batch moves this consumer's cursor past the feed entries that it adds itself. */
export function saveLineageTraces(catalog: Catalog, traces: (readonly [number, Trace])[]): Promise<void> {
  const save = ([id, trace]: (typeof traces)[number]) => saveTrace(catalog, id, trace);
  return writeInBatches(catalog.db, traces, save, (batch) => feed.withoutEcho(catalog, batch));
}

function followAssets(catalog: Catalog, ids: number[]): void {
  const changedNames = new Set<number>();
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
}

/** Attaches names to the assets that changed, and queues the definitions that have to be traced. */
export const followChanges = feed.catchUp;

/**
 * Marks as changed the assets whose job edges have expired since the last call, and deletes edges that are too old to
 * matter.
 */
export async function ageJobEdges(catalog: Catalog): Promise<void> {
  const { db } = catalog;
  const state = { ranAt: catalog.now(), jobsSince: jobsSince(catalog) };
  const before = lastAging.read(catalog)?.jobsSince ?? state.jobsSince;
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
  await write(db, () => lastAging.save(catalog, state));
}
