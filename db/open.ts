import { mkdirSync } from "node:fs";
import { connect, type Database, databaseIn, hasCatalog } from "./connection.ts";
import { lockFolderShared, sharedLockIn } from "./lock.ts";
import { MIGRATIONS, needsMigration } from "./version.ts";
import { WaitingSign, waitingSigns } from "./waiting.ts";
import { explained } from "./write.ts";

export type { Database };

/** In pages of 4 KiB. A process that lasts takes less; see `fitCache`. */
const CACHE_PAGES = 8_000;

/** Creates the database, or backs it up and migrates it, where that is needed. */
export async function openDatabase(folder: string, migrationsFolder = MIGRATIONS): Promise<Database> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  try {
    for (;;) {
      const db = await openIfCurrent(folder, migrationsFolder);
      if (db) return db;
      const { upgrade } = await import("./upgrade.ts");
      await upgrade(folder, migrationsFolder);
    }
  } catch (error) {
    throw explained(error, `could not open ${folder}`);
  }
}

async function openIfCurrent(folder: string, migrationsFolder: string): Promise<Database | undefined> {
  const unlock = await lockFolderShared(folder);
  const sign = new WaitingSign(sharedLockIn(folder));
  const release = () => {
    sign.close();
    unlock();
  };
  let db: Database | undefined;
  let ready: Database | undefined;
  try {
    if (hasCatalog(folder)) db = connect(databaseIn(folder), release);
    if (db && !needsMigration(db, migrationsFolder)) ready = tune(db);
    if (ready) waitingSigns.set(ready, sign);
    return ready;
  } finally {
    if (!ready) {
      db?.$client.close();
      release();
    }
  }
}

function tune(db: Database): Database {
  db.$client.pragma("journal_mode = WAL");
  db.$client.pragma("foreign_keys = ON");
  db.$client.pragma("synchronous = FULL");
  db.$client.pragma(`cache_size = ${CACHE_PAGES}`);
  db.$client.pragma("journal_size_limit = 67108864");
  return db;
}
