// Reads one log a window of days at a time, from where its stored coverage ends and under the byte cap.
import type { CoveredSpan, Job, JobLogContext, JobLogRecord, Span } from "#catalog/model/jobs.ts";
import { DAY, dayOf, HOUR, startOfDay } from "#catalog/model/time.ts";
import { type JsonObject, object } from "../../shared/json.ts";
import type { BigQueryApi } from "../api/api.ts";
import { asFailure, BigQueryFailure } from "../api/errors.ts";
import { queryRows } from "../api/query.ts";
import { billingProjectOf } from "../settings.ts";
import type { Place } from "./queries.ts";

/** BigQuery keeps 180 days, the oldest of which is already partly gone. */
const WHOLE_DAYS_KEPT = 179;
/** Twice as long as an ordinary job may run, so that one which was running is seen again as it ended. */
const OVERLAP = 12 * HOUR;

export const midnightBefore = (time: number): number => startOfDay(dayOf(time));

/** Whole days up to now, from just before the end of what is stored. */
export function spanToRead({ now }: JobLogContext, stored: Span[]): Span {
  const from = Math.max(now - WHOLE_DAYS_KEPT * DAY, ...stored.map(({ to }) => to - OVERLAP));
  return { from: midnightBefore(from), to: now };
}

/** As BigQuery spells it: the multi-regions are in capitals. */
export const spellingOf = (location: string): string =>
  location.includes("-") ? location : location.toUpperCase();

/** Runs a query about a project, where that project's queries are paid for. */
export async function* jsonRows(
  api: BigQueryApi,
  { project, location }: Pick<Place, "project"> & Partial<Place>,
  sql: string,
): AsyncGenerator<JsonObject> {
  const query = {
    sql,
    billingProject: billingProjectOf(api.settings, project),
    location: location && spellingOf(location),
  };
  for await (const { json } of queryRows(api, query)) yield parseRow(json);
}

function parseRow(json: unknown): JsonObject {
  try {
    return object(JSON.parse(String(json)));
  } catch {
    // The parser's own message would quote the row, and so a query's text.
    throw new BigQueryFailure("other", "A row of the job log is not JSON");
  }
}

interface WindowedLog {
  jobsIn(window: Span): AsyncIterable<Job>;
  coveredBy(window: Span): CoveredSpan[];
}

/**
 * Oldest days first, since they are the next to expire. A window that the cap refuses costs nothing, and is
 * halved. Returns false if it stopped early, having spent as much as the cap; the next crawl goes on from there.
 */
export async function* readWindows(
  api: BigQueryApi,
  span: Span,
  log: WindowedLog,
): AsyncGenerator<JobLogRecord, boolean> {
  const budget = api.meter.bytesBilled + api.settings.maxBytesBilled;
  const windows = [span];
  for (let window = windows.pop(); window; window = windows.pop()) {
    if (api.meter.bytesBilled >= budget) return false;
    try {
      for await (const job of log.jobsIn(window)) yield { type: "job", job };
      yield { type: "checkpoint", covered: log.coveredBy(window) };
    } catch (error) {
      const middle = window.from + Math.floor(Math.ceil((window.to - window.from) / DAY) / 2) * DAY;
      if (asFailure(error).kind === "over-cap" && middle > window.from) {
        windows.push({ from: middle, to: window.to }, { from: window.from, to: middle });
        continue;
      }
      // The jobs that did arrive are still true.
      yield { type: "checkpoint", covered: [] };
      throw error;
    }
  }
  return true;
}
