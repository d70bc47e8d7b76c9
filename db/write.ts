import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "./open.ts";
import { fitCheckpoints } from "./sizing.ts";
import { waitingSigns } from "./waiting.ts";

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

/** Under a steady stream of edits, long work still gets a turn this often. */
const COURTESY_MS = 50;

/** Two writers in batches would otherwise hand the lock to each other, past a `write` that waits for it. */
async function makeWay(db: Database): Promise<void> {
  const deadline = Date.now() + COURTESY_MS;
  while (waitingSigns.get(db)?.isRaised() && Date.now() < deadline) await sleep(1);
}

/** Runs `change` as one transaction once no other process is writing, without blocking the event loop meanwhile. */
async function transact<T>(db: Database, change: () => T, { isUrgent }: { isUrgent: boolean }): Promise<T> {
  const { $client: connection } = db;
  if (!isUrgent) await makeWay(db);
  const deadline = Date.now() + PATIENCE_MS;
  try {
    for (;;) {
      connection.pragma("busy_timeout = 0");
      try {
        fitCheckpoints(db, { isUrgent });
        changesBefore.set(db, totalChanges(db));
        return connection.transaction(change).immediate();
      } catch (error) {
        if (!isBusy(error) || Date.now() > deadline) throw explained(error);
      } finally {
        changesBefore.delete(db);
        connection.pragma(`busy_timeout = ${READ_PATIENCE_MS}`);
      }
      if (isUrgent) waitingSigns.get(db)?.raise();
      await sleep(1);
      if (!isUrgent) await makeWay(db);
    }
  } finally {
    if (isUrgent) waitingSigns.get(db)?.lower();
  }
}

/** Runs `change` as one transaction. Work that goes in steps or batches makes way for it. */
export const write = <T>(db: Database, change: () => T): Promise<T> =>
  transact(db, change, { isUrgent: true });

/** The same for a part of long work, which nobody need make way for. */
export const writeInTurn = <T>(db: Database, change: () => T): Promise<T> =>
  transact(db, change, { isUrgent: false });

const changesBefore = new WeakMap<Database, number>();

/** Whether a `write` under way has changed something, which other connections cannot see yet. */
export const hasUncommitted = (db: Database): boolean =>
  changesBefore.has(db) && totalChanges(db) !== changesBefore.get(db);

const totalChanges = (db: Database) => db.$prepare("select total_changes()").pluck().get() as number;

const STEP_MS = 30;
const LOOK_EVERY_MS = 3;

const LONG_STEP_MS = 400;
const unhurried = new WeakSet<Database>();

/** Long steps write each page fewer times, but an edit would wait for a large commit. For when nobody edits yet. */
export function allowLongSteps(db: Database, areAllowed: boolean): void {
  if (areAllowed) unhurried.add(db);
  else unhurried.delete(db);
}

/** Returns a test for whether a step may go on: its time is not up, and no `write` of another connection waits. */
export function stepTimer(db: Database, ms = STEP_MS): () => boolean {
  let lookedAt = performance.now();
  const deadline = lookedAt + (ms > 0 && unhurried.has(db) ? LONG_STEP_MS : ms);
  return () => {
    const now = performance.now();
    if (now - lookedAt < LOOK_EVERY_MS) return now < deadline;
    lookedAt = now;
    return now < deadline && !waitingSigns.get(db)?.isRaised();
  };
}

/** Repeats `step`, each time as a transaction and with a pause for other writers, while it says that more is left. */
export async function writeInSteps(db: Database, step: () => boolean, signal?: AbortSignal): Promise<void> {
  while (!signal?.aborted && (await writeInTurn(db, step))) await sleep(2);
}

/** Applies `change` to every item in short transactions. `around` wraps each of them. */
export async function writeInBatches<T>(
  db: Database,
  items: readonly T[],
  change: (item: T) => void,
  around = (batch: () => void) => batch(),
): Promise<void> {
  let next = 0;
  function batch() {
    const hasTime = stepTimer(db);
    do change(items[next++] as T);
    while (next < items.length && hasTime());
  }
  if (items.length === 0) return;
  await writeInSteps(db, () => {
    around(batch);
    return next < items.length;
  });
}
