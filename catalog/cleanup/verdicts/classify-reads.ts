import { groupBy } from "#catalog/util/group-by.ts";
import { type History, inOrder, type ReadSeries } from "../log-history.ts";
import type { Dependency, VerdictInput } from "./judge.ts";
import { type ReadPeriod, readPeriodOf } from "./read-period.ts";

interface ReadContext {
  today: number;
  firstDayOfWindow: number;
  hasGap(from: number, to: number): boolean;
  /** Whether a table that a read builds is judged too, was removed through cleanup, or is neither. */
  standingOf(node: number): "judged" | "removed" | "outside";
}

type ClassifiedReads = Pick<VerdictInput, "use" | "onlyRefreshed" | "readBlindly"> & {
  lastUseDay: number | null;
  /** The assets that it is read to build, each with the reason that this would give for keeping it. */
  builds: { child: number; ground: Dependency["ground"] }[];
};

/** Splits an asset's reads into direct use, and use that counts only if the table that it builds is needed. */
export function classifyReads({ reads, blindReads }: History, context: ReadContext): ClassifiedReads {
  const purposeOf = ({ built }: ReadSeries) => (built === null ? "outside" : context.standingOf(built));
  const isRecent = ({ lastDay }: ReadSeries) => lastDay >= context.firstDayOfWindow;
  const isRefresh = ({ kind, trigger }: ReadSeries) => kind === "dashboard" && trigger === "schedule";
  const final = reads.filter((series) => purposeOf(series) === "outside");
  const building = reads.filter((series) => purposeOf(series) === "judged");
  const recent = final.filter(isRecent);
  const inDemand = recent.some((series) => !isRefresh(series));
  const periods = inDemand
    ? undefined
    : periodsOf([...final.filter((series) => !isRecent(series)), ...building], context);
  const period = final.map((series) => periods?.get(series)).find(Boolean);

  return {
    use: recent.length > 0 ? "read" : period,
    onlyRefreshed: recent.length > 0 && !inDemand && !period,
    readBlindly: blindReads.some(isRecent) || periodsOf(blindReads, context).size > 0,
    lastUseDay: final[0]?.lastDay ?? null,
    builds: building.flatMap((series) => {
      const ground = isRecent(series) ? "builds" : periods?.get(series);
      return ground && series.built !== null ? { child: series.built, ground } : [];
    }),
  };
}

/**
 * One account may run many jobs, and a job may change its account, its SQL or its target. So a period is looked for in
 * all the reads together, and in each group that shares one of these.
 */
function periodsOf(all: ReadSeries[], { today, hasGap }: ReadContext): Map<ReadSeries, ReadPeriod> {
  const readers = groupBy(
    all.flatMap((series) => {
      const { account, kind, tool, origin, built, days, queries } = series;
      const keys = [
        {},
        { account },
        { kind },
        { built },
        { tool, origin },
        { account, tool, origin },
        { account, built },
      ];
      return [
        ...keys.map((key) => [JSON.stringify(key), { series, days }] as const),
        ...[...groupBy(queries)].map(([queryId, days]) => [String(queryId), { series, days }] as const),
      ];
    }),
  );
  const periods = new Map<ReadSeries, ReadPeriod>();
  for (const members of readers.values()) {
    const period = readPeriodOf(inOrder(members.flatMap(({ days }) => days)), today, hasGap);
    if (period) for (const { series } of members) periods.set(series, period);
  }
  return periods;
}
