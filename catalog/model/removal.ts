import { hash } from "node:crypto";
import type { TableFacts } from "./facts.ts";
import { type DatasetRef, fullName, type Ref, type TableRef } from "./names.ts";

/** Everything needed to restore a table, in the source's own format. */
export type TableDefinition = Record<string, unknown>;

export interface Snapshot {
  ref: TableRef;
  location: string;
  expiresAt: number;
}

/** Drops and restores tables with an operator's credentials. Every call is safe to repeat after a crash. */
export interface Remover {
  /** Undefined if there is no such table. */
  inspect(ref: TableRef): Promise<{ facts: TableFacts; definition: TableDefinition } | undefined>;
  /**
   * Completes the definition that `inspect` gave, and returns it only once a trial has shown that the table comes
   * back whole from it and the snapshot. `authorizers` are the datasets that may authorize it as a view.
   */
  backUp(
    ref: TableRef,
    inspected: TableDefinition,
    snapshot: Snapshot | undefined,
    authorizers: DatasetRef[],
  ): Promise<TableDefinition>;
  /** Refuses a table that has changed since `definition` was read. */
  drop(ref: TableRef, definition: TableDefinition): Promise<void>;
  /** Creates the table, or finishes one that it began. Returns how it then differs from what was dropped. */
  restore(
    ref: TableRef,
    definition: TableDefinition | undefined,
    snapshot: TableRef | undefined,
  ): Promise<string[]>;
  close(): void;
}

/** One physical table in a drop script. */
export interface PlannedDrop {
  asset: string;
  /** The assets that must go before it. */
  dependants: string[];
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
const TRIAL_PREFIX = "helios_trial_";

/** Crawls leave these out: they would show restricted tables under new names, and offer backups for removal. */
export const isBackup = ({ dataset, table = "" }: Ref): boolean =>
  dataset.startsWith(ARCHIVE_PREFIX) || table.startsWith(TRIAL_PREFIX);

const markOf = (text: string) => hash("sha256", text).slice(0, 12);

/**
 * The name under which a restore is rehearsed before the drop. It is fixed, so that a retry finds what a crash left.
 */
export const trialRefFor = (ref: TableRef): TableRef => ({ ...ref, table: TRIAL_PREFIX + markOf(ref.table) });

/** One for each project and location, as a snapshot cannot leave its region. */
export const archiveOf = ({ namespace, project }: DatasetRef, location: string): DatasetRef => ({
  namespace,
  project,
  dataset: ARCHIVE_PREFIX + location.toLowerCase().replace(/\W/g, "_"),
});

/** The name depends on the table's last change, so a repeated attempt finds its own and never an older one. */
export function snapshotRefFor(ref: TableRef, location: string, modifiedAt: number | undefined): TableRef {
  const readable = `${ref.dataset}__${ref.table}`.replace(/\W/g, "_").slice(0, 200);
  return { ...archiveOf(ref, location), table: `${readable}__${markOf(`${fullName(ref)} ${modifiedAt}`)}` };
}

/** Views and external tables are whole in their definition: dropping them deletes no rows. */
export const holdsRows = (kind: string): boolean => kind === "table" || kind === "snapshot";
