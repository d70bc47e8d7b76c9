// What the two ways to the data-access audit log have in common.
import type { Span } from "#catalog/model/jobs.ts";
import type { JsonObject } from "../../shared/json.ts";

export const LOG_ID = "cloudaudit.googleapis.com/data_access";

/**
 * These are not use: they repeat a read session, fetch what a job has just written, or are BigQuery's own maintenance.
 */
export const IGNORED_REASONS = [
  "READ_ROWS",
  "SPLIT_READ_STREAM",
  "GET_WRITE_STREAM",
  "GET_QUERY_RESULTS_REQUEST",
  "MATERIALIZED_VIEW_REFRESH",
];

/** Unlike a query, these cannot pass through a view. */
export const DIRECT_REASONS = ["CREATE_READ_SESSION", "TABLEDATA_LIST_REQUEST"];

/** The tables that hold queries' results. */
export const RESULT_TABLES = "/datasets/_[^/]*/tables/anon";

/** In the names of the jobs with which cleanup takes snapshots. */
export const OWN_JOBS = "/jobs/helios_cleanup_";

/** A place where the audit log of some projects' tables is kept. */
export interface AuditEntries {
  projects: string[];
  /** What to do if it is refused, or lacks reads that it should have. */
  advice: { denied: string; incomplete: string };
  /**
   * Rows of `{table_project, resource_name, project_id, user_email, reason, job_count, first_creation_time,
   * creation_time}`, one for each day and reader. Jobs of the projects `alreadyRead` are left out.
   */
  reads(span: Span, alreadyRead: string[]): AsyncIterable<JsonObject>;
  /** Those of the jobs, given as `projects/P/jobs/J`, whose reads it holds. */
  jobsAmong(span: Span, jobNames: string[]): AsyncIterable<string>;
}
