// Instants are epoch milliseconds throughout; days are `YYYY-MM-DD` in UTC.
export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Two clocks that are both right may differ by this much. */
export const CLOCK_TOLERANCE = HOUR;

/** Histories are kept for 25 months, so that a yearly pattern shows twice. */
export const HISTORY_DAYS = 762;

export const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);
export const startOfDay = (day: string): number => Date.parse(`${day}T00:00:00Z`);
