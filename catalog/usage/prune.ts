import { and, gt, gte, lt, lte, max } from "drizzle-orm";
import { type Catalog, dataTime, logEnd } from "#catalog/store";
import { CLOCK_TOLERANCE, DAY, dayOf, HISTORY_DAYS, startOfDay } from "#catalog/util/time.ts";
import { usageCoverage, usageDays, usageReaders, usageSources } from "#db/schema/usage.ts";
import { write, writeInBatches } from "#db/write.ts";
import { removeDay } from "./writer/store-day.ts";

export const oldestKept = (catalog: Catalog): number =>
  startOfDay(dayOf(dataTime(catalog) - HISTORY_DAYS * DAY));

/** Forgets what lies over 25 months before the newest job. */
export async function pruneUsage(catalog: Catalog): Promise<void> {
  const { db } = catalog;
  const oldest = oldestKept(catalog);
  // Coverage is deleted first, so that it never claims a day whose reads are gone.
  await write(db, () => {
    db.delete(usageCoverage).where(lte(usageCoverage.to, oldest)).run();
    db.update(usageCoverage).set({ from: oldest }).where(lt(usageCoverage.from, oldest)).run();
  });
  const days = db
    .select({ id: usageDays.id })
    .from(usageDays)
    .where(lt(usageDays.day, dayOf(oldest)))
    .all();
  if (days.length === 0) return;
  await writeInBatches(db, days, ({ id }) => removeDay(catalog, id));
  await write(db, () => db.delete(usageReaders).where(lt(usageReaders.lastSeenAt, oldest)).run());
  await removeUnusedPatterns(catalog);
}

/**
 * Deletes the coverage and jobs that are dated after `now`, as left by a clock that was ahead, and returns whether
 * there were any. If covered jobs lie after `now`, it is the clock that is behind, and nothing is deleted.
 */
export async function retractFuture(catalog: Catalog, now: number): Promise<boolean> {
  const { db } = catalog;
  const end = logEnd(catalog);
  if (end === undefined) return false;
  const limit = now + CLOCK_TOLERANCE;
  const days = db.select().from(usageDays).where(gt(usageDays.lastAt, limit)).all();
  if (days.some(({ firstAt }) => firstAt <= end) || (days.length === 0 && end <= limit)) return false;

  const lastJob = db
    .select({ at: max(usageDays.lastAt) })
    .from(usageDays)
    .where(lte(usageDays.lastAt, limit));
  const isFuture = gt(usageCoverage.to, limit);
  await write(db, () => {
    const to = lastJob.get()?.at ?? 0;
    db.delete(usageCoverage)
      .where(and(isFuture, gte(usageCoverage.from, to)))
      .run();
    db.update(usageCoverage).set({ to }).where(isFuture).run();
    for (const { id } of days) removeDay(catalog, id);
    // So that the files of an export are read again.
    db.update(usageSources).set({ version: null }).run();
  });
  return true;
}

async function removeUnusedPatterns({ db }: Catalog): Promise<void> {
  const unused = db
    .$prepare<[], { id: number; queryId: number | null }>(`
    select id, query_id as queryId from usage_patterns
    where not exists (select 1 from usage_activity where pattern_id = usage_patterns.id)`)
    .all();
  const removals = [
    "delete from usage_reads where pattern_id = :id",
    "delete from usage_joins where pattern_id = :id",
    "delete from usage_patterns where id = :id",
    "delete from usage_queries where id = :queryId and not exists (select 1 from usage_patterns where query_id = :queryId)",
  ].map((removal) => db.$prepare(removal));
  await writeInBatches(db, unused, (pattern) => {
    for (const removal of removals) removal.run(pattern);
  });
}
