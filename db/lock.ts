import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { isBusy } from "./write.ts";

export type Release = () => void;

/** An open SQLite transaction is a file lock that works on every system and dies with its process. */
export function tryLock(folder: string, name: string): Release | undefined {
  const file = new Sqlite(join(folder, `${name}.lock`), { timeout: 0 });
  try {
    file.pragma("journal_mode = MEMORY");
    file.exec("BEGIN EXCLUSIVE");
    return () => file.close();
  } catch (error) {
    file.close();
    if (isBusy(error)) return undefined;
    throw error;
  }
}

export interface Waiting {
  /** Called once, if the lock is not free within a moment. */
  onWait?(): void;
  signal?: AbortSignal;
}

export async function acquireLock(
  folder: string,
  name: string,
  { onWait, signal }: Waiting = {},
): Promise<Release> {
  for (let attempt = 0; ; attempt++) {
    const release = tryLock(folder, name);
    if (release) return release;
    if (attempt === 10) onWait?.();
    await sleep(25, undefined, { signal });
  }
}

// Every process with the database open holds a shared lock. An upgrade or a restore needs it exclusively.

const LOCK = "in-use";
export const sharedLockIn = (folder: string): string => join(folder, `${LOCK}.lock`);
const RETRY_MS = 25;

/** Long enough for a short command to end. */
const WAIT_MS = 2_000;

/** Waits while the folder is being upgraded or restored. */
export async function lockFolderShared(folder: string): Promise<Release> {
  for (;;) {
    const file = new Sqlite(sharedLockIn(folder), { timeout: 0 });
    try {
      file.exec("begin; select count(*) from sqlite_schema");
      return () => file.close();
    } catch (error) {
      file.close();
      if (!isBusy(error)) throw error;
    }
    await sleep(RETRY_MS);
  }
}

/** Returns undefined while a portal, a crawl or a command has the database open. */
export async function lockFolderExclusive(folder: string): Promise<Release | undefined> {
  for (const deadline = Date.now() + WAIT_MS; Date.now() < deadline; await sleep(RETRY_MS)) {
    const release = tryLock(folder, LOCK);
    if (release) return release;
  }
  return undefined;
}
