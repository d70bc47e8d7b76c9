// What tools report about tests, runs and freshness. Tables are named physically, and need not be known yet.

import type { Failure } from "./failure.ts";
import type { TableRef } from "./names.ts";
import type { ReportingTool } from "./tools/registry.ts";

/** From best to worst. `errored` means that the test could not run. */
export const TEST_OUTCOMES = ["skipped", "passed", "warned", "errored", "failed"] as const;
export type TestOutcome = (typeof TEST_OUTCOMES)[number];

export const isFault = (outcome: TestOutcome): boolean => outcome !== "passed" && outcome !== "skipped";

/** It has no place for a message, as those quote rows. */
export interface TestResult {
  type: "test-result";
  tool: ReportingTool;
  table: TableRef;
  /** The same on every run of this test on this table. */
  key: string;
  name: string;
  column?: string;
  at: number;
  outcome: TestOutcome;
  failingRows?: number;
  failure?: Failure;
}

/** `skipped` means that it was due, but never started, as when a step before it failed. */
export type RunOutcome = "running" | "succeeded" | "skipped" | "aborted" | "failed";

export interface JobName {
  /** The project, code location or scheduler that holds the job. */
  namespace: string;
  name: string;
}

/** All or part of what is known of a run. Reports with one `runId` add up. */
export interface RunReport {
  type: "run";
  tool: ReportingTool;
  /** Unique within the source. Where one invocation runs many jobs, add the job's name. */
  runId: string;
  job: JobName;
  /** The run that this one is a step of. */
  parentRunId?: string;
  startedAt?: number;
  /** When `outcome` was true: for a finished run, its end. */
  at: number;
  outcome: RunOutcome;
  /** Counted from 1. */
  attempt?: number;
  /** For a run that failed or was skipped. */
  failure?: Failure;
  inputs: TableRef[];
  /** For a failed run, what it should have written. */
  outputs: TableRef[];
}

/** A tool's own check of how recent a table's rows are. */
export interface FreshnessResult {
  type: "freshness-result";
  table: TableRef;
  at: number;
  /** The newest row's time, where the check could read it. */
  loadedAt?: number;
  outcome: TestOutcome;
  failure?: Failure;
}

/** How old a table's data may grow, in milliseconds. */
export interface FreshnessLimit {
  table: TableRef;
  warnAfter?: number;
  errorAfter?: number;
}

/** Reports may repeat and come in any order. */
export type HealthRecord = TestResult | RunReport | FreshnessResult;
