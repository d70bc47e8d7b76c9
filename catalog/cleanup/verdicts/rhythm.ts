// Days here are whole days since 1970.

/**
 * - `pause`: reads closer together than this are one visit, as an audit that takes three weeks is.
 * - `slack`: how far from a whole period apart two visits may be.
 * - `grace`: how late the next visit may be before it is overdue.
 */
const RHYTHMS = [
  { name: "monthly", period: 30, pause: 10, slack: 5, grace: 15 },
  { name: "quarterly", period: 91, pause: 25, slack: 14, grace: 30 },
  { name: "yearly", period: 365, pause: 60, slack: 31, grace: 60 },
] as const;

export type Rhythm = (typeof RHYTHMS)[number]["name"];

interface Visit {
  first: number;
  last: number;
}

function visitsIn(days: number[], pause: number): Visit[] {
  const visits: Visit[] = [];
  for (const day of days) {
    const visit = visits.at(-1);
    if (visit && day - visit.last <= pause) visit.last = day;
    else visits.push({ first: day, last: day });
  }
  return visits;
}

/**
 * The rhythm of one reader's days (in order), if it is due to come again. Two visits a period apart suffice,
 * with at most one stray visit between them: a quarterly reader who left also has visits a year apart.
 * A visit that the log could not have shown, because `hasGap` around its day, is taken to have happened.
 */
export function rhythmOf(
  days: number[],
  today: number,
  hasGap: (from: number, to: number) => boolean,
): Rhythm | undefined {
  if (days.length < 2) return undefined;
  return RHYTHMS.find(({ period, pause, slack, grace }) => {
    const isBrief = ({ first, last }: Visit) => last - first <= period / 3;
    const areApart = (earlier: Visit, later: Visit, by: number) =>
      earlier.first + by - slack <= later.last && later.first <= earlier.last + by + slack;
    const followsFrom = (earlier: Visit, later: Visit) =>
      areApart(earlier, later, period) ||
      (areApart(earlier, later, 2 * period) &&
        hasGap(earlier.first + period - slack, earlier.last + period + slack));

    const visits = visitsIn(days, pause);
    return visits.some(
      (later, index) =>
        isBrief(later) &&
        today <= later.last + period + grace &&
        visits
          .slice(Math.max(0, index - 2), index)
          .some((earlier) => isBrief(earlier) && followsFrom(earlier, later)),
    );
  })?.name;
}
