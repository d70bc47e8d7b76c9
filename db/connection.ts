import { existsSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { LRUCache } from "lru-cache";
import type { Release } from "./lock.ts";

export const DATABASE_FILE = "helios.db";

/** SQLite keeps these beside the database. Beside any other database they would corrupt it. */
export const JOURNAL_FILES = ["-wal", "-shm", "-journal"].map((suffix) => DATABASE_FILE + suffix);

export const databaseIn = (folder: string): string => join(folder, DATABASE_FILE);
export const hasCatalog = (folder: string): boolean => existsSync(databaseIn(folder));

const STATEMENTS_KEPT = 800;

class Connection extends Sqlite {
  onClose?: Release;
  private readonly statements = new LRUCache<string, Sqlite.Statement>({ max: STATEMENTS_KEPT });

  /** Compiles a text once. Use one text in one way: `raw` and `pluck` stay with its statement. */
  override prepare = ((text: string) => {
    const known = this.statements.get(text);
    // One that is being iterated cannot run again meanwhile.
    if (known && !known.busy) return known;
    const statement = super.prepare(text);
    this.statements.set(text, statement);
    return statement;
  }) as Sqlite.Database["prepare"];

  override close(): this {
    super.close();
    this.onClose?.();
    return this;
  }
}

/**
 * The file as it is, with no check. Everything but upgrades and backups uses `openDatabase`.
 * SQL runs in two ways: built with drizzle, or as plain text through `$prepare`.
 */
export function connect(file: string, onClose?: Release) {
  const client: Sqlite.Database = Object.assign(new Connection(file, { fileMustExist: true }), { onClose });
  return Object.assign(drizzle(client, { casing: "snake_case" }), { $prepare: client.prepare });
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
