import { mkdirSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { migrate } from "drizzle-orm/better-sqlite3/migrator";
import { acquireLock } from "./lock.ts";
import { packageFile } from "./package-file.ts";

export type Database = ReturnType<typeof connect>;

const migrationsFolder = packageFile("db/migrations");

function connect(file: string) {
  return drizzle(new Sqlite(file), { casing: "snake_case" });
}

export async function openDatabase(folder: string): Promise<Database> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const release = await acquireLock(folder, "migration");
  try {
    const db = connect(join(folder, "helios.db"));
    db.$client.pragma("journal_mode = WAL");
    // With foreign keys on, a migration that rebuilds a table deletes the rows that cascade from it.
    db.$client.pragma("foreign_keys = OFF");
    migrate(db, { migrationsFolder });
    db.$client.pragma("foreign_keys = ON");
    db.$client.pragma("synchronous = FULL");
    db.$client.pragma("cache_size = -32000");
    db.$client.pragma("journal_size_limit = 67108864");
    return db;
  } finally {
    release();
  }
}
