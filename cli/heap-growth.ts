import { PerformanceObserver } from "node:perf_hooks";
import { getHeapSpaceStatistics, setFlagsFromString } from "node:v8";

const MOST_YOUNG_BYTES = 8 * 2 ** 20;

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
  new PerformanceObserver(() => allow(youngBytes() < MOST_YOUNG_BYTES ? 2 : 1)).observe({
    entryTypes: ["gc"],
  });
}
