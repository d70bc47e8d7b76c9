import Sqlite from "better-sqlite3";

export type Scratch = Sqlite.Database;

/**
 * A private database for work that is too large for memory. SQLite spills it to a file that has no name, so
 * nothing is left behind however the process ends.
 */
export function openScratch(schema: string): Scratch {
  const scratch = new Sqlite("");
  scratch.pragma("cache_size = -8000");
  scratch.exec(schema);
  // Never committed: a commit would only cost time.
  scratch.exec("begin");
  return scratch;
}

/** A failure of the catalog's own file has been explained by now, so one that is left is the scratch file's. */
export function explainedForScratch(cause: unknown): unknown {
  if (!(cause instanceof Sqlite.SqliteError && /^SQLITE_(FULL|IOERR)/.test(cause.code))) return cause;
  const folder = process.env.SQLITE_TMPDIR ?? process.env.TMPDIR ?? "/var/tmp";
  const advice = "Make room there, or set SQLITE_TMPDIR to another folder.";
  return new Error(`The temporary folder ${folder} is full, or cannot be written to. ${advice}`, { cause });
}
