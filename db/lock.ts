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
