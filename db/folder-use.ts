// Whoever has the database open shares a lock. An upgrade or a restore needs that lock alone.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { type Release, tryLock } from "./lock.ts";
import { isBusy } from "./write.ts";

const LOCK = "in-use";
const RETRY_MS = 25;

/** Long enough for a short command to end. */
const WAIT_MS = 2_000;

/** Waits while the folder is being upgraded or restored. */
export async function lockFolderShared(folder: string): Promise<Release> {
  for (;;) {
    const file = new Sqlite(join(folder, `${LOCK}.lock`), { timeout: 0 });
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

/** Gives nothing while a portal, a crawl or a command has the database open. */
export async function lockFolderExclusive(folder: string): Promise<Release | undefined> {
  for (const deadline = Date.now() + WAIT_MS; Date.now() < deadline; await sleep(RETRY_MS)) {
    const release = tryLock(folder, LOCK);
    if (release) return release;
  }
  return undefined;
}
