import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "./open.ts";

const PATIENCE_MS = 60_000;
const READ_PATIENCE_MS = 5_000;

export const isBusy = (error: unknown): boolean =>
  error instanceof Error && "code" in error && String(error.code).startsWith("SQLITE_BUSY");

/** Tries `attempt` until no other process is writing, without blocking the event loop meanwhile. */
async function whenFree<T>({ $client: connection }: Database, attempt: () => T): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    connection.pragma("busy_timeout = 0");
    try {
      return attempt();
    } catch (error) {
      if (!isBusy(error) || Date.now() > deadline) throw error;
    } finally {
      connection.pragma(`busy_timeout = ${READ_PATIENCE_MS}`);
    }
    await sleep(1);
  }
}

/** Runs `change` as one transaction. */
export function write<T>(db: Database, change: () => T): Promise<T> {
  return whenFree(db, () => db.$client.transaction(change).immediate());
}

/** One transaction that spans many turns of the event loop. Nothing else may use this connection meanwhile. */
export async function writeAtLength(db: Database, change: () => Promise<void>): Promise<void> {
  const connection = await whenFree(db, () => db.$client.exec("begin immediate"));
  try {
    await change();
    connection.exec("commit");
  } finally {
    if (connection.inTransaction) connection.exec("rollback");
  }
}

const BATCH_MS = 50;

/** Applies `change` to every item in short transactions, with a pause between them for other writers. */
export async function writeInBatches<T>(db: Database, items: readonly T[], change: (item: T) => void) {
  let done = 0;
  while (done < items.length) {
    if (done > 0) await sleep(2);
    done = await write(db, () => {
      const deadline = performance.now() + BATCH_MS;
      let next = done;
      do change(items[next++] as T);
      while (next < items.length && performance.now() < deadline);
      return next;
    });
  }
}
