// The one runner of recurring work. Each job has a loop of its own, so that a slow one holds up no other.

import { setTimeout as sleep } from "node:timers/promises";
import { type Catalog, isCrawling } from "#catalog/store";
import { messageOf } from "#catalog/util/errors.ts";

export interface BackgroundJob {
  /** For the log, and for `wake`. */
  name: string;
  /** May return how long to rest this time, in place of `everyMs`. */
  run(catalog: Catalog, signal: AbortSignal): unknown;
  everyMs: number;
  /** Before the first run. */
  delayMs?: number;
  /** For work that every crawl ends by doing itself. */
  yieldsToCrawls?: boolean;
  /** Called after the last run. */
  close?(): void;
}

export interface Logger {
  warn(details: object, message: string): void;
}

/** However often a job is woken, it rests this long between runs, and ten times as long as it worked. */
const LEAST_REST_MS = 500;
const REST_FACTOR = 10;

const rest = (ms: number, signal: AbortSignal) => sleep(ms, undefined, { signal }).catch(() => {});

/** Returns the function that stops the jobs, and waits for the runs under way. */
export function startJobs(catalog: Catalog, jobs: BackgroundJob[], logger: Logger): () => Promise<void> {
  const loops = jobs.map((job) => {
    const stopping = new AbortController();
    return { stopping, ended: repeat(catalog, job, logger, stopping.signal) };
  });
  return async () => {
    for (const { stopping } of loops) stopping.abort();
    await Promise.all(loops.map(({ ended }) => ended));
  };
}

async function repeat(
  catalog: Catalog,
  job: BackgroundJob,
  logger: Logger,
  signal: AbortSignal,
): Promise<void> {
  let woken = new AbortController();
  catalog.wakeUps.addEventListener(job.name, () => woken.abort(), { signal });
  signal.addEventListener("abort", () => woken.abort());
  let trouble: string | undefined;

  async function runOnce(): Promise<unknown> {
    try {
      if (job.yieldsToCrawls && isCrawling(catalog)) return;
      const asked = await job.run(catalog, signal);
      trouble = undefined;
      return asked;
    } catch (err) {
      // A trouble that lasts is logged once.
      if (!signal.aborted && messageOf(err) !== trouble) logger.warn({ err }, `${job.name} failed`);
      trouble = messageOf(err);
    }
  }

  if (job.delayMs) await rest(job.delayMs, signal);
  while (!signal.aborted) {
    woken = new AbortController();
    const startedAt = performance.now();
    const asked = await runOnce();
    const restMs = typeof asked === "number" ? asked : job.everyMs;
    const leastMs = Math.min(restMs, Math.max(LEAST_REST_MS, (performance.now() - startedAt) * REST_FACTOR));
    await rest(leastMs, signal);
    if (restMs > leastMs) await rest(restMs - leastMs, woken.signal);
  }
  job.close?.();
}
