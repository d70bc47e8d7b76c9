import { setTimeout as sleep } from "node:timers/promises";
import { type Catalog, news } from "#catalog/store";
import { MINUTE } from "#catalog/util/time.ts";
import type { WatchedSource } from "./checks/crawls.ts";
import { reviewReports } from "./evaluate.ts";

const LOOK_EVERY_MS = 500;
/** Under a stream of events, reviews take at most a tenth of the time. */
const REST_FACTOR = 10;

/** Keeps alerts up to date between crawls. Returns the function that stops it. */
export function watchHealth(catalog: Catalog, sources: WatchedSource[], warn: (error: unknown) => void) {
  const stopping = new AbortController();
  const rest = (ms: number) => sleep(ms, true, { signal: stopping.signal }).catch(() => false);

  async function watch(): Promise<void> {
    let reviewedAt = 0;
    let took = 0;
    while (await rest(Math.max(LOOK_EVERY_MS, took * REST_FACTOR))) {
      took = 0;
      if (!news(catalog).isWaiting && Date.now() - reviewedAt < MINUTE) continue;
      news(catalog).isWaiting = false;
      reviewedAt = Date.now();
      await reviewReports(catalog, sources).catch(warn);
      took = Math.min(Date.now() - reviewedAt, MINUTE / REST_FACTOR);
    }
  }
  const watching = watch();
  return () => {
    stopping.abort();
    return watching;
  };
}
