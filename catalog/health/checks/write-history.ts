import { and, gt } from "drizzle-orm";
import type { Catalog } from "#catalog/store";
import { everyWrite } from "#catalog/usage";
import { groupBy } from "#catalog/util/group-by.ts";
import { DAY, dayOf, HOUR, startOfDay } from "#catalog/util/time.ts";
import { inList } from "#db/queries.ts";
import { sizeHistory } from "#db/schema/inventory.ts";
import { type Cadence, learnCadence } from "./cadence.ts";

/** Enough for a monthly table to show its cadence. */
const LEARNED_FROM = 240 * DAY;

export interface LearnedCadence extends Cadence {
  lastLoggedAt: number;
  grace: number;
}

/** By asset: from the job log where that shows writes, and else from the days on which crawls saw a new size. */
export function cadencesOf(catalog: Catalog, ids: number[]): Map<number, LearnedCadence> {
  const since = catalog.now() - LEARNED_FROM;
  const logged = groupBy([...everyWrite(catalog, { ids, since })].map((write) => [write.assetId, write]));
  const unlogged = ids.filter((id) => !logged.has(id));
  const resized = groupBy(
    catalog.db
      .select({ assetId: sizeHistory.assetId, day: sizeHistory.day })
      .from(sizeHistory)
      .where(and(inList(sizeHistory.assetId, unlogged), gt(sizeHistory.day, dayOf(since))))
      .all()
      .map(({ assetId, day }) => [assetId, startOfDay(day)]),
  );

  const grace = catalog.settings.health.freshness.graceHours * HOUR;
  const cadences = new Map<number, LearnedCadence>();
  for (const [id, writes] of logged) {
    // Writes made by hand are ignored, since they stop when the person is on holiday.
    const cadence = learnCadence(writes.filter(({ reader }) => reader.kind !== "person").map(({ at }) => at));
    const lastLoggedAt = writes.reduce((latest, { at }) => Math.max(latest, at), 0);
    if (cadence) cadences.set(id, { ...cadence, lastLoggedAt, grace });
  }
  for (const [id, days] of resized) {
    const cadence = learnCadence(days);
    // A crawl may see a write only on the next day.
    if (cadence) cadences.set(id, { ...cadence, lastLoggedAt: 0, grace: grace + DAY });
  }
  return cadences;
}
