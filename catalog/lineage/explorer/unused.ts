import { groupBy } from "../../model/group-by.ts";
import { recentUsage } from "../../usage/totals.ts";
import type { LineageGraph } from "../graph.ts";
import { MOST_NODES } from "../read-lineage.ts";
import { walk } from "../walk.ts";

/**
 * The nodes downstream of `root` that nobody read lately, and that lead to nothing that anybody read.
 * One that no job log covers may be in use, and so may one beyond which the walk did not look.
 */
export function unusedBranches(graph: LineageGraph, root: number): Set<number> {
  const { reached, steps, truncated } = graph.walk([root], "down", { limit: MOST_NODES });
  const ids = reached.map(({ vertex }) => vertex);
  const usage = recentUsage(graph.catalog, ids);
  const unfinishedFrom = truncated ? (reached.at(-1)?.distance ?? 0) - 1 : Infinity;
  const mayBeUsed = reached
    .filter(({ vertex, distance }) => usage.get(vertex)?.reads !== 0 || distance >= unfinishedFrom)
    .map(({ vertex }) => vertex);

  const parents = groupBy(steps.map(({ from, to }) => [to, from]));
  const needed = walk({
    starts: [root, ...mayBeUsed],
    keyOf: (id) => id,
    stepsFrom: (frontier) => frontier.flatMap((id) => parents.get(id) ?? []),
    endOf: (id: number) => id,
  });
  const unused = new Set(ids);
  for (const { vertex } of needed.reached) unused.delete(vertex);
  return unused;
}
