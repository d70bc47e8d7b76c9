// Sends what any process has put in the outbox, and tries again what fails.

import { once } from "node:events";
import { and, eq, lte } from "drizzle-orm";
import type { Catalog } from "#catalog/store";
import { HOUR, MINUTE } from "#catalog/util/time.ts";
import { acquireLock } from "#db/lock.ts";
import { outbox } from "#db/schema/notifications.ts";
import { write } from "#db/write.ts";
import { type BackgroundJob, type Logger, startJobs } from "../runner.ts";
import { type Lane, openLanes } from "./lanes.ts";
import type { Failure } from "./transport.ts";

const MAX_ATTEMPTS = 12;
const LONGEST_WAIT_MS = 6 * HOUR;

/** 5 seconds, then four times as long each time. Twelve attempts span about 31 hours. */
export function waitAfter(attempts: number, { waitMs = 0 }: Failure): number {
  return Math.min(Math.max(5_000 * 4 ** (attempts - 1), waitMs), LONGEST_WAIT_MS);
}

/** How a delivery stands after this many attempts, of which the last has just ended. */
function outcomeOf(attempts: number, failure: Failure | undefined, now: number) {
  if (!failure) return { status: "sent", attempts, problem: null, sentAt: now } as const;
  const { problem } = failure;
  if (failure.isUnreachable) return { status: "unreachable", problem } as const;
  if (failure.isFinal || attempts >= MAX_ATTEMPTS) return { status: "failed", attempts, problem } as const;
  return { status: "waiting", attempts, problem, dueAt: now + waitAfter(attempts, failure) } as const;
}

/**
 * Makes one attempt, if any is due. The outcome is stored after the sending, so a crash between the two
 * repeats a delivery, under the same id, but loses none.
 */
export async function sendNext(catalog: Catalog, lane: Lane) {
  const { db } = catalog;
  const delivery = db
    .select()
    .from(outbox)
    .where(and(eq(outbox.status, "waiting"), lte(outbox.dueAt, catalog.now()), lane.takes))
    .orderBy(outbox.dueAt, outbox.id)
    .limit(1)
    .get();
  if (!delivery) return undefined;
  const failure = await lane.send(delivery);
  const outcome = outcomeOf(delivery.attempts + 1, failure, catalog.now());
  await write(db, () => db.update(outbox).set(outcome).where(eq(outbox.id, delivery.id)).run());
  lane.onSettled?.();
  return { recipient: delivery.recipient, failure };
}

interface SendingOptions {
  /** With a closing slash. */
  portalUrl: string;
  logger: Logger;
  /** How often an idle outbox is looked at. */
  pollMs?: number;
}

/** It keeps the receivers that are configured now. Returns the function that stops it. */
export function startSending(catalog: Catalog, { portalUrl, logger, pollMs = 1_000 }: SendingOptions) {
  const afterErrorMs = 10 * pollMs;
  const jobOf = (lane: Lane): BackgroundJob => ({
    name: "the outbox",
    everyMs: afterErrorMs,
    close: lane.close,
    async run() {
      const attempt = await sendNext(catalog, lane);
      if (!attempt) return pollMs;
      const { recipient, failure } = attempt;
      if (!failure || failure.isUnreachable) return lane.pauseMs;
      logger.warn({ recipient, problem: failure.problem }, "notification not delivered");
      return failure.isFinal ? lane.pauseMs : Math.min(failure.waitMs ?? pollMs, 10 * MINUTE);
    },
  });

  async function run(_: Catalog, signal: AbortSignal): Promise<void> {
    // A second portal on the same data folder waits here, or everything would be sent twice.
    const release = await acquireLock(catalog.dataFolder, "outbox", { signal });
    try {
      const stopLanes = startJobs(catalog, (await openLanes(catalog, portalUrl)).map(jobOf), logger);
      if (!signal.aborted) await once(signal, "abort");
      await stopLanes();
    } finally {
      release();
    }
  }
  return startJobs(catalog, [{ name: "starting the outbox", everyMs: afterErrorMs, run }], logger);
}
