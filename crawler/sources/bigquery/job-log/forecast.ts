// What a first reading of a job log would take, from dry runs of the queries that a crawl sends.
import type { Span } from "#catalog/model/jobs.ts";
import { DAY, dayOf, HOUR } from "#catalog/util/time.ts";
import type { BigQueryApi } from "../api/api.ts";
import { estimateBytes, queryRows } from "../api/query.ts";
import { dailyCounts } from "./project-log.ts";
import { dailyCountsQuery, type LogPlace } from "./queries.ts";
import { byAge, halvesOf, inWindows, midnightBefore, queryAt, retainedSpan } from "./windows.ts";

/** As measured for docs/reference/performance.md. */
const JOBS_PER_SECOND = 5000;

/** Bytes and crawls are upper bounds, since BigQuery's estimates of a log ignore its clustering. */
export interface Forecast {
  firstCrawlBytes: number;
  bytes: number;
  crawls: number;
  /** Over all those crawls. */
  ms: number;
  /** The days that no crawl can read under the cap, newest first. */
  overCap: { day: string; bytes: number }[];
}

type Estimate = Span & { bytes: number };

const bytesOf = (windows: Estimate[]) => windows.reduce((sum, { bytes }) => sum + bytes, 0);

/** Also runs the query for the last hour, since a dry run shows neither timeouts nor a lack of resources. */
export async function forecastLog(
  api: BigQueryApi,
  place: LogPlace,
  sqlFor: (window: Span) => string,
): Promise<Forecast> {
  const cap = api.settings.maxBytesBilled;
  async function windowsOf(window: Span): Promise<Estimate[]> {
    const bytes = await estimateBytes(api, queryAt(api, place, sqlFor(window)));
    if (bytes <= cap || window.to - window.from <= DAY) return [{ ...window, bytes }];
    return windowsIn(halvesOf(window));
  }
  const windowsIn = async (spans: Span[]) => (await Promise.all(spans.map(windowsOf))).flat();

  const now = Date.now();
  const ages = byAge([retainedSpan(now)]);
  const [allRecent, allOlder] = await Promise.all([windowsIn(ages.recent), windowsIn(ages.older)]);
  const fitting = (windows: Estimate[]) => windows.filter(({ bytes }) => bytes <= cap);
  const [recent, older] = [fitting(allRecent), fitting(allOlder)];

  const started = performance.now();
  if (recent.at(-1)?.to === now) {
    const lastHour = { from: Math.max(now - HOUR, midnightBefore(now)), to: now };
    await queryRows(api, queryAt(api, place, `${sqlFor(lastHour)}\nLIMIT 1`)).next();
  }
  const msPerQuery = performance.now() - started;

  return {
    // The query that passes the cap may itself bill as much again.
    firstCrawlBytes: bytesOf(recent) + Math.min(bytesOf(older), 2 * cap),
    bytes: bytesOf(recent) + bytesOf(older),
    // Each but the last bills more than the cap.
    crawls: Math.max(1, Math.ceil(bytesOf(older) / cap)),
    ms: (recent.length + older.length) * msPerQuery,
    overCap: [...allOlder, ...allRecent]
      .flatMap(({ from, bytes }) => (bytes > cap ? { day: dayOf(from), bytes } : []))
      .reverse(),
  };
}

/** What a project's own log adds: the search for its beginning, and the analysis of its jobs' texts. */
export async function withOwnJobs(api: BigQueryApi, place: LogPlace, forecast: Forecast): Promise<Forecast> {
  const kept = retainedSpan(Date.now());
  const bytes = await estimateBytes(api, queryAt(api, place, dailyCountsQuery(place, kept)));
  const { recent } = byAge([kept]);
  let recentJobs = 0;
  for await (const step of inWindows(recent, (window) => dailyCounts(api, place, window), "newest"))
    if (step.type === "job") recentJobs += step.job.runs;
  const jobs = (recentJobs * (kept.to - kept.from)) / (kept.to - (recent[0] ?? kept).from);
  return {
    ...forecast,
    firstCrawlBytes: forecast.firstCrawlBytes + bytes,
    bytes: forecast.bytes + bytes,
    ms: forecast.ms + (1000 * jobs) / JOBS_PER_SECOND,
  };
}
