import { readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import type { Database } from "./connection.ts";
import { packageFile } from "./package-file.ts";

export const MIGRATIONS = packageFile("db/migrations");

/** Whether migrations are due. Throws, having written nothing, for a file that this release must leave alone. */
export function needsMigration(db: Database, migrationsFolder = MIGRATIONS): boolean {
  const known = knownMigrations(migrationsFolder);
  const applied = appliedMigrations(db);
  if (applied[0] !== known[0]) throw new Error("Its database is empty, or belongs to another program.");
  if (applied.some((when, index) => when !== known[index])) {
    throw new Error(
      "Its database is from a newer release of Helios, and was left as it is. Upgrade Helios, or restore the backup that was made before that upgrade.",
    );
  }
  return applied.length < known.length;
}

/** Unlike `needsMigration`, it has no objection to a newer release's. */
export const isEarlier = (db: Database): boolean =>
  appliedMigrations(db).length < knownMigrations(MIGRATIONS).length;

function knownMigrations(folder: string): number[] {
  const journal = JSON.parse(readFileSync(join(folder, "meta", "_journal.json"), "utf8"));
  return journal.entries.map(({ when }: { when: number }) => when);
}

function appliedMigrations({ $client: connection }: Database): number[] {
  try {
    const hasList = connection
      .prepare("select 1 from sqlite_schema where name = '__drizzle_migrations'")
      .get();
    const list = "select created_at from __drizzle_migrations order by created_at";
    return hasList ? connection.prepare<[], number>(list).pluck().all() : [];
  } catch (cause) {
    throw explainDamage(cause);
  }
}

/** Reads every page and every index. */
export function checkIntegrity({ $client: connection }: Database): void {
  let finding: unknown;
  try {
    finding = connection.pragma("integrity_check(1)", { simple: true });
  } catch (cause) {
    throw explainDamage(cause);
  }
  if (finding !== "ok") throw damage(String(finding).replaceAll("\n", " "));
}

const damage = (finding: string) =>
  new Error(`Its database is damaged (${finding}). Use "helios restore" with a backup from before that.`);

/** Other errors, such as a full disk, are returned as they are. */
export function explainDamage(error: unknown): unknown {
  const isDamage = error instanceof Sqlite.SqliteError && /^SQLITE_(CORRUPT|NOTADB)/.test(error.code);
  return isDamage ? damage(error.message) : error;
}
