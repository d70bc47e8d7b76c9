import type { TableRow, TableSchema } from "@google-cloud/bigquery";
import { quoteName, quoteString } from "#catalog/model/quoting.ts";
import { MINUTE } from "#catalog/util/time.ts";
import { count, isObject, type JsonObject, object, objects, text } from "../../shared/json.ts";
import { MIN_BYTES_BILLED } from "../settings.ts";
import type { ApiRequest, BigQueryApi } from "./api.ts";
import { asFailure, BigQueryFailure, failureOfJob } from "./errors.ts";
import { pagesOf } from "./paging.ts";

/** On every query, so that Helios's own are told apart in the job log and on the bill. */
const QUERY_LABELS = { helios: "crawler" };

const QUERY_DEADLINE_MS = 10 * MINUTE;
const LONGEST_POLL_MS = 10_000;
const ROWS_PER_PAGE = 20_000;
const RESUBMIT_REASONS = new Set(["jobBackendError", "jobInternalError", "jobRateLimitExceeded"]);

export interface QueryRequest {
  sql: string;
  /** Where the job runs and is paid for. */
  billingProject: string;
  location?: string;
}

/** The name of one of a project's INFORMATION_SCHEMA views. The query must run in the same location. */
export function regionView(project: string, location: string, view: string): string {
  return `${quoteName(project)}.${quoteName(`region-${location.toLowerCase()}`)}.INFORMATION_SCHEMA.${view}`;
}

export const timestamp = (time: number) => `TIMESTAMP ${quoteString(new Date(time).toISOString())}`;

/** Runs a read-only query under the byte cap, and yields all its rows, a page at a time, or throws. */
export async function* queryRows(api: BigQueryApi, query: QueryRequest): AsyncGenerator<JsonObject> {
  const first = await runToCompletion(api, query);
  const bytesBilled = await bytesBilledFor(api, first);
  api.meter.bytesBilled += bytesBilled;

  let rowCount = objects(first.rows).length;
  yield* await rowsOn(first, first.schema);
  const firstToken = text(first.pageToken);
  if (firstToken) {
    for await (const page of pagesOf(api, resultsCall(api, first), { tokenKey: "pageToken", firstToken })) {
      rowCount += objects(page.rows).length;
      yield* await rowsOn(page, first.schema);
    }
  }
  const total = count(first.totalRows) ?? rowCount;
  if (rowCount !== total) throw new BigQueryFailure("other", `A query gave ${rowCount} of its ${total} rows`);
}

/** A dry run: the most that a query would bill, which is what the cap tests. It is free, and checks the SQL and the roles. */
export async function estimateBytes(
  api: BigQueryApi,
  { sql, billingProject, location }: QueryRequest,
): Promise<number> {
  const answer = await api.call({
    method: "jobs.query",
    verb: "POST",
    path: [billingProject, "queries"],
    body: { query: sql, location, useLegacySql: false, dryRun: true },
  });
  return Math.max(MIN_BYTES_BILLED, count(answer.totalBytesProcessed) ?? 0);
}

async function runToCompletion(api: BigQueryApi, query: QueryRequest): Promise<JsonObject> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await awaitJob(api, await submit(api, query));
    } catch (error) {
      const { reason = "" } = asFailure(error).answer;
      if (!RESUBMIT_REASONS.has(reason) || attempt === api.settings.retries) throw error;
      await api.backOff(attempt);
    }
  }
}

function submit(api: BigQueryApi, { sql, billingProject, location }: QueryRequest): Promise<JsonObject> {
  return api.call({
    method: "jobs.query",
    verb: "POST",
    path: [billingProject, "queries"],
    body: {
      query: sql,
      location,
      useLegacySql: false,
      labels: QUERY_LABELS,
      maximumBytesBilled: String(api.settings.maxBytesBilled),
      jobTimeoutMs: String(QUERY_DEADLINE_MS),
      timeoutMs: pollMs(api),
      maxResults: ROWS_PER_PAGE,
      formatOptions: { useInt64Timestamp: true },
    },
    accepts: isResult,
  });
}

async function awaitJob(api: BigQueryApi, submitted: JsonObject): Promise<JsonObject> {
  const deadline = performance.now() + QUERY_DEADLINE_MS;
  let result = submitted;
  while (!result.jobComplete) {
    if (performance.now() > deadline) {
      throw new BigQueryFailure(
        "timeout",
        `A query did not finish within ${QUERY_DEADLINE_MS / MINUTE} minutes`,
      );
    }
    result = await api.call(resultsCall(api, submitted));
  }
  // Beside a schema, `errors` holds only warnings.
  const [error] = objects(result.errors);
  if (error && !result.schema) throw failureOfJob(error);
  return { jobReference: submitted.jobReference, ...result };
}

function resultsCall(api: BigQueryApi, result: JsonObject): ApiRequest {
  const { project, id, location } = jobOf(result);
  return {
    method: "jobs.getQueryResults",
    path: [project, "queries", id],
    query: {
      location,
      timeoutMs: pollMs(api),
      maxResults: ROWS_PER_PAGE,
      "formatOptions.useInt64Timestamp": true,
    },
    accepts: isResult,
  };
}

/** Only a query that finishes within its first call says what it cost. */
async function bytesBilledFor(api: BigQueryApi, result: JsonObject): Promise<number> {
  const stated = count(result.totalBytesBilled);
  if (stated !== undefined || !isObject(result.jobReference)) return stated ?? 0;
  const { project, id, location } = jobOf(result);
  const job = await api.call({ method: "jobs.get", path: [project, "jobs", id], query: { location } });
  return count(object(object(job.statistics).query).totalBytesBilled) ?? 0;
}

function jobOf(result: JsonObject) {
  const { projectId, jobId, location } = object(result.jobReference);
  const [project, id] = [text(projectId), text(jobId)];
  if (!project || !id) throw new BigQueryFailure("other", "BigQuery did not name the query's job");
  return { project, id, location: text(location) };
}

async function rowsOn(page: JsonObject, schema: unknown): Promise<JsonObject[]> {
  const { BigQuery } = await import("@google-cloud/bigquery");
  try {
    const rows: TableRow[] = objects(page.rows);
    return BigQuery.mergeSchemaWithRows_(object(schema) satisfies TableSchema, rows, {
      wrapIntegers: false,
      listParams: { "formatOptions.useInt64Timestamp": true },
    });
  } catch {
    throw new BigQueryFailure("other", "A query's rows do not fit its schema");
  }
}

const isResult = (body: JsonObject) => typeof body.jobComplete === "boolean";

/** How long BigQuery may hold a call open while the job runs, well within our own deadline. */
const pollMs = (api: BigQueryApi) =>
  Math.min(LONGEST_POLL_MS, Math.ceil((api.settings.timeoutSeconds * 1000) / 3));
