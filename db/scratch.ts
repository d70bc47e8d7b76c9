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
