// What a portal does between crawls.

import { followRestrictions } from "#catalog/administration";
import { remindOfDeprecations } from "#catalog/curation";
import { reviewReports, type WatchedSource } from "#catalog/health";
import { searchJobs } from "#catalog/search";
import { type Catalog, isCrawling, tryCrawlLock } from "#catalog/store";
import { HOUR, MINUTE } from "#catalog/util/time.ts";
import { fitCache } from "#db/sizing.ts";
import { isBehind } from "./followers.ts";
import { applyRetention, daysSinceRetention } from "./retention.ts";
import type { BackgroundJob, Logger } from "./runner.ts";

/** Long enough to leave it to a daily crawl, whose process answers no requests. */
const RETENTION_DAYS = 2;

/** `catchUpElsewhere` runs `catchUp` on another thread. */
export const portalJobs = (
  catalog: Catalog,
  sources: WatchedSource[],
  logger: Logger,
  catchUpElsewhere: () => Promise<void>,
): BackgroundJob[] => [
  ...searchJobs(catalog, (message) => logger.warn({}, message)),
  { name: "catching up", everyMs: 1_000, run: () => isBehind(catalog) && catchUpElsewhere() },
  { name: "cache sizing", everyMs: 5_000, run: () => fitCache(catalog.db) },
  { name: "upkeep", everyMs: 5_000, delayMs: 5_000, run: () => keepUp(catalog, sources) },
  { name: "alerts", everyMs: MINUTE, delayMs: 500, run: () => reviewReports(catalog, sources) },
  { name: "reminders", everyMs: HOUR, delayMs: HOUR, run: remindOfDeprecations },
];

/** Follows restrictions that another process has set, and prunes where no crawl does. */
export async function keepUp(catalog: Catalog, sources: WatchedSource[]): Promise<void> {
  if (isCrawling(catalog)) return;
  await followRestrictions(catalog);
  const endTurn = daysSinceRetention(catalog) >= RETENTION_DAYS && tryCrawlLock(catalog);
  if (endTurn) await applyRetention(catalog, sources).finally(endTurn);
}
