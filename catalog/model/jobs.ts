// What a source can say about the jobs that ran in a warehouse.

import type { Meter, Problem } from "./crawl.ts";
import type { ErrorClass } from "./failure.ts";
import type { DatasetRef, TableRef } from "./names.ts";

/** Fullest first: only a project's own log has the text, and an audit log has no destinations. */
export const LOG_KINDS = ["jobs", "organization", "audit"] as const;
export type LogKind = (typeof LOG_KINDS)[number];

/** Nothing is dropped unless the audit log was checked for so long. Cloud Logging keeps it for 30 days. */
export const AUDIT_DAYS = 28;

/** In place of a project or location: all of them, or one that the log does not name. */
export const ANY = "*";

export const isSamePlace = (a: string, b: string): boolean => a === b || a === ANY || b === ANY;

/** Epoch milliseconds; `to` is just past the end. */
export interface Span {
  from: number;
  to: number;
}

/** The parts of `whole` that none of `spans` reaches, in order. */
export function gapsIn(whole: Span, spans: readonly Span[]): Span[] {
  const gaps: Span[] = [];
  let reached = whole.from;
  for (const { from, to } of spans.toSorted((a, b) => a.from - b.from)) {
    if (from >= whole.to) break;
    if (from > reached) gaps.push({ from: reached, to: from });
    reached = Math.max(reached, to);
  }
  return reached < whole.to ? [...gaps, { from: reached, to: whole.to }] : gaps;
}

/**
 * A time for which a log is complete. For the organization's log and the audit log, the project is that of the
 * tables, whoever read them.
 */
export interface CoveredSpan extends Span {
  log: LogKind;
  project: string;
  /** In lower case. */
  location: string;
}

export type StatementKind =
  | "query"
  | "export"
  | "create-table"
  | "create-view"
  /** `CREATE … CLONE`, `COPY` or `AS REPLICA OF`. */
  | "copy"
  | "insert"
  | "update"
  | "delete"
  | "merge"
  | "truncate"
  | "load"
  /** Its target is the new name, and it reads the old one. */
  | "rename"
  | "alter"
  | "drop"
  /** Anything else that reads a table: DECLARE, SET, IF, ASSERT, CREATE MODEL, a function's body. */
  | "other";

export type JobOutcome = "done" | "cached" | "failed" | "running";

/** One job, or several on one day that differ only in their times and costs. */
export interface Job {
  log: LogKind;
  /** Where it ran. Empty for a read that needs no job. */
  project: string;
  /** In lower case. */
  location: string;
  id?: string;
  /** The script that it is a statement of. */
  parentId?: string;
  sessionId?: string;
  /** `api-read` is the Storage Read API or a listing of rows. */
  type: "query" | "load" | "copy" | "extract" | "api-read";
  /** As BigQuery spells it: `SELECT`, `MERGE`, `SCRIPT`. */
  statementType?: string;
  outcome: JobOutcome;
  /** Of a failed job, where the log tells. */
  error?: ErrorClass;
  /** A failed job's page in the warehouse's console. */
  url?: string;
  /** In lower case; empty where the log names none. */
  account: string;
  /** Like `sql`, these may hold personal data and must never be stored as they are. */
  labels: Record<string, string>;
  sql?: string;
  /** The tables that the log lists, without decorators. */
  reads: TableRef[];
  /** The materialized views that BigQuery chose to answer from, which the text need not name. */
  materializedViews?: TableRef[];
  destination?: TableRef;
  runs: number;
  firstAt: number;
  lastAt: number;
  /** Null is not zero: row-level security blanks the figures. */
  bytesBilled: number | null;
  slotMs: number | null;
  /** The reservation whose slots it ran on. It is then not charged for its bytes. */
  reservation?: string;
}

/** Stores the jobs since the last checkpoint. */
export interface Checkpoint {
  type: "checkpoint";
  /** Where those jobs are known to be all there were. */
  covered: CoveredSpan[];
  /** Spans that are vouched for only by a file, which may be truncated. */
  claimed?: CoveredSpan[];
  version?: string;
}

/** Jobs may come in any order and more than once, but all of a day's before the same checkpoint. */
export type JobLogRecord = { type: "job"; job: Job } | Checkpoint | { type: "problem"; problem: Problem };

export interface Operator {
  /** Absent for their default credentials. */
  keyFile?: string;
}

export interface JobLogContext {
  /** The `version` of this source's last checkpoint. */
  knownVersion: string | undefined;
  /** What is stored already. */
  coverage: CoveredSpan[];
  /** The source's datasets whose location is known, with that location in lower case. */
  datasets: (DatasetRef & { location: string })[];
  /** The labels, and the words in a job's id, that identify who ran it. No others are fetched. */
  readerHints: { labels: string[]; idWords: string[] };
  /** The accounts whose literals are kept. A log that costs nothing to read is read again when they change. */
  keepLiteralsFor?: string[];
  /** Also look for older days, and for those that earlier crawls could not get. */
  isSweep: boolean;
  /** Who is about to remove tables. Their credentials may read an audit log that the source's cannot. */
  operator?: Operator;
  now: number;
  meter: Meter;
  signal: AbortSignal;
}

/** The logs that a source sets out to read, whether or not it can. */
export interface ExpectedLogs {
  projects: string[];
  /**
   * Whether the organization's log is required. Null means that it is read if permitted, and required once it has been
   * read.
   */
  organization: boolean | null;
}

export interface JobLog {
  /** Undefined if it cannot tell. `before` has the projects that it expected the last time. */
  expected(before?: string[], signal?: AbortSignal): Promise<ExpectedLogs | undefined>;
  /** The time by the warehouse's own clock, where that can be asked. */
  now?(context: Pick<JobLogContext, "now" | "meter" | "signal">): Promise<number>;
  read(context: JobLogContext): AsyncIterable<JobLogRecord>;
}
