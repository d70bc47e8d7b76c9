import { hash } from "node:crypto";
import type { TableFacts } from "./facts.ts";
import { fullName, type TableRef } from "./names.ts";

/** Everything needed to put a table back, in the source's own form. */
export type Definition = Record<string, unknown>;

export interface Snapshot {
  ref: TableRef;
  location: string;
  expiresAt: number;
}

/** Drops and restores tables with an operator's credentials. Every call is safe to repeat after a crash. */
export interface Remover {
  /** Undefined if there is no such table. */
  inspect(ref: TableRef): Promise<{ facts: TableFacts; definition: Definition } | undefined>;
  /** Returns only once the snapshot is confirmed to hold what `definition` describes. */
  backUp(ref: TableRef, definition: Definition, snapshot: Snapshot): Promise<void>;
  /** Refuses a table that has changed since `definition` was read. */
  drop(ref: TableRef, definition: Definition): Promise<void>;
  /** Creates the table if it is absent, and then puts its settings and grants back. */
  restore(ref: TableRef, definition: Definition | undefined, snapshot: TableRef | undefined): Promise<void>;
  close(): void;
}

/** One physical table in a drop script. */
export interface PlannedDrop {
  asset: string;
  ref: TableRef;
  facts: TableFacts;
  location: string;
  /** Absent for a view. */
  snapshot: TableRef | undefined;
  expiresAt: number;
  /** The job logs on which its verdict rests, and how far they were read. */
  observed: { projects: string[]; hasOrganizationLog: boolean; until: number };
}

const ARCHIVE_PREFIX = "helios_archive_";

/** Crawls leave these out: they would show restricted tables under new names, and offer backups for removal. */
export const isArchiveDataset = (dataset: string): boolean => dataset.startsWith(ARCHIVE_PREFIX);

/**
 * One archive for each project and location, as a snapshot cannot leave its region. The name depends on the
 * table's last change, so a repeated attempt finds its own snapshot and never mistakes an older one for it.
 */
export function snapshotRefFor(ref: TableRef, location: string, modifiedAt: number | undefined): TableRef {
  const mark = hash("sha256", `${fullName(ref)} ${modifiedAt}`).slice(0, 12);
  const readable = `${ref.dataset}__${ref.table}`.replace(/\W/g, "_").slice(0, 200);
  return {
    ...ref,
    dataset: ARCHIVE_PREFIX + location.toLowerCase().replace(/\W/g, "_"),
    table: `${readable}__${mark}`,
  };
}

/** Views and external tables are whole in their definition: dropping them deletes no rows. */
export const holdsRows = (kind: string): boolean => kind === "table" || kind === "snapshot";
