import { lt, lte, sql } from "drizzle-orm";
import { usageCoverage, usageDays, usageReaders } from "#db/schema/usage.ts";
import { write, writeInBatches } from "#db/write.ts";
import type { Catalog } from "../catalog.ts";
import { DAY, dayOf, HISTORY_DAYS, startOfDay } from "../model/time.ts";
import { removeDay } from "./writer/store-day.ts";

export const oldestKept = (catalog: Catalog): number => startOfDay(dayOf(catalog.now() - HISTORY_DAYS * DAY));

/** Forgets what is older than 25 months. */
export async function pruneUsage(catalog: Catalog): Promise<void> {
  const { db } = catalog;
  const oldest = oldestKept(catalog);
  // Coverage goes first, so that it never claims a day whose reads are gone.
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

async function removeUnusedPatterns({ db }: Catalog): Promise<void> {
  const unused = db.all<{ id: number; queryId: number | null }>(sql`
    select id, query_id as queryId from usage_patterns
    where not exists (select 1 from usage_activity where pattern_id = usage_patterns.id)`);
  const removals = [
    "delete from usage_reads where pattern_id = :id",
    "delete from usage_joins where pattern_id = :id",
    "delete from usage_patterns where id = :id",
    "delete from usage_queries where id = :queryId and not exists (select 1 from usage_patterns where query_id = :queryId)",
  ].map((removal) => db.$client.prepare(removal));
  await writeInBatches(db, unused, (pattern) => {
    for (const removal of removals) removal.run(pattern);
  });
}
