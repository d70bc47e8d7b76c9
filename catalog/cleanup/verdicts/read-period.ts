// Days here are whole days since 1970.

/**
 * In days. Reads less than `pause` apart are one visit, such as an audit that takes three weeks. Two visits may be
 * `slack` more or less than a period apart, with at most `strays` other visits between them. The next visit may be
 * `grace` late before it is overdue.
 */
const PERIODS = [
  { name: "monthly", period: 30, pause: 10, slack: 5, grace: 15, strays: 1 },
  { name: "quarterly", period: 91, pause: 25, slack: 14, grace: 30, strays: 1 },
  { name: "yearly", period: 365, pause: 60, slack: 31, grace: 60, strays: 1 },
  { name: "half-yearly", period: 182, pause: 40, slack: 14, grace: 45, strays: 0 },
] as const;

export type ReadPeriod = (typeof PERIODS)[number]["name"] | "regular";

/** For any other period: the pause in days, the slack and grace as shares of that period. */
const REGULAR = { pause: 25, slack: 0.1, grace: 0.25 };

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
 * The period with which one reader comes back, given the days of its reads in order, if it is due again. Two visits a
 * period apart are enough, but only with few visits between them: a quarterly reader who has left also has visits a
 * year apart. A visit that falls in a gap of the log (`hasGap`) is assumed to have happened.
 */
export function readPeriodOf(
  days: number[],
  today: number,
  hasGap: (from: number, to: number) => boolean,
): ReadPeriod | undefined {
  if (days.length < 2) return undefined;
  const named = PERIODS.find(({ period, pause, slack, grace, strays }) => {
    const isBrief = ({ first, last }: Visit) => last - first <= period / 3;
    const areApart = (earlier: Visit, later: Visit, by: number) =>
      earlier.first + by - slack <= later.last && later.first <= earlier.last + by + slack;
    const hidesNext = ({ first, last }: Visit) => hasGap(first + period - slack, last + period + slack);
    const followsFrom = (earlier: Visit, later: Visit) =>
      areApart(earlier, later, period) || (areApart(earlier, later, 2 * period) && hidesNext(earlier));
    const isDue = (visit: Visit) =>
      today <= visit.last + period + grace || (today <= visit.last + 2 * period + grace && hidesNext(visit));

    const visits = visitsIn(days, pause);
    return visits.some(
      (later, index) =>
        isBrief(later) &&
        isDue(later) &&
        visits
          .slice(Math.max(0, index - 1 - strays), index)
          .some((earlier) => isBrief(earlier) && followsFrom(earlier, later)),
    );
  });
  return named?.name ?? (isRegular(days, today) ? "regular" : undefined);
}

/** Any two visits are some period apart, so this takes three. */
function isRegular(days: number[], today: number): boolean {
  const [first, second, third] = visitsIn(days, REGULAR.pause).slice(-3);
  if (!first || !second || !third) return false;
  const period = third.first - second.first;
  return (
    Math.abs(second.first - first.first - period) <= REGULAR.slack * period &&
    today <= third.last + (1 + REGULAR.grace) * period
  );
}
