// The company's story is told in fixed dates, never relative to today, so that the past stays the
// same whenever the demo is written. A `day` here is the instant at which that day starts.
import { DAY, dayOf, startOfDay } from "#catalog/util/time.ts";

export const FOUNDED = startOfDay("2023-03-06");
const GROWN = startOfDay("2026-12-01");

export type Cadence = "once" | "day" | "week" | "month" | "quarter" | { yearOn: `${string}-${string}` };

export function isDue(every: Cadence, day: number): boolean {
  const date = new Date(day);
  switch (every) {
    case "once":
      return false;
    case "day":
      return true;
    case "week":
      return date.getUTCDay() === 1;
    case "month":
      return date.getUTCDate() === 1;
    case "quarter":
      return date.getUTCDate() === 12 && date.getUTCMonth() % 3 === 0;
    default:
      return dayOf(day).endsWith(every.yearOn);
  }
}

export function daysBetween(first: number, end: number): number[] {
  return Array.from({ length: Math.max(0, (end - first) / DAY) }, (_, index) => first + index * DAY);
}

/** `20260131`, as shards spell a day. */
export const suffixOf = (day: number): string => dayOf(day).replaceAll("-", "");

/** The size of the company's data, as a share of the declared row counts. */
export const dataGrowth = (time: number): number => 0.1 + (0.9 * (time - FOUNDED)) / (GROWN - FOUNDED);

/** How busy people are, at most 1. Growth levels off so that the log stays small in later years. */
export function busyness(day: number): number {
  const isWeekend = [0, 6].includes(new Date(day).getUTCDay());
  return Math.min(1, dataGrowth(day)) ** 1.5 * (isWeekend ? 0.15 : 1);
}
