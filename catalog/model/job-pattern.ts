// What is kept of a job. Nothing here holds a literal or a comment.
import { HISTORY_DAYS } from "../util/time.ts";
import type { JobOutcome, StatementKind } from "./jobs.ts";
import type { TableRef } from "./names.ts";

export const READER_KINDS = ["person", "dashboard", "pipeline", "test", "refresh", "helios"] as const;
export type ReaderKind = (typeof READER_KINDS)[number];

export const TRIGGERS = ["schedule", "person", "unknown"] as const;

/** Data tests, materialized-view refreshes and Helios's own queries do not show that anyone needs a table. */
export const KINDS_OF_USE: readonly ReaderKind[] = ["person", "dashboard", "pipeline"];

export interface Reader {
  account: string;
  kind: ReaderKind;
  /** Such as `dbt` or `Looker`; empty if none was recognised. */
  tool: string;
  /** The tool's own id for the dbt node, DAG, report or workbook; empty if it gives none. */
  origin: string;
  trigger: (typeof TRIGGERS)[number];
}

/** Most direct first. A `guess` is one of several tables that a name without a dataset could mean. */
export const READ_ROUTES = ["direct", "wildcard", "view", "guess"] as const;
export type ReadRoute = (typeof READ_ROUTES)[number];

export interface ColumnsRead {
  /** Dotted paths. A struct stands for all its fields. */
  used: string[];
  filtered: string[];
  /** False where other columns may have been used too. */
  complete: boolean;
}

export interface Read {
  table: TableRef;
  route: ReadRoute;
  /** The log lists the read, but no usable SQL explains it, so it may have come through any view over the table. */
  unexplained: boolean;
  columns: ColumnsRead;
}

export interface Join {
  left: TableRef;
  right: TableRef;
  keys: [left: string, right: string][];
}

export type PatternKind = StatementKind | "extract" | "api-read";

/** These statements name a target but write no rows to it. */
export const KINDS_THAT_WRITE_NOTHING: readonly PatternKind[] = ["alter", "drop"];

/** What a statement did to which tables. */
export interface Pattern {
  kind: PatternKind;
  outcome: JobOutcome;
  /** Absent where the text could not be cleaned. */
  query?: { shape: string; sql: string };
  reads: Read[];
  joins: Join[];
  /** The permanent table that it built, or tried to. */
  target?: TableRef;
  /** It may have read tables that `reads` lacks. */
  incomplete: boolean;
  /** The temporary tables that its reads came through, by their bare names in lower case. */
  through?: string[];
  /** The temporary tables that it read, but that were filled by a job in another script or another crawl. */
  strays?: string[];
}

export const USAGE_PERIODS = [
  { days: 30, label: "30 days" },
  { days: 90, label: "90 days" },
  { days: 365, label: "1 year" },
  { days: HISTORY_DAYS, label: "25 months" },
];
