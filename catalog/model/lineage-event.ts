// What Helios keeps of an OpenLineage event. Everything else in it, which may be personal data, is dropped.
import type { Column, EventSchema } from "./facts.ts";
import type { JobName, RunReport, TestResult } from "./health.ts";
import type { TableRef } from "./names.ts";

/** How one column of an input bears on an output. */
export interface EventColumnLink {
  from: TableRef;
  fromColumn: string;
  to: TableRef;
  /** Empty for a `condition`, which decides what rows there are. */
  toColumn: string;
  flow: "copied" | "computed" | "masked" | "unstated" | "condition";
}

export interface JobDetails {
  links: EventColumnLink[];
  /** Without its literals and comments. */
  sql?: string;
}

export interface LineageEvent extends JobDetails {
  at: number;
  /** Absent in a dataset event. */
  job?: JobName;
  /** Absent in a job or dataset event. */
  run?: Pick<RunReport, "runId" | "parentRunId" | "startedAt" | "outcome" | "attempt" | "failure">;
  inputs: TableRef[];
  outputs: TableRef[];
  tests: TestResult[];
}

/** Says which table a validation result is about, where its batch does not, or not in full. */
export interface TableMapping {
  namespace: string;
  project?: string;
  dataset?: string;
  /** Full names, by the name of a data asset, table or suite. */
  tables?: Record<string, string>;
  /** The full name, whatever the result says. */
  table?: string;
}

/** Readers of what is sent to the portal. The command line supplies them, so the portal imports no crawler. */
export interface ReportReaders {
  lineageEvent(json: unknown): LineageEvent;
  /** The fields of an event schema that refers to no other. */
  eventColumns(format: EventSchema["format"], text: string): Column[];
  validation(json: unknown, mapping: TableMapping): TestResult[];
}
