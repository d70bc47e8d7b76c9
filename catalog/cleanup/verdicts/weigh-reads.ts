import { groupBy } from "#catalog/util/group-by.ts";
import { type History, inOrder, type ReadSeries } from "../log-history.ts";
import type { Subject, Support } from "./judge.ts";
import { type Rhythm, rhythmOf } from "./rhythm.ts";

interface Scales {
  today: number;
  firstDayOfWindow: number;
  hasGap(from: number, to: number): boolean;
  /** What a built table is: judged beside this one, removed through cleanup, or anything else. */
  standingOf(node: number): "judged" | "removed" | "outside";
}

type Weighed = Pick<Subject, "use" | "onlyRefreshed" | "readBlindly"> & {
  lastUseDay: number | null;
  /** The assets that it is read to build, with the ground that each would give it. */
  builds: { child: number; ground: Support["ground"] }[];
};

/** Sorts an asset's reads into use that stands by itself, and use that counts only if what it builds is needed. */
export function weighReads({ reads, blindReads }: History, scales: Scales): Weighed {
  const standing = ({ built }: ReadSeries) => (built === null ? "outside" : scales.standingOf(built));
  const isRecent = ({ lastDay }: ReadSeries) => lastDay >= scales.firstDayOfWindow;
  const isRefresh = ({ kind, trigger }: ReadSeries) => kind === "dashboard" && trigger === "schedule";
  const final = reads.filter((series) => standing(series) === "outside");
  const building = reads.filter((series) => standing(series) === "judged");
  const recent = final.filter(isRecent);
  const inDemand = recent.some((series) => !isRefresh(series));
  const rhythms = inDemand
    ? undefined
    : rhythmsOf([...final.filter((series) => !isRecent(series)), ...building], scales);
  const rhythm = final.map((series) => rhythms?.get(series)).find(Boolean);

  return {
    use: recent.length > 0 ? "read" : rhythm,
    onlyRefreshed: recent.length > 0 && !inDemand && !rhythm,
    readBlindly: blindReads.some(isRecent) || rhythmsOf(blindReads, scales).size > 0,
    lastUseDay: final[0]?.lastDay ?? null,
    builds: building.flatMap((series) => {
      const ground = isRecent(series) ? "builds" : rhythms?.get(series);
      return ground && series.built !== null ? { child: series.built, ground } : [];
    }),
  };
}

/**
 * One account may run many jobs, and a job may change its account, its text or the table that it builds. A rhythm
 * is therefore sought in all the reads together, and in each set of them that has one of these in common.
 */
function rhythmsOf(all: ReadSeries[], { today, hasGap }: Scales): Map<ReadSeries, Rhythm> {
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
  const rhythms = new Map<ReadSeries, Rhythm>();
  for (const members of readers.values()) {
    const rhythm = rhythmOf(inOrder(members.flatMap(({ days }) => days)), today, hasGap);
    if (rhythm) for (const { series } of members) rhythms.set(series, rhythm);
  }
  return rhythms;
}
