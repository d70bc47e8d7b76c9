// What a portal does between crawls.

import { followRestrictions } from "#catalog/administration";
import { remindOfDeprecations } from "#catalog/curation";
import { reviewReports, type WatchedSource } from "#catalog/health";
import { searchJobs } from "#catalog/search";
import { propagateEdits } from "#catalog/sensitivity";
import { type Catalog, isCrawling, tryCrawlLock } from "#catalog/store";
import { HOUR, MINUTE } from "#catalog/util/time.ts";
import { fitCache } from "#db/sizing.ts";
import { applyRetention, daysSinceRetention } from "./retention.ts";
import type { BackgroundJob, Logger } from "./runner.ts";

/** Long enough to leave it to a daily crawl, whose process answers no requests. */
const RETENTION_DAYS = 2;

export const portalJobs = (catalog: Catalog, sources: WatchedSource[], logger: Logger): BackgroundJob[] => [
  ...searchJobs(catalog, (message) => logger.warn({}, message)),
  { name: "cache sizing", everyMs: 5_000, run: () => fitCache(catalog.db) },
  { name: "upkeep", everyMs: 5_000, delayMs: 5_000, run: () => keepUp(catalog, sources) },
  { name: "alerts", everyMs: MINUTE, delayMs: 500, run: () => reviewReports(catalog, sources) },
  { name: "reminders", everyMs: HOUR, delayMs: HOUR, run: remindOfDeprecations },
];

/** Finishes what a crash or a full disk kept from following an edit, and prunes where no crawl does. */
export async function keepUp(catalog: Catalog, sources: WatchedSource[]): Promise<void> {
  if (isCrawling(catalog)) return;
  await followRestrictions(catalog);
  await propagateEdits(catalog);
  const endTurn = daysSinceRetention(catalog) >= RETENTION_DAYS && tryCrawlLock(catalog);
  if (endTurn) await applyRetention(catalog, sources).finally(endTurn);
}
