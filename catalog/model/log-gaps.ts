// Finds gaps in a job log that claims to be complete: times at which it is silent although it is usually busy.
import { formatInstant } from "#catalog/util/format.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { DAY, dayOf, HOUR } from "#catalog/util/time.ts";
import type { Problem } from "./crawl.ts";
import { ANY, type Checkpoint, type CoveredSpan, gapsIn, isSamePlace, type Job, type Span } from "./jobs.ts";

const WEEK = 7 * DAY;
const WEEKS_COMPARED = 8;

/** A log with fewer days of jobs, or fewer jobs on each, may well fall silent because one reader left. */
const STEADY = { days: 5, jobsPerDay: 3 };
/** Fewer may be absent by chance. */
const FEWEST_MISSED = 12;
/** How far from its usual time a batch may run. */
const DRIFT = 6 * HOUR;
/**
 * How many days' worth of jobs may be absent. A log that never pauses is fed by machines. Others also pause on
 * holidays.
 */
const MAY_MISS = { withoutRest: 0.4, withHolidays: 3.5 };

type Place = Pick<Job, "log" | "project" | "location">;
type Tally = Pick<Job, "runs" | "firstAt" | "lastAt">;
/** By whole hours since 1970. */
type Hours = Map<number, Tally>;

/** Some jobs of one day. */
type JobBatch = Place & Tally;

const keyOf = ({ log, project, location }: Place) => `${log} ${project} ${location}`;
const hourOf = (time: number) => Math.floor(time / HOUR);

/** The spans of the organization's log and the audit log name the tables' project, but their jobs name the readers'. */
export const showsJobsOf = (span: Place, place: Place) =>
  span.log === place.log &&
  (span.log !== "jobs" || isSamePlace(span.project, place.project)) &&
  isSamePlace(span.location, place.location);

function addTo(hours: Hours, hour: number, { runs, firstAt, lastAt }: Tally): void {
  const known = hours.get(hour) ?? { runs: 0, firstAt, lastAt };
  hours.set(hour, {
    runs: known.runs + runs,
    firstAt: Math.min(known.firstAt, firstAt),
    lastAt: Math.max(known.lastAt, lastAt),
  });
}

/** How many jobs ran in each place and hour. */
export class JobTimes {
  private readonly places = new Map<string, { place: Place; hours: Hours }>();

  /** A batch is taken to be spread evenly between its first job and its last. */
  add({ log, project, location, runs, firstAt, lastAt }: JobBatch): void {
    const place = { log, project, location };
    const entry = this.places.get(keyOf(place)) ?? { place, hours: new Map() };
    this.places.set(keyOf(place), entry);
    const [first, last] = [hourOf(Math.min(lastAt, Math.max(firstAt, lastAt - DAY))), hourOf(lastAt)];
    for (let hour = first; hour <= last; hour++) {
      addTo(entry.hours, hour, {
        runs: runs / (last - first + 1),
        firstAt: Math.max(firstAt, hour * HOUR),
        lastAt: Math.min(lastAt, (hour + 1) * HOUR - 1),
      });
    }
  }

  hoursIn(spans: Place[]): Hours {
    const all: Hours = new Map();
    for (const { place, hours } of this.places.values()) {
      if (spans.some((span) => showsJobsOf(span, place)))
        for (const [hour, tally] of hours) addTo(all, hour, tally);
    }
    return all;
  }
}

/** One reading of a log, beside what earlier readings have stored. */
interface LogReading {
  read: JobTimes;
  stored: { jobs: JobTimes; coverage: CoveredSpan[] };
}

interface Silence extends CoveredSpan {
  problem: Problem;
}

const ALWAYS = { from: Number.NEGATIVE_INFINITY, to: Number.POSITIVE_INFINITY };
const joined = (spans: Span[]) => gapsIn(ALWAYS, gapsIn(ALWAYS, spans));
const overlap = (a: Span, b: Span) => a.from < b.to && a.to > b.from;
const spansAt = (place: Place, spans: CoveredSpan[]) =>
  spans.filter((span) => showsJobsOf(span, place) && isSamePlace(span.project, place.project));

