import type { Counts } from "#catalog/lineage";
import type { Flow, Origin } from "#catalog/model/derivation.ts";
import type { Direction } from "#catalog/model/graph.ts";
import { type TOOLS, toolNamed } from "#catalog/model/tools/registry.ts";
import { formatNumber } from "#catalog/util/format.ts";

export const SIDES: Record<Direction, string> = { up: "upstream", down: "downstream" };

const ORIGINS: Record<Exclude<Origin, keyof typeof TOOLS>, string> = {
  view: "SQL definition",
  routine: "Procedure",
  copy: "Snapshot or clone",
  job: "Logged job",
  dashboard: "Logged queries",
  definition: "Onboarding definition",
};

export const originTitle = (origin: Origin): string =>
  toolNamed(origin)?.title ?? ORIGINS[origin as keyof typeof ORIGINS];

export const FLOWS: Record<Flow, string> = { copied: "Unchanged", picked: "Picked", computed: "Computed" };

export const totalOf = ({ total, exact }: Counts): string => formatNumber(total) + (exact ? "" : "+");

export function describeCounts(counts: Counts): string {
  if (counts.total === 0) return "None";
  const direct = `${formatNumber(counts.direct)} direct`;
  return counts.total === counts.direct && counts.exact ? direct : `${direct}, ${totalOf(counts)} in all`;
}
