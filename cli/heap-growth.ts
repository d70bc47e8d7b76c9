import { PerformanceObserver } from "node:perf_hooks";
import { getHeapSpaceStatistics, setFlagsFromString } from "node:v8";

/** About what the portal holds with an empty catalog. */
const BASE_BYTES = 120e6;

/** A larger young generation makes pages quicker, so it doubles until it is a tenth of what the catalog adds. */
const wantedYoungBytes = () => Math.max(4e6, (process.memoryUsage.rss() - BASE_BYTES) / 10);

const youngBytes = () =>
  getHeapSpaceStatistics().find(({ space_name }) => space_name === "new_space")?.space_size ?? 0;

/**
 * Left alone, V8 lets garbage grow to several times what is in use. The young generation's own limit can be
 * set only on Node's command line, so its growth is switched off once it is large enough.
 */
export function limitHeapGrowth(): void {
  setFlagsFromString("--heap-growing-percent=20");
  let factor: number;
  function allow(next: number): void {
    if (next !== factor) setFlagsFromString(`--semi-space-growth-factor=${next}`);
    factor = next;
  }
  allow(1);
  const review = () => allow(youngBytes() < wantedYoungBytes() ? 2 : 1);
  new PerformanceObserver(review).observe({ entryTypes: ["gc"] });
}
