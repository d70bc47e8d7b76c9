// Reads the days that a log's stored coverage lacks, in windows that BigQuery can answer under the byte cap.

import { type CoveredSpan, gapsIn, type Job, type JobLogRecord, type Span } from "#catalog/model/jobs.ts";
import { someOf } from "#catalog/util/format.ts";
import { DAY, dayOf, HOUR, startOfDay } from "#catalog/util/time.ts";
import { type JsonObject, object } from "../../shared/json.ts";
import type { BigQueryApi } from "../api/api.ts";
import { asFailure, BigQueryFailure, isTooBig } from "../api/errors.ts";
import { type QueryRequest, queryRows } from "../api/query.ts";
import { billingProjectOf } from "../settings.ts";
import type { LogPlace } from "./queries.ts";

/** BigQuery keeps 180 days, the oldest of which is already partly gone. */
const WHOLE_DAYS_KEPT = 179;
/** Twice as long as an ordinary job may run, so that one which was running is seen again as it ended. */
const OVERLAP = 12 * HOUR;
/** Today and the days before it that every crawl reads, whatever they cost together. */
const RECENT_DAYS = 7;
const LONGEST_BACKFILL = HOUR;
/** After so many days in a row that are too big, the next ones are taken to be so too. */
const MAX_DAYS_SKIPPED = 7;

export const midnightBefore = (time: number): number => startOfDay(dayOf(time));
const midnightAfter = (time: number): number => midnightBefore(time + DAY - 1);
const lengthOf = ({ from, to }: Span) => to - from;

/** All that BigQuery still has of a job log. */
export const retainedSpan = (now: number): Span => ({
  from: midnightBefore(now - WHOLE_DAYS_KEPT * DAY),
  to: now,
});

/** The whole days, in order, that hold a part of `wanted` which is not stored, or whose jobs may have been running. */
export function unreadDays(wanted: Span, stored: Span[]): Span[] {
  // A span ends at midnight where a window did, and otherwise where a crawl stood.
  const settled = stored.map(({ from, to }) => ({
    from,
    to: Math.min(to === midnightBefore(to) ? to : to - OVERLAP, wanted.to - OVERLAP),
  }));
  const days = gapsIn(
    wanted,
    settled.filter((span) => lengthOf(span) > 0),
  ).map(({ from, to }) => ({ from: midnightBefore(from), to: midnightAfter(to) }));
  // Inverting the gaps gives the days back, merged where they touch.
  const whole = { from: midnightBefore(wanted.from), to: wanted.to };
  return gapsIn(whole, gapsIn(whole, days));
}

/** Splits ordered spans into the last few days and the older ones. */
export function byAge(spans: Span[]): { recent: Span[]; older: Span[] } {
  const edge = midnightAfter(spans.at(-1)?.to ?? 0) - RECENT_DAYS * DAY;
  return {
    recent: spans.filter(({ to }) => to > edge).map(({ from, to }) => ({ from: Math.max(from, edge), to })),
    older: spans.filter(({ from }) => from < edge).map(({ from, to }) => ({ from, to: Math.min(to, edge) })),
  };
}

/** Cuts a window between two days, or one day between two hours. */
export function halvesOf(window: Span): [Span, Span] {
  const unit = lengthOf(window) > DAY ? DAY : HOUR;
  const middle = window.from + Math.floor(Math.ceil(lengthOf(window) / unit) / 2) * unit;
  return [
    { from: window.from, to: middle },
    { from: middle, to: window.to },
  ];
}

/** As BigQuery spells it: the multi-regions are in capitals. */
export const locationName = (location: string): string =>
  location.includes("-") ? location : location.toUpperCase();

type QueryPlace = Pick<LogPlace, "project"> & Partial<LogPlace>;

/** A query about a project runs where that project's queries are paid for. */
export const queryAt = (api: BigQueryApi, { project, location }: QueryPlace, sql: string): QueryRequest => ({
  sql,
  billingProject: billingProjectOf(api.settings, project),
  location: location && locationName(location),
});

export async function* jsonRows(
  api: BigQueryApi,
  place: QueryPlace,
  sql: string,
): AsyncGenerator<JsonObject> {
  for await (const { json } of queryRows(api, queryAt(api, place, sql))) yield parseRow(json);
}

function parseRow(json: unknown): JsonObject {
  try {
    return object(JSON.parse(String(json)));
  } catch {
    // The parser's own message would quote the row, and so a query's text.
    throw new BigQueryFailure("other", "A row of the job log is not JSON");
  }
}

type JobsIn<Row = Job> = (window: Span) => AsyncIterable<Row>;
type JobRecord<Row> = { type: "job"; job: Row };
/** Follows the jobs of one or more whole days. With `tooBig`, it is one day, whose jobs did not all arrive. */
type WindowEnd = { type: "end"; window: Span; tooBig?: BigQueryFailure };

