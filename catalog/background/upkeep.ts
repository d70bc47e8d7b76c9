import { setTimeout as sleep } from "node:timers/promises";
import { followRestrictions } from "#catalog/administration";
import type { WatchedSource } from "#catalog/health";
import { propagateEdits } from "#catalog/sensitivity";
import { type Catalog, isCrawling, tryCrawlLock } from "#catalog/store";
import { messageOf } from "#catalog/util/errors.ts";
import { fitCache } from "#db/sizing.ts";
import { applyRetention, daysSinceRetention } from "./retention.ts";

const INTERVAL_MS = 5_000;

/** Long enough to leave it to a daily crawl, whose process answers no requests. */
const RETENTION_DAYS = 2;

/** Finishes what a crash or a full disk kept from following an edit, and prunes where no crawl does. */
export async function keepUp(catalog: Catalog, sources: WatchedSource[]): Promise<void> {
  if (isCrawling(catalog)) return;
  await followRestrictions(catalog);
  await propagateEdits(catalog);
  const endTurn = daysSinceRetention(catalog) >= RETENTION_DAYS && tryCrawlLock(catalog);
  if (endTurn) await applyRetention(catalog, sources).finally(endTurn);
}

/** For a portal. `warn` hears once of a trouble that lasts. Returns the function that stops it. */
export function startUpkeep(catalog: Catalog, sources: WatchedSource[], warn: (error: unknown) => void) {
  fitCache(catalog.db);
  const stopping = new AbortController();
  async function repeat(): Promise<void> {
    let trouble: string | undefined;
    while (await sleep(INTERVAL_MS, true, { signal: stopping.signal }).catch(() => false)) {
      try {
        fitCache(catalog.db);
        await keepUp(catalog, sources);
        trouble = undefined;
      } catch (error) {
        if (messageOf(error) !== trouble) warn(error);
        trouble = messageOf(error);
      }
    }
  }
  const repeating = repeat();
  return () => {
    stopping.abort();
    return repeating;
  };
}
