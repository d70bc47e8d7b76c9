import { getHeapStatistics } from "node:v8";
import { Worker } from "node:worker_threads";
import { packageFile } from "#db/package-file.ts";

/** Ample for the largest import. With 2 GiB or more, V8 lets a heap grow to four times what is in use. */
const HEAP_MB = 2_000;
/** A quarter of the usual, since every thread keeps its own. */
const YOUNG_HEAP_MB = 12;

/** `entry` is one of those that scripts/build.js bundles. */
export function startThread(entry: string, workerData: unknown): Worker {
  const ownLimitMb = getHeapStatistics().heap_size_limit / 2 ** 20;
  const resourceLimits = {
    maxOldGenerationSizeMb: Math.min(ownLimitMb, HEAP_MB),
    maxYoungGenerationSizeMb: YOUNG_HEAP_MB,
  };
  return new Worker(packageFile(`build/cli/${entry}.js`), { workerData, resourceLimits });
}
