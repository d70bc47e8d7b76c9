// Applies every retention in docs/reference/limits.md. Nothing that people wrote or decided is removed.

import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { lt, lte } from "drizzle-orm";
import { pruneHealth, type WatchedSource } from "#catalog/health";
import { pruneNotifications } from "#catalog/notifications";
import { DAYS_KEPT as SEARCH_DAYS } from "#catalog/search";
import { uploadFolderOf } from "#catalog/sources";
import {
  ageJobEdges,
  type Catalog,
  confirmClock,
  progressOf,
  pruneHistory,
  pruneMissing,
  pruneNames,
  pruneRuns,
  pruneShards,
  resetFutureTimestamps,
  retentionTime,
} from "#catalog/store";
import { pruneUsage } from "#catalog/usage";
import { DAY, dayOf, HISTORY_DAYS } from "#catalog/util/time.ts";
import { sessions } from "#db/schema/access.ts";
import { unansweredSearches } from "#db/schema/search.ts";
import { coverageHistory } from "#db/schema/stewardship.ts";
import { write } from "#db/write.ts";

const appliedAt = progressOf("retention: applied at", 0);

/** Counts either way, so that a clock which was ahead holds nothing up. */
export const daysSinceRetention = (catalog: Catalog): number =>
  Math.abs(catalog.now() - appliedAt.read(catalog)) / DAY;

/** Call while holding the crawl lock, since a crawl relies on the patterns and names that it has seen. */
export async function applyRetention(catalog: Catalog, sources: WatchedSource[]): Promise<void> {
  const { db } = catalog;
  await write(db, () => {
    confirmClock(catalog);
    resetFutureTimestamps(catalog);
  });
  const now = retentionTime(catalog);
  const names = sources.map(({ name }) => name);
  for (const name of names) removeUnfinishedUploads(uploadFolderOf(catalog.dataFolder, name), now - DAY);
  await pruneRuns(catalog, names);
  await pruneHistory(catalog);
  await pruneShards(catalog);
  await pruneMissing(catalog);
  await pruneNotifications(catalog);
  await pruneHealth(catalog, sources);
  await pruneUsage(catalog);
  await ageJobEdges(catalog);
  await pruneNames(catalog);
  await write(db, () => {
    const daysAgo = (days: number) => dayOf(now - days * DAY);
    db.delete(sessions).where(lte(sessions.expiresAt, now)).run();
    db.delete(unansweredSearches)
      .where(lt(unansweredSearches.lastDay, daysAgo(SEARCH_DAYS)))
      .run();
    db.delete(coverageHistory)
      .where(lt(coverageHistory.day, daysAgo(HISTORY_DAYS)))
      .run();
    appliedAt.save(catalog, catalog.now());
  });
}

/** A process that was killed while it stored one leaves it behind. */
function removeUnfinishedUploads(folder: string, before: number): void {
  const drafts = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".part")) : [];
  for (const draft of drafts.map((name) => join(folder, name)))
    if (statSync(draft).mtimeMs < before) rmSync(draft);
}
