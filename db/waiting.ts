// SQLite has no queue for its write lock. A writer that must not wait long shows a sign, which those in batches heed.
import Sqlite from "better-sqlite3";
import type { Database } from "./connection.ts";

/** The sign is the reserved lock of a file, which leaves its shared locks alone and dies with its process. */
export class WaitingSign {
  private readonly file: Sqlite.Database;

  constructor(lockFile: string) {
    this.file = new Sqlite(lockFile, { timeout: 0 });
    this.file.pragma("journal_mode = MEMORY");
  }

  /** False if another connection is showing it. */
  raise(): boolean {
    try {
      if (!this.file.inTransaction) this.file.exec("begin immediate");
      return true;
    } catch {
      return false;
    }
  }

  lower(): void {
    if (this.file.inTransaction) this.file.exec("rollback");
  }

  isRaised(): boolean {
    if (this.file.inTransaction || !this.raise()) return true;
    this.lower();
    return false;
  }

  close(): void {
    this.file.close();
  }
}

export const waitingSigns = new WeakMap<Database, WaitingSign>();
