import type { Job, JobLogContext, JobLogRecord, Span } from "#catalog/model/jobs.ts";
import { DAY, dayOf } from "#catalog/util/time.ts";
import { isObject, type JsonObject, object, text } from "../../shared/json.ts";
import type { BigQueryApi } from "../api/api.ts";
import { asFailure, BigQueryFailure } from "../api/errors.ts";
import { dailyCountsQuery, jobsQuery, type LogPlace } from "./queries.ts";
import { jobOf } from "./rows.ts";
import {
  inWindows,
  jsonRows,
  locationName,
  midnightBefore,
  readWindows,
  retainedSpan,
  unreadDays,
} from "./windows.ts";

const SOURCES_AT_ONCE = 500;
const BUSY_LOG = { jobs: 100, shareOfDays: 0.5, silenceBefore: 7 * DAY };
/** A daily crawl never has to go further back. */
const ROUTINE_REACH = 3 * DAY;

/**
 * A project's own jobs in one location, which alone have their text. `restarts` keeps from crawl to crawl when
 * each restarted log began, so that the time before is not taken for a hole and asked for again and again.
 */
export async function* readProjectLog(
  api: BigQueryApi,
  place: LogPlace,
  context: JobLogContext,
  restarts: URLSearchParams,
): AsyncGenerator<JobLogRecord, boolean> {
  const { project, location } = place;
  const stored = context.coverage.filter(
    (span) => span.log === "jobs" && span.project === project && span.location === location,
  );
  const key = `${project}/${location}`;
  const kept = retainedSpan(context.now);
  const wanted = { from: Math.max(kept.from, Number(restarts.get(key))), to: kept.to };
  if (unreadDays(wanted, stored).some(({ from }) => from < wanted.to - ROUTINE_REACH)) {
    const restart = await restartIn(api, place, wanted);
    if (restart) restarts.set(key, String(restart));
    wanted.from = restart ?? wanted.from;
  }

  return yield* readWindows(api, unreadDays(wanted, stored), {
    jobsIn: (window) =>
      withSources(api, place, jsonRows(api, place, jobsQuery(place, window, context.readerHints))),
    coveredBy: ({ from, to }) => [{ log: "jobs", ...place, from: Math.max(from, wanted.from), to }],
  });
}

/** Each day's jobs as one, with nothing but their number and times. Helios's own are left out. */
export async function* dailyCounts(api: BigQueryApi, place: LogPlace, span: Span): AsyncGenerator<Job> {
  for await (const row of jsonRows(api, place, dailyCountsQuery(place, span)))
    yield jobOf(row, { log: "jobs", ...place });
}

/**
 * A project's log silently restarts when the project moves to another organization. So a log that is empty up to some
 * day and busy after it is trusted only from its first job. Returns that job's time.
 */
async function restartIn(api: BigQueryApi, place: LogPlace, span: Span): Promise<number | undefined> {
  const silentUntil = span.from + BUSY_LOG.silenceBefore;
  const edge = midnightBefore(silentUntil + DAY);
  // Most logs have a job in their first week, and then the rest is not asked for.
  const parts = [
    { from: midnightBefore(span.from), to: Math.min(edge, span.to) },
    { from: edge, to: span.to },
  ].filter(({ from, to }) => from < to);

  const days = new Set<string>();
  let [first, jobCount] = [span.to, 0];
  for await (const step of inWindows(parts, (window) => dailyCounts(api, place, window), "oldest")) {
    if (step.type === "end" && !step.tooBig) continue;
    // A day that is too big even to count is a busy one.
    const { firstAt, runs } =
      step.type === "job" ? step.job : { firstAt: step.window.from, runs: BUSY_LOG.jobs };
    if (firstAt <= silentUntil) return undefined;
    first = Math.min(first, firstAt);
    jobCount += runs;
    days.add(dayOf(firstAt));
  }
  const isBusy = jobCount >= BUSY_LOG.jobs && days.size * DAY >= BUSY_LOG.shareOfDays * (span.to - first);
  return isBusy ? first : undefined;
}

async function* withSources(
  api: BigQueryApi,
  place: LogPlace,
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
  { project, location }: LogPlace,
  row: JsonObject,
): Promise<unknown[]> {
  const path = [project, "jobs", text(row.job_id) ?? ""];
  const job = await api
    .call({ method: "jobs.get", path, query: { location: locationName(location) } })
    .catch(asFailure);
  if (job instanceof BigQueryFailure) {
    if (job.kind === "not-found") return [];
    throw job;
  }
  const { copy, extract } = object(job.configuration);
  const { sourceTable, sourceTables, sourceModel } = object(copy ?? extract);
  // Record the model as if it were a table, or its extract would look like a read of unknown tables.
  if (isObject(sourceModel)) return [{ ...sourceModel, tableId: sourceModel.modelId }];
  return [sourceTable, sourceTables].flat().filter(Boolean);
}
