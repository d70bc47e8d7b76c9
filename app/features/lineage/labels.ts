import type { Counts } from "#catalog/lineage";
import type { Flow, Origin } from "#catalog/model/derivation.ts";
import type { Direction } from "#catalog/model/graph.ts";
import { type TOOLS, toolNamed } from "#catalog/model/tools/registry.ts";
import type { TraceGap } from "#catalog/store";
import { formatNumber } from "#catalog/util/format.ts";

export const SIDES: Record<Direction, string> = { up: "upstream", down: "downstream" };

const ORIGINS: Record<Exclude<Origin, keyof typeof TOOLS>, string> = {
  view: "SQL definition",
  routine: "Procedure",
  copy: "Snapshot or clone",
  job: "Logged job",
  definition: "Onboarding definition",
};

export const originTitle = (origin: Origin): string =>
  toolNamed(origin)?.title ?? ORIGINS[origin as keyof typeof ORIGINS];

export const FLOWS: Record<Flow, string> = { copied: "Unchanged", picked: "Picked", computed: "Computed" };

/** Each says why a view may have parents that are not shown. */
export const GAPS: Record<TraceGap, string> = {
  unparsed: "Its SQL could not be parsed, so only the tables that it names are traced.",
  "no-sql": "Its source did not give its SQL, so its parents are unknown.",
  routine: "It calls a routine whose body Helios does not have, which may read other tables.",
  "dynamic-sql": "It puts SQL together as it runs, which may read other tables.",
  "unresolved-table": "It names a table without a dataset, which is taken to be its own.",
};

export const totalOf = ({ total, exact }: Counts): string => formatNumber(total) + (exact ? "" : "+");

export function describeCounts(counts: Counts): string {
  if (counts.total === 0) return "None";
  const direct = `${formatNumber(counts.direct)} direct`;
  return counts.total === counts.direct && counts.exact ? direct : `${direct}, ${totalOf(counts)} in all`;
}
