// How often a table is written, learned from when it was.
import { DAY } from "#catalog/util/time.ts";

const WRITES_WEIGHED = 60;
const FEWEST_WRITES = 5;
const SHORTEST_SPAN = 14 * DAY;
/** This share of the gaps must lie within `TOLERANCE` of the usual one. */
const REGULAR_SHARE = 0.7;
const TOLERANCE = 0.25;
const MAX_DAYS_OFF = 3;

export interface Cadence {
  /** The usual gap between writes, not counting days off. */
  period: number;
  /** The longest gap that is not unusual. */
  longest: number;
  /** Days of the week, in UTC with Sunday as 0, on which it is not written. */
  daysOff: number[];
}

const dayNumber = (time: number) => Math.floor(time / DAY);
const weekdayOf = (time: number) => (dayNumber(time) + 4) % 7;

/** The time between two instants that does not fall on a day off. */
function workingTime(from: number, to: number, daysOff: number[]): number {
  let total = 0;
  for (let day = dayNumber(from) * DAY; day < to; day += DAY) {
    if (!daysOff.includes(weekdayOf(day))) total += Math.min(to, day + DAY) - Math.max(from, day);
  }
  return total;
}

/** A rerun on the odd Saturday does not make Saturday a working day. */
function daysOffIn(times: number[]): number[] {
  const counts = [0, 1, 2, 3, 4, 5, 6].map((day) => times.filter((time) => weekdayOf(time) === day).length);
  const busiest = Math.max(...counts);
  const daysOff = counts.flatMap((count, day) => (count <= busiest / 2 ? day : []));
  return daysOff.length <= MAX_DAYS_OFF ? daysOff : [];
}

/** Undefined where the writes are too few or too irregular to expect the next. */
export function learnCadence(writes: number[]): Cadence | undefined {
  const lastOfEachDay = new Map(writes.toSorted((a, b) => a - b).map((time) => [dayNumber(time), time]));
  const times = [...lastOfEachDay.values()].slice(-WRITES_WEIGHED);
  const span = (times.at(-1) ?? 0) - (times[0] ?? 0);
  if (times.length < FEWEST_WRITES || span < SHORTEST_SPAN) return undefined;

  const isOnMostDays = span / (times.length - 1) < 1.9 * DAY;
  const daysOff = isOnMostDays ? daysOffIn(times) : [];
  const gaps = times
    .slice(1)
    .map((time, index) => workingTime(times[index] ?? time, time, daysOff))
    .sort((a, b) => a - b);
  const quantile = (share: number) => gaps[Math.ceil(share * (gaps.length - 1))] ?? 0;
  const period = quantile(0.5);
  const regular = gaps.filter((gap) => Math.abs(gap - period) <= TOLERANCE * period);
  return regular.length >= REGULAR_SHARE * gaps.length
    ? { period, longest: quantile(0.95), daysOff }
    : undefined;
}

/** How many writes have been missed; 0 while the next is not overdue. */
export function missedWrites(
  { period, longest, daysOff }: Cadence,
  lastWrite: number,
  asOf: number,
  grace: number,
) {
  const overdue = workingTime(lastWrite, asOf, daysOff) - longest - Math.max(grace, TOLERANCE * period);
  return Math.max(0, Math.ceil(overdue / period));
}

export function describeCadence({ period, daysOff }: Cadence): string {
  const days = Math.round(period / DAY);
  if (days <= 1) return daysOff.length === 0 ? "every day" : `on ${7 - daysOff.length} days of the week`;
  if (days === 7) return "every week";
  return days >= 28 && days <= 31 ? "every month" : `every ${days} days`;
}
