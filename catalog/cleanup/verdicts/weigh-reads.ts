import { groupBy } from "../../model/group-by.ts";
import { type History, inOrder, type ReadSeries } from "../log-history.ts";
import type { Subject, Support } from "./judge.ts";
import { type Rhythm, rhythmOf } from "./rhythm.ts";

export interface Scales {
  today: number;
  firstDayOfWindow: number;
  hasGap(from: number, to: number): boolean;
  /** What a built table is: judged beside this one, removed through cleanup, or anything else. */
  standingOf(node: number): "judged" | "removed" | "outside";
}

export type Weighed = Pick<Subject, "use" | "onlyRefreshed" | "readBlindly"> & {
  lastUseDay: number | null;
  /** The assets that it is read to build, with the ground that each would give it. */
  builds: { child: number; ground: Support["ground"] }[];
};

/** Sorts an asset's reads into use that stands by itself, and use that counts only if what it builds is needed. */
export function weighReads({ reads, lastBlindDay }: History, scales: Scales): Weighed {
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
    readBlindly: lastBlindDay >= scales.firstDayOfWindow,
    lastUseDay: final[0]?.lastDay ?? null,
    builds: building.flatMap((series) => {
      const ground = isRecent(series) ? "builds" : rhythms?.get(series);
      return ground && series.built !== null ? { child: series.built, ground } : [];
    }),
  };
}

/**
 * A reader is an account. One account may run many jobs, and one job may build a new table each time, so a
 * rhythm is sought in the account's reads as a whole, in each of its jobs' and in each table's that it builds.
 */
function rhythmsOf(all: ReadSeries[], { today, hasGap }: Scales): Map<ReadSeries, Rhythm> {
  const readers = groupBy(
    all.flatMap((series) => {
      const { account, tool, origin, built } = series;
      return [[account], [account, tool, origin], [account, built]].map(
        (key) => [JSON.stringify(key), series] as const,
      );
    }),
  );
  const rhythms = new Map<ReadSeries, Rhythm>();
  for (const members of readers.values()) {
    const rhythm = rhythmOf(inOrder(members.flatMap(({ days }) => days)), today, hasGap);
    if (rhythm) for (const series of members) rhythms.set(series, rhythm);
  }
  return rhythms;
}
