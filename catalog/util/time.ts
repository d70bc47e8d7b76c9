// Instants are epoch milliseconds throughout; days are `YYYY-MM-DD` in UTC.
export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Two clocks that are both right may differ by this much. */
export const CLOCK_TOLERANCE = HOUR;

/** Histories are kept for 25 months, so that a yearly pattern shows twice. */
export const HISTORY_DAYS = 762;

const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(?:Z|UTC|([+-]\d\d):?(\d\d)?)?)?$/i;

/**
 * ISO 8601, and BigQuery's own `2026-01-31 09:30:00.123456 UTC`. Without a zone it is UTC. `Date.parse` alone would
 * take local time, and 30 February for a day in March.
 */
export function parseTime(text: string): number | undefined {
  const [, day = "", time = "00:00", hours, minutes = "00"] = TIME.exec(text) ?? [];
  const parsed = Date.parse(`${day}T${time}${hours ? `${hours}:${minutes}` : "Z"}`);
  return Number.isNaN(parsed) || dayOf(startOfDay(day)) !== day ? undefined : parsed;
}

export const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);
export const startOfDay = (day: string): number => Date.parse(`${day}T00:00:00Z`);
