import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { migrate } from "drizzle-orm/better-sqlite3/migrator";
import { type Database, databaseIn, hasCatalog, JOURNAL_FILES, withConnection } from "./connection.ts";
import { renameDurably } from "./files.ts";
import { acquireLock, lockFolderExclusive, lockFolderShared } from "./lock.ts";
import { isEarlier, MIGRATIONS, needsMigration } from "./version.ts";

// SQL functions with which a migration replaces the lone surrogates that 0.1.0 stored. Each returns null for text
// without any.

const REPLACEMENT = "\ufffd";

/** Takes a blob, since the driver would decode a lone surrogate's three bytes as three separate errors. */
function repairedText(bytes: Buffer | null): string | null {
  if (!bytes?.includes(0xed)) return null;
  const before = bytes.toString("latin1");
  const after = before.replace(/\xed[\xa0-\xbf][\x80-\xbf]/g, Buffer.from(REPLACEMENT).toString("latin1"));
  return after === before ? null : Buffer.from(after, "latin1").toString();
}

/** `JSON.stringify` escapes a surrogate only where it stands alone. */
function repairedJson(json: string): string | null {
  const after = json.replace(/\\\\|(\\ud[89a-f][\da-f]{2})/g, (found, half) => (half ? REPLACEMENT : found));
  return after === json ? null : after;
}

function addRepairFunctions({ $client: connection }: Database): void {
  connection.function("mended", { deterministic: true }, repairedText);
  connection.function("mended_json", { deterministic: true }, repairedJson);
}

const UPGRADE_BACKUPS_KEPT = 3;

/** Of several processes that start together, one does the work and the others find it done. */
export async function upgrade(folder: string, migrationsFolder: string): Promise<void> {
  const endTurn = await acquireLock(folder, "migration");
  try {
    if (!(await isDue(folder, migrationsFolder))) return;
    const release = await lockFolderExclusive(folder);
    if (!release) {
      throw new Error(
        "Its database must be upgraded or created, but a Helios that started earlier still has it open. Stop that portal or command, and try again.",
      );
    }
    await (hasCatalog(folder) ? backUpAndMigrate : create)(folder, migrationsFolder).finally(release);
  } finally {
    endTurn();
  }
}

async function isDue(folder: string, migrationsFolder: string): Promise<boolean> {
  const release = await lockFolderShared(folder);
  try {
    if (!hasCatalog(folder)) return true;
    return await withConnection(databaseIn(folder), (db) => needsMigration(db, migrationsFolder));
  } finally {
    release();
  }
}

/** The file appears only when complete, so an empty one always means damage and is never taken for a new catalog. */
async function create(folder: string, migrationsFolder: string): Promise<void> {
  const draft = join(folder, "new.part");
  writeFileSync(draft, "", { mode: 0o600 });
  await withConnection(draft, (db) => {
    db.$client.pragma("journal_mode = MEMORY");
    runMigrations(db, migrationsFolder);
    db.$client.pragma("journal_mode = WAL");
  });
  for (const name of JOURNAL_FILES) rmSync(join(folder, name), { force: true });
  renameDurably(draft, databaseIn(folder));
}

async function backUpAndMigrate(folder: string, migrationsFolder: string): Promise<void> {
  const { backupsIn, newBackupIn, pruneBackups } = await import("./backup/names.ts");
  const { writeBackup } = await import("./backup/write.ts");
  const backup = newBackupIn(backupsIn(folder), "before-upgrade");
  await writeBackup(folder, backup).catch((cause) => {
    throw new Error(`It was not upgraded, because it could not be backed up first. ${cause.message}`, {
      cause,
    });
  });
  await withConnection(databaseIn(folder), (db) => runMigrations(db, migrationsFolder)).catch((error) => {
    // All migrations share one transaction. A supervisor that tries again and again must not fill the disk.
    rmSync(backup);
    throw new Error(
      `Upgrading its database failed (${(error.cause ?? error).message}). Nothing was changed, so the earlier release can still open it.`,
      { cause: error },
    );
  });
  pruneBackups(backupsIn(folder), "before-upgrade", UPGRADE_BACKUPS_KEPT);
}

/** Reads a folder's database in this release's shape, and leaves it as it is. An earlier one is copied to `copy`. */
export function readUpgraded<T>(folder: string, copy: string, read: (db: Database) => T): Promise<T> {
  return withConnection(databaseIn(folder), async (db) => {
    if (!isEarlier(db)) return read(db);
    await db.$client.backup(copy);
    return withConnection(copy, (upgraded) => {
      runMigrations(upgraded, MIGRATIONS);
      return read(upgraded);
    });
  });
}

function runMigrations(db: Database, migrationsFolder: string): void {
  db.$client.pragma("synchronous = FULL");
  // With foreign keys on, a migration that rebuilds a table deletes the rows that cascade from it.
  db.$client.pragma("foreign_keys = OFF");
  addRepairFunctions(db);
  migrate(db, { migrationsFolder });
}
