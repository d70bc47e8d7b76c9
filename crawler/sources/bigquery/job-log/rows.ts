// Reads rows of INFORMATION_SCHEMA.JOBS, from an export or from Helios's own grouping queries.

import { classifyError, type ErrorClass } from "#catalog/model/failure.ts";
import { ANY, type Job, type JobOutcome } from "#catalog/model/jobs.ts";
import { BIGQUERY, type TableRef } from "#catalog/model/names.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { parseTime } from "#catalog/util/time.ts";
import { count, isObject, type JsonObject, object, objects, text } from "../../shared/json.ts";

const TYPES: Record<string, Job["type"]> = {
  LOAD: "load",
  COPY: "copy",
  EXTRACT: "extract",
  "API-READ": "api-read",
};

export const timeOf = (value: unknown) => (typeof value === "string" ? parseTime(value) : undefined);

/** `US`, `us` and `region-us` are one location. */
export const locationOf = (value: unknown): string | undefined =>
  text(value)
    ?.toLowerCase()
    .replace(/^region-/, "");

/** Loads and extracts name this pool as their reservation, but it is free. */
const SHARED_POOL = "default-pipeline";

/** https://cloud.google.com/bigquery/docs/error-messages. An export gives a class the first of its reasons. */
const REASONS: Partial<Record<ErrorClass, string[]>> = {
  "access-denied": ["accessDenied", "billingNotEnabled", "blocked", "invalidUser"],
  "not-found": ["notFound"],
  "already-exists": ["duplicate"],
  "invalid-data": ["invalid"],
  "invalid-query": ["invalidQuery"],
  quota: ["quotaExceeded", "rateLimitExceeded", "jobRateLimitExceeded", "bytesBilledLimitExceeded"],
  resources: ["resourcesExceeded", "responseTooLarge", "billingTierLimitExceeded"],
  timeout: ["timeout"],
  unavailable: ["backendError", "internalError", "jobBackendError", "jobInternalError", "tableUnavailable"],
  cancelled: ["stopped"],
};

/** The live log is asked for the reason alone, so the message counts only where that tells nothing. */
function failureOf(row: JsonObject, { project, location }: Pick<Job, "project" | "location">) {
  const { reason, message } = object(row.error_result);
  const byReason = (Object.keys(REASONS) as ErrorClass[]).find((it) => REASONS[it]?.includes(String(reason)));
  // The console spells the multi-regions in capitals.
  const job = `bq:${location.includes("-") ? location : location.toUpperCase()}:${row.job_id}`;
  const query = new URLSearchParams({ project, j: job, page: "queryresults" });
  return {
    error: byReason ?? classifyError(text(message)) ?? undefined,
    url:
      text(row.job_id) && location !== ANY ? `https://console.cloud.google.com/bigquery?${query}` : undefined,
  };
}

const damaged = (message: string) => new HeliosError("invalid", message);

/**
 * Throws a `HeliosError` for a damaged row that may have been a read, since skipping it could make a table look unused.
 */
export function jobOf(row: JsonObject, place: Pick<Job, "log" | "project" | "location">): Job {
  const lastAt = timeOf(row.creation_time);
  if (lastAt === undefined) throw damaged("The job has no creation_time such as 2026-01-31T09:30:00Z.");
  const isAbsent = row.query === undefined || row.query === null;
  if (!isAbsent && typeof row.query !== "string") throw damaged("The job's query is not text.");
  const outcome = outcomeOf(row);
  return {
    log: place.log,
    project: place.project,
    location: place.location,
    id: text(row.job_id),
    parentId: text(row.parent_job_id),
    sessionId: text(row.session_id ?? object(row.session_info).session_id),
    // Background work has no type, and reads like a query.
    type: TYPES[text(row.job_type)?.toUpperCase() ?? ""] ?? "query",
    statementType: text(row.statement_type),
    outcome,
    ...(outcome === "failed" && failureOf(row, place)),
    account: text(row.user_email)?.toLowerCase() ?? "",
    labels: labelsOf(row.labels),
    sql: text(row.query),
    reads: ["referenced_tables", "source_tables"].flatMap((column) => tablesIn(row[column], column)),
    materializedViews: chosenViewsIn(row),
    destination: tableOf(row.destination_table),
    runs: count(row.job_count) ?? 1,
    firstAt: timeOf(row.first_creation_time) ?? lastAt,
    lastAt,
    bytesBilled: count(row.total_bytes_billed) ?? null,
    slotMs: count(row.total_slot_ms) ?? null,
    // The log gives a script no reservation, so one whose statements it lacks counts as on demand.
    reservation: row.reservation_id === SHARED_POOL ? undefined : text(row.reservation_id),
  };
}

