// What a portal does between crawls.

import { followRestrictions } from "#catalog/administration";
import { remindOfDeprecations } from "#catalog/curation";
import { reviewReports, type WatchedSource } from "#catalog/health";
import { searchJobs } from "#catalog/search";
import { type Catalog, isCrawling, tryCrawlLock } from "#catalog/store";
import { HOUR, MINUTE } from "#catalog/util/time.ts";
import { highest } from "#db/queries.ts";
import { assets } from "#db/schema/inventory.ts";
import { fitCache } from "#db/sizing.ts";
import { catchUp, isBehind } from "./followers.ts";
import { applyRetention, daysSinceRetention } from "./retention.ts";
import type { BackgroundJob, Logger } from "./runner.ts";

/** Long enough to leave it to a daily crawl, whose process answers no requests. */
const RETENTION_DAYS = 2;

/** Below this, a review of alerts takes less than a thread does to start. */
const MANY_ASSETS = 5_000;

/** The work that grows with the catalog, and so is not for the thread that accepts requests. */
export const LONG_TASKS = { catchUp, reviewReports, applyRetention, remindOfDeprecations };

export type LongTask = keyof typeof LONG_TASKS;

/** Runs one of `LONG_TASKS` on another thread. */
type Elsewhere = (task: LongTask, sources: WatchedSource[]) => Promise<void>;

export function portalJobs(
  catalog: Catalog,
  sources: WatchedSource[],
  logger: Logger,
  elsewhere: Elsewhere,
): BackgroundJob[] {
  const run = (task: LongTask) =>
    task === "catchUp" || (highest(catalog.db, assets.id) ?? 0) >= MANY_ASSETS
      ? elsewhere(
          task,
          sources.map(({ name, schedule }) => ({ name, schedule })),
        )
      : LONG_TASKS[task](catalog, sources);
  const upkeep = () => keepUp(catalog, sources, () => run("applyRetention"));
  return [
    ...searchJobs(catalog, (message) => logger.warn({}, message)),
    { name: "catching up", everyMs: 1_000, run: () => isBehind(catalog) && run("catchUp") },
    { name: "cache sizing", everyMs: 5_000, run: () => fitCache(catalog.db) },
    { name: "upkeep", everyMs: 5_000, delayMs: 5_000, run: upkeep },
    { name: "alerts", everyMs: MINUTE, delayMs: 500, run: () => run("reviewReports") },
    { name: "reminders", everyMs: HOUR, delayMs: HOUR, run: () => run("remindOfDeprecations") },
  ];
}

/** Follows restrictions that another process has set, and prunes where no crawl does. */
export async function keepUp(
  catalog: Catalog,
  sources: WatchedSource[],
  prune = applyRetention,
): Promise<void> {
  if (isCrawling(catalog)) return;
  await followRestrictions(catalog);
  const endTurn = daysSinceRetention(catalog) >= RETENTION_DAYS && tryCrawlLock(catalog);
  if (endTurn) await prune(catalog, sources).finally(endTurn);
}
