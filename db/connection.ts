import { existsSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { drizzle } from "drizzle-orm/better-sqlite3";
import type { Release } from "./lock.ts";
import { statementCache } from "./statements.ts";

export const DATABASE_FILE = "helios.db";

/** SQLite keeps these beside the database. Beside any other database they would corrupt it. */
export const JOURNAL_FILES = ["-wal", "-shm", "-journal"].map((suffix) => DATABASE_FILE + suffix);

export const databaseIn = (folder: string): string => join(folder, DATABASE_FILE);
export const hasCatalog = (folder: string): boolean => existsSync(databaseIn(folder));

class Connection extends Sqlite {
  onClose?: Release;

  /** SQLite compiles a statement again on every run if its limit is a bare parameter. */
  override prepare = ((text: string) =>
    super.prepare(text.replace(/\blimit (\?|[:@]\w+)/g, "limit 0 + $1"))) as Sqlite.Database["prepare"];

  override close(): this {
    super.close();
    this.onClose?.();
    return this;
  }
}

/** The file as it is, with no check. Everything but upgrades and backups uses `openDatabase`. */
export function connect(file: string, onClose?: Release) {
  const connection: Sqlite.Database = Object.assign(new Connection(file, { fileMustExist: true }), {
    onClose,
  });
  const $prepare = statementCache(connection);
  const forDrizzle: Sqlite.Database = Object.create(connection, { prepare: { value: $prepare } });
  return Object.assign(drizzle(forDrizzle, { casing: "snake_case" }), { $client: connection, $prepare });
}

export type Database = ReturnType<typeof connect>;

export async function withConnection<T>(file: string, work: (db: Database) => T | Promise<T>): Promise<T> {
  const db = connect(file);
  try {
    return await work(db);
  } finally {
    db.$client.close();
  }
}
