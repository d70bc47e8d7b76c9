import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "./open.ts";
import { fitCheckpoints } from "./sizing.ts";

const PATIENCE_MS = 60_000;
const READ_PATIENCE_MS = 5_000;

const hasCode = (error: unknown, prefix: string): boolean =>
  error instanceof Error && "code" in error && String(error.code).startsWith(prefix);

export const isBusy = (error: unknown): boolean => hasCode(error, "SQLITE_BUSY");

const STORAGE_FAULTS = {
  SQLITE_FULL: "the disk of its data folder is full. Saving works again as soon as there is space",
  SQLITE_IOERR: "its data folder cannot be written to. The disk may be full or failing",
  SQLITE_READONLY: "its data folder is read-only",
  SQLITE_BUSY: "another process has been writing to its database for a minute. Try again shortly",
};

const STORAGE_ERROR = "HELIOS_STORAGE";

/** A write failed through no fault of its own, and may succeed later. The message is for people. */
export const isStorageError = (error: unknown): error is Error => hasCode(error, STORAGE_ERROR);

export function explained(cause: unknown, failure = "could not save this"): unknown {
  const [, fault] = Object.entries(STORAGE_FAULTS).find(([code]) => hasCode(cause, code)) ?? [];
  if (!fault) return cause;
  return Object.assign(new Error(`Helios ${failure}, because ${fault}.`, { cause }), {
    code: STORAGE_ERROR,
  });
}

/** For a write that its caller can do without, so that a read, say, goes on when the disk is full. */
export async function ifWritable(writing: Promise<unknown>): Promise<void> {
  try {
    await writing;
  } catch (error) {
    if (!isStorageError(error)) throw error;
  }
}

/** Tries `attempt` until no other process is writing, without blocking the event loop meanwhile. */
async function whenFree<T>({ $client: connection }: Database, attempt: () => T): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    connection.pragma("busy_timeout = 0");
    try {
      return attempt();
    } catch (error) {
      if (!isBusy(error) || Date.now() > deadline) throw explained(error);
    } finally {
      connection.pragma(`busy_timeout = ${READ_PATIENCE_MS}`);
    }
    await sleep(1);
  }
}

/** Runs `change` as one transaction. */
export function write<T>(db: Database, change: () => T): Promise<T> {
  return whenFree(db, () => {
    fitCheckpoints(db);
    changesBefore.set(db, totalChanges(db));
    try {
      return db.$client.transaction(change).immediate();
    } finally {
      changesBefore.delete(db);
    }
  });
}

const changesBefore = new WeakMap<Database, number>();

/** Whether a `write` under way has changed something, which other connections cannot see yet. */
export const hasUncommitted = (db: Database): boolean =>
  changesBefore.has(db) && totalChanges(db) !== changesBefore.get(db);

const totalChanges = (db: Database) => db.$prepare("select total_changes()").pluck().get() as number;

/** Repeats `step`, each time as a transaction and with a pause for other writers, while it says that more is left. */
export async function writeInSteps(db: Database, step: () => boolean, signal?: AbortSignal): Promise<void> {
  while (!signal?.aborted && (await write(db, step))) await sleep(2);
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
