import type { Job, JobLogContext, JobLogRecord, Span } from "#catalog/model/jobs.ts";
import { DAY } from "#catalog/model/time.ts";
import { count, isObject, type JsonObject, object, text } from "../../shared/json.ts";
import type { BigQueryApi } from "../api/api.ts";
import { asFailure, BigQueryFailure } from "../api/errors.ts";
import { beginningQuery, jobsQuery, type Place } from "./queries.ts";
import { jobOf, timeOf } from "./rows.ts";
import { jsonRows, midnightBefore, readWindows, spanToRead, spellingOf } from "./windows.ts";

const SOURCES_AT_ONCE = 500;
const BUSY_LOG = { jobs: 100, shareOfDays: 0.5, silenceBefore: 7 * DAY };

/** A project's own jobs in one location, which alone have their text. */
export async function* readProjectLog(
  api: BigQueryApi,
  place: Place,
  context: JobLogContext,
): AsyncGenerator<JobLogRecord, boolean> {
  const { project, location } = place;
  const rowsOf = (sql: string) => jsonRows(api, place, sql);
  const stored = context.coverage.filter(
    (span) => span.log === "jobs" && span.project === project && span.location === location,
  );
  const span = spanToRead(context, stored);
  let completeFrom = span.from;
  if (stored.length === 0) {
    for await (const row of rowsOf(beginningQuery(place, span))) completeFrom = beginningOf(row, span);
  }

  return yield* readWindows(
    api,
    { from: midnightBefore(completeFrom), to: span.to },
    {
      jobsIn: (window) => withSources(api, place, rowsOf(jobsQuery(place, window, context.telling))),
      coveredBy: ({ from, to }) => [{ log: "jobs", ...place, from: Math.max(from, completeFrom), to }],
    },
  );
}

/**
 * A log restarts when its project changes organization, and nothing says so. One that is busy from some day
 * on, and silent before, is therefore trusted only from that day.
 */
function beginningOf(row: JsonObject, span: Span): number {
  const first = timeOf(row.first_time) ?? span.from;
  const isBusy =
    (count(row.job_count) ?? 0) >= BUSY_LOG.jobs &&
    (count(row.day_count) ?? 0) * DAY >= BUSY_LOG.shareOfDays * (span.to - first);
  return isBusy && first - span.from > BUSY_LOG.silenceBefore ? first : span.from;
}

async function* withSources(
  api: BigQueryApi,
  place: Place,
  rows: AsyncIterable<JsonObject>,
): AsyncGenerator<Job> {
  const read = (row: JsonObject) => jobOf(row, { log: "jobs", ...place });
  const waiting: JsonObject[] = [];
  const fetchWaiting = () =>
    Promise.all(
      waiting.splice(0).map(async (row) => read({ ...row, source_tables: await sourcesOf(api, place, row) })),
    );
  for await (const row of rows) {
    if (row.job_type !== "COPY" && row.job_type !== "EXTRACT") yield read(row);
    else if (waiting.push(row) === SOURCES_AT_ONCE) yield* await fetchWaiting();
  }
  yield* await fetchWaiting();
}

/** The log lists no tables for a copy or extract. A job that has been deleted stays a read of unknown tables. */
async function sourcesOf(
  api: BigQueryApi,
  { project, location }: Place,
  row: JsonObject,
): Promise<unknown[]> {
  const path = [project, "jobs", text(row.job_id) ?? ""];
  const job = await api
    .call({ method: "jobs.get", path, query: { location: spellingOf(location) } })
    .catch(asFailure);
  if (job instanceof BigQueryFailure) {
    if (job.kind === "not-found") return [];
    throw job;
  }
  const { copy, extract } = object(job.configuration);
  const { sourceTable, sourceTables, sourceModel } = object(copy ?? extract);
  // A model stands in for a table, or its extract would look like one of unknown tables.
  if (isObject(sourceModel)) return [{ ...sourceModel, tableId: sourceModel.modelId }];
  return [sourceTable, sourceTables].flat().filter(Boolean);
}