/** The row from which `jobOf` reads this job again. */
export function rowOf(job: Job): JsonObject {
  const idOf = ({ project, dataset, table }: TableRef) => ({
    project_id: project,
    dataset_id: dataset,
    table_id: table,
  });
  return {
    log: job.log,
    project_id: job.project,
    location: job.location,
    job_id: job.id,
    parent_job_id: job.parentId,
    session_info: job.sessionId && { session_id: job.sessionId },
    job_type: job.type.toUpperCase(),
    statement_type: job.statementType,
    state: job.outcome === "running" ? "RUNNING" : "DONE",
    cache_hit: job.outcome === "cached",
    error_result:
      job.outcome === "failed" ? { reason: (job.error && REASONS[job.error]?.[0]) ?? "failed" } : undefined,
    user_email: job.account,
    labels: Object.entries(job.labels).map(([key, value]) => ({ key, value })),
    query: job.sql,
    [job.type === "copy" || job.type === "extract" ? "source_tables" : "referenced_tables"]:
      job.reads.map(idOf),
    materialized_view_statistics: job.materializedViews && {
      materialized_view: job.materializedViews.map((view) => ({ table_reference: idOf(view), chosen: true })),
    },
    destination_table: job.destination && idOf(job.destination),
    job_count: job.runs,
    first_creation_time: new Date(job.firstAt).toISOString(),
    creation_time: new Date(job.lastAt).toISOString(),
    total_bytes_billed: job.bytesBilled,
    total_slot_ms: job.slotMs,
    reservation_id: job.reservation,
  };
}

const isTrue = (value: unknown) => value === true || value === "true";

function outcomeOf(row: JsonObject): JobOutcome {
  // Some tools write a null record as a record of nulls.
  const { reason, message } = object(row.error_result);
  if (text(reason) ?? text(message)) return "failed";
  if (row.state === "RUNNING" || row.state === "PENDING") return "running";
  return isTrue(row.cache_hit) ? "cached" : "done";
}

function labelsOf(value: unknown): Record<string, string> {
  const labels: Record<string, string> = Object.create(null);
  for (const label of Array.isArray(value) ? value : []) {
    const key = text(object(label).key);
    if (key) labels[key] = text(label.value) ?? "";
  }
  return labels;
}

/** A partition (`$20260131`) or a point in time (`@1769851800000`) is no part of the name. */
const DECORATOR = /[$@].*$/s;

function tableOf(value: unknown): TableRef | undefined {
  if (!isObject(value)) return undefined;
  const project = text(value.project_id ?? value.projectId);
  const dataset = text(value.dataset_id ?? value.datasetId);
  const table = text(value.table_id ?? value.tableId)?.replace(DECORATOR, "");
  return project && dataset && table ? { namespace: BIGQUERY, project, dataset, table } : undefined;
}

function chosenViewsIn(row: JsonObject): TableRef[] | undefined {
  const chosen = objects(object(row.materialized_view_statistics).materialized_view)
    .filter((view) => isTrue(view.chosen))
    .map((view) => view.table_reference);
  return chosen.length > 0 ? tablesIn(chosen, "choice of materialized views") : undefined;
}

function tablesIn(listed: unknown, column: string): TableRef[] {
  const value = listed ?? [];
  const tables = Array.isArray(value) ? value.map(tableOf) : [undefined];
  if (!tables.every((table) => table !== undefined)) {
    throw damaged(`The job's ${column} is not a list of {project_id, dataset_id, table_id}.`);
  }
  return tables.filter(({ dataset, table }) => !isMetadata(dataset) && !isMetadata(table));
}

const isMetadata = (name: string) => name.includes("INFORMATION_SCHEMA") || name === "__TABLES__";