/** The parts of a checkpoint's spans that can be trusted, and the reasons for doubting the rest. */
export function verifiedCoverage(
  { covered, claimed = [] }: Checkpoint,
  evidence: LogReading,
): { covered: CoveredSpan[]; problems: Problem[] } {
  const claims = [...groupBy(claimed.map((span) => [keyOf(span), span] as const)).values()].flatMap((spans) =>
    joined(spans).map((part) => ({ ...(spans[0] as CoveredSpan), ...part })),
  );
  // Projects that are each too quiet to show a truncation may show it when added together.
  const together = groupBy(claims.map((span) => [`${span.log} ${span.from} ${span.to}`, span] as const));
  const groups = [
    ...claims.map((span) => [span]),
    ...[...together.values()].filter(({ length }) => length > 1),
  ];
  const spans = [...covered, ...claims];

  const silences: Silence[] = [];
  for (const silence of [
    ...groups.flatMap((group) => unusualSilences(group, covered, evidence)),
    ...spans.flatMap((span) => lostBeginning(span, evidence) ?? []),
  ]) {
    const isNews = gapsIn(silence, spansAt(silence, [...evidence.stored.coverage, ...silences])).length > 0;
    if (isNews) silences.push(silence);
  }
  return {
    covered: spans.flatMap((span) =>
      gapsIn(
        span,
        silences.filter((silence) => keyOf(silence) === keyOf(span)),
      ).map((part) => ({ ...span, ...part })),
    ),
    problems: [...new Set(silences.map(({ problem }) => problem))],
  };
}

function subjectOf([{ log, project, location }, other]: [Place, ...Place[]]): string {
  const name = { jobs: "Job log", organization: "The organization's job log", audit: "Audit log" }[log];
  if (other) return name;
  return `${name}${project === ANY ? "" : ` of ${project}`}${location === ANY ? "" : ` in ${location}`}`;
}

/**
 * If a log no longer has the first jobs that it showed before, its beginning was lost, as when its project changes
 * organization. Other jobs may have gone with them.
 */
function lostBeginning(span: CoveredSpan, { read, stored }: LogReading): Silence | undefined {
  if (span.log !== "jobs") return undefined;
  const firstIn = (times: JobTimes, from: number) =>
    [...times.hoursIn([span]).values()].reduce(
      (first, { firstAt, lastAt }) => (lastAt >= from ? Math.min(first, firstAt) : first),
      span.to,
    );
  // Of a stored day, only the first and last times are known.
  const before = firstIn(stored.jobs, Math.ceil(span.from / DAY) * DAY);
  const to = firstIn(read, span.from);
  if (to <= before) return undefined;
  const message = `It has lost jobs that it showed before, so it covers nothing new before ${formatInstant(to)}.`;
  return { ...span, to, problem: { subject: subjectOf([span]), message, notice: true } };
}

/** The spans in `group` all cover the same time. `idle` lists the times that are known to have had no jobs. */
function unusualSilences(group: CoveredSpan[], idle: CoveredSpan[], { read, stored }: LogReading): Silence[] {
  const [span, ...others] = group as [CoveredSpan, ...CoveredSpan[]];
  const hours = read.hoursIn(group);
  const daysRead = new Set([...hours.keys()].map((hour) => Math.floor(hour / 24)));
  for (const [hour, tally] of stored.jobs.hoursIn(group))
    if (!daysRead.has(Math.floor(hour / 24))) hours.set(hour, tally);
  const busy = [...hours.values()].map(({ firstAt, lastAt }) => ({ from: firstAt, to: lastAt + 1 }));
  const life = {
    from: busy.reduce((first, { from }) => Math.min(first, from), ALWAYS.to),
    to: busy.reduce((last, { to }) => Math.max(last, to), ALWAYS.from),
  };

  // A silence in a short export may continue one that began in earlier exports.
  const whole = joined([span, ...spansAt(span, stored.coverage)]).find((part) => overlap(part, span)) ?? span;
  return gapsIn({ from: whole.from, to: span.to }, [...busy, ...group.flatMap((each) => spansAt(each, idle))])
    .filter((pause) => overlap(pause, span) && isUnusual(pause, hours, life, pause.to === span.to))
    .flatMap(({ from, to }) => {
      const message =
        `It is otherwise steady, but has no job from ${formatInstant(from)} to ${formatInstant(to)}, so that time is not covered. ` +
        'Export it again. If no job ran then, add a span for that time with "idle": true to coverage.json.';
      const problem = { subject: subjectOf([span, ...others]), message, notice: to < span.to };
      return group.map((each) => ({ ...each, from: Math.max(from, span.from), to, problem }));
    });
}

