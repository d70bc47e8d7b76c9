// The machine's clock can jump. Anything that could lose data or evidence that way takes its time from the job log.

import { eq, max } from "drizzle-orm";
import { CLOCK_TOLERANCE, DAY, dayOf } from "#catalog/util/time.ts";
import { preparedFor } from "#db/queries.ts";
import { usageCoverage, usageDays } from "#db/schema/usage.ts";
import type { Catalog } from "./catalog.ts";
import { progressOf } from "./progress.ts";

const statements = preparedFor((db) => ({
  logEnd: db
    .select({ at: max(usageCoverage.to) })
    .from(usageCoverage)
    .where(eq(usageCoverage.log, "jobs")),
  lastJob: db.select({ at: max(usageDays.lastAt) }).from(usageDays),
}));

/** Where the stored job logs end, if there are any. */
export const logEnd = ({ db }: Catalog): number | undefined => statements(db).logEnd.get()?.at ?? undefined;

/**
 * The earliest that it can be now. A wait such as a quarantine ends by this time, so a clock that is ahead cannot
 * shorten it.
 */
export const earliestNow = (catalog: Catalog): number =>
  Math.min(catalog.now(), (logEnd(catalog) ?? Number.POSITIVE_INFINITY) + CLOCK_TOLERANCE);

/** The latest that it can be now: the clock, or the log's end if that is later. Waits begin at this time. */
export const latestNow = (catalog: Catalog): number => Math.max(catalog.now(), logEnd(catalog) ?? 0);

export const isClockBehind = (catalog: Catalog): boolean =>
  latestNow(catalog) - catalog.now() > CLOCK_TOLERANCE;

/** The newest time on which the jobs, their coverage and the clock all agree. Zero without a job. */
export const dataTime = (catalog: Catalog): number =>
  Math.min(statements(catalog.db).lastJob.get()?.at ?? 0, earliestNow(catalog));

const lastReading = progressOf("clock: reading", 0);
const confirmedReading = progressOf("clock: confirmed reading", 0);
/** No clock stays wrong for this long. */
const CONFIRMED_AFTER = 30 * DAY;

/** The time from which histories count back: the job log's, or a confirmed one where that is later. */
export const retentionTime = (catalog: Catalog): number =>
  Math.max(dataTime(catalog), Math.min(catalog.now(), confirmedReading.read(catalog)));

/** Confirms an earlier reading of the clock once the clock has gone on from it. Call inside a transaction. */
export function confirmClock(catalog: Catalog): void {
  const [now, reading] = [catalog.now(), lastReading.read(catalog)];
  if (now >= reading && now < reading + CONFIRMED_AFTER) return;
  confirmedReading.save(catalog, now < reading ? 0 : reading);
  lastReading.save(catalog, now);
}

/** The columns that Helios fills from its own clock, and later compares with it. */
const TIMESTAMP_COLUMNS = {
  assets: ["first_seen_at", "status_since"],
  former_names: ["until"],
  asset_events: ["at"],
  crawl_runs: ["started_at", "ended_at"],
  alerts: ["since", "resolved_at", "told_at"],
  tests: ["heard_at"],
  pipeline_jobs: ["heard_at"],
  inbox: ["at"],
  outbox: ["at", "due_at"],
};
const DAILY_FIGURES = ["size_history", "coverage_history"];
/** A smaller error resolves itself as time passes. */
const FAR = 7 * DAY;

/**
 * Once the clock agrees with the log again, resets to today the timestamps written while it was ahead. Call inside a
 * transaction.
 */
export function resetFutureTimestamps(catalog: Catalog): void {
  const { db } = catalog;
  const now = catalog.now();
  if (isClockBehind(catalog) || now - (logEnd(catalog) ?? 0) > FAR) return;
  for (const [table, columns] of Object.entries(TIMESTAMP_COLUMNS)) {
    for (const column of columns)
      db.$prepare(`update ${table} set "${column}" = ? where "${column}" > ?`).run(now, now + FAR);
  }
  for (const table of DAILY_FIGURES) {
    db.$prepare(`update or ignore ${table} set day = ? where day > ?`).run(dayOf(now), dayOf(now + FAR));
    db.$prepare(`delete from ${table} where day > ?`).run(dayOf(now + FAR));
  }
}