/** Asks for each span whole, and for its halves if it is too big. A job may come again after a query broke off. */
export async function* inWindows<Row>(
  spans: Span[],
  jobsIn: JobsIn<Row>,
  first: "oldest" | "newest",
): AsyncGenerator<JobRecord<Row> | WindowEnd> {
  const inOrder = (windows: Span[]) => (first === "oldest" ? windows : windows.toReversed());
  // Other refusals are instant, but a timeout takes ten minutes, so never again ask for as many days as have timed out.
  let tooLong = Number.POSITIVE_INFINITY;

  async function* attempt(window: Span): AsyncGenerator<JobRecord<Row>, BigQueryFailure | undefined> {
    try {
      for await (const job of jobsIn(window)) yield { type: "job", job };
      return undefined;
    } catch (error) {
      const failure = asFailure(error);
      if (!isTooBig(failure)) throw failure;
      if (failure.kind === "timeout") tooLong = Math.min(tooLong, lengthOf(window));
      return failure;
    }
  }

  async function* readHours(window: Span): AsyncGenerator<JobRecord<Row>, BigQueryFailure | undefined> {
    const failure = yield* attempt(window);
    // The log is partitioned by day, so an hour is estimated at as many bytes as its day.
    if (!failure || failure.kind === "over-cap") return failure;
    if (lengthOf(window) > HOUR) {
      const [early, late] = halvesOf(window);
      return (yield* readHours(early)) ?? (yield* readHours(late));
    }
    // One hour cannot be too much work, so BigQuery is overloaded, and queries for other days would time out too.
    if (failure.kind === "timeout") throw failure;
    return failure;
  }

  async function* readDays(window: Span): AsyncGenerator<JobRecord<Row> | WindowEnd> {
    if (lengthOf(window) <= DAY) yield { type: "end", window, tooBig: yield* readHours(window) };
    else if (lengthOf(window) < tooLong && !(yield* attempt(window))) yield { type: "end", window };
    else for (const half of inOrder(halvesOf(window))) yield* readDays(half);
  }

  for (const span of inOrder(spans)) yield* readDays(span);
}

/** All of a span's rows, in as many queries as that takes. */
export async function* rowsInParts<Row>(span: Span, rowsIn: JobsIn<Row>): AsyncGenerator<Row> {
  for await (const step of inWindows([span], rowsIn, "newest")) {
    if (step.type === "job") yield step.job;
    else if (step.tooBig) throw step.tooBig;
  }
}

interface WindowedLog {
  jobsIn: JobsIn;
  coveredBy(window: Span): CoveredSpan[];
}

/**
 * Reads the last days first, so that usage is current from the first crawl. Then reads the oldest, which expire next,
 * until they have cost as much as the cap or taken an hour. Returns false if days are left for the next crawl. A day
 * that is too big is skipped, and thrown as a failure at the end.
 */
export async function* readWindows(
  api: BigQueryApi,
  spans: Span[],
  log: WindowedLog,
): AsyncGenerator<JobLogRecord, boolean> {
  const skipped = new Map<string, BigQueryFailure>();

  async function* read(steps: ReturnType<typeof inWindows<Job>>, isEnough: (window: Span) => boolean) {
    let skippedInARow = 0;
    for await (const step of steps) {
      if (step.type === "job") {
        yield step;
        continue;
      }
      const { window, tooBig } = step;
      yield { type: "checkpoint", covered: tooBig ? [] : log.coveredBy(window) } satisfies JobLogRecord;
      if (tooBig) skipped.set(dayOf(window.from), tooBig);
      skippedInARow = tooBig ? skippedInARow + 1 : 0;
      if (skippedInARow === MAX_DAYS_SKIPPED || isEnough(window)) return false;
    }
    return true;
  }

  const { recent, older } = byAge(spans);
  let isWhole: boolean;
  try {
    yield* read(inWindows(recent, log.jobsIn, "newest"), () => false);
    const budget = api.meter.bytesBilled + api.settings.maxBytesBilled;
    const deadline = performance.now() + LONGEST_BACKFILL;
    isWhole = yield* read(
      inWindows(older, log.jobsIn, "oldest"),
      ({ to }) => to !== older.at(-1)?.to && (api.meter.bytesBilled > budget || performance.now() > deadline),
    );
  } catch (error) {
    const failure = asFailure(error);
    // The jobs that did arrive are still true.
    yield { type: "checkpoint", covered: [] };
    throw failure;
  }

  const [failure] = skipped.values();
  if (!failure) return isWhole;
  const message = `Even by itself, the log of ${someOf([...skipped.keys()])} is too big. ${failure.message}`;
  throw new BigQueryFailure(failure.kind, message, failure.answer);
}