/**
 * Compares a pause with the same hours of the weeks before it, which allows for nights and weekends in any time
 * zone. A log's end gets no allowance for holidays, since that is where files are cut.
 */
function isUnusual(pause: Span, hours: Hours, life: Span, isAtEnd: boolean): boolean {
  if (!isAtEnd && pause.to - pause.from <= 2 * DRIFT) return false;
  const weeks = weeksBeside(pause, life);
  const hoursOf = ({ from, to }: Span) => {
    const busy: number[] = [];
    for (let hour = hourOf(from), end = hourOf(to); hour < end; hour++) if (hours.has(hour)) busy.push(hour);
    return busy;
  };
  const jobsIn = (span: Span) => hoursOf(span).reduce((sum, hour) => sum + (hours.get(hour)?.runs ?? 0), 0);
  const weekFrom = (from: number) => ({ from, to: from + WEEK });

  const days = weeks.map(
    (from) => new Set(hoursOf(weekFrom(from)).map((hour) => Math.floor(hour / 24) % 7)).size,
  );
  const jobsPerWeek = median(weeks.map((from) => jobsIn(weekFrom(from))));
  const jobsPerDay = jobsPerWeek / median(days);
  if (days.reduce((sum, count) => sum + count, 0) < STEADY.days || !(jobsPerDay >= STEADY.jobsPerDay))
    return false;

  /** The jobs that each of those weeks leads one to expect in a part of the pause. */
  const expected = (part: Span, margin: number) => {
    const length = Math.max(0, part.to - part.from - 2 * margin);
    return weeks.map((week) => {
      const from = week + modulo(part.from + margin - week, WEEK);
      const to = from + (length % WEEK);
      const rest = jobsIn({ from, to: Math.min(to, week + WEEK) }) + jobsIn({ from: week, to: to - WEEK });
      return Math.floor(length / WEEK) * jobsIn(weekFrom(week)) + rest;
    });
  };
  if (isAtEnd && Math.min(...expected(pause, HOUR)) >= FEWEST_MISSED) return true;

  const hasHolidays = !isAtEnd && median(days) < 7;
  const parts = hasHolidays ? gapsIn(pause, yearEndsAround(pause)) : [pause];
  const missed = parts.reduce((sum, part) => sum + median(expected(part, DRIFT)), 0);
  return (
    missed >= FEWEST_MISSED && missed > jobsPerDay * MAY_MISS[hasHolidays ? "withHolidays" : "withoutRest"]
  );
}

/** The starts of the weeks of the log's life that lead up to a pause, or that follow one at its beginning. */
function weeksBeside(pause: Span, life: Span): number[] {
  const isBefore = life.from < pause.from;
  return Array.from({ length: WEEKS_COMPARED }, (_, index) =>
    isBefore ? pause.from - (index + 1) * WEEK : pause.to + index * WEEK,
  ).filter((from) => from + 3 * DAY >= life.from && from + 4 * DAY <= life.to);
}

/** Many offices close from Christmas Eve until the new year has begun. */
function yearEndsAround({ from }: Span): Span[] {
  const year = Number(dayOf(from).slice(0, 4));
  return [year - 1, year].map((each) => ({ from: Date.UTC(each, 11, 24), to: Date.UTC(each + 1, 0, 3) }));
}

const modulo = (value: number, by: number) => ((value % by) + by) % by;
const median = (values: number[]) => values.toSorted((a, b) => a - b)[(values.length - 1) >> 1] ?? 0;
