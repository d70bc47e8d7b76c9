import type { VisibleCatalog } from "#catalog/access";
import { describeNodes, LineageGraph } from "#catalog/lineage";
import type { Direction } from "#catalog/model/graph.ts";
import { derivedEdgesOf } from "#catalog/store";

const NEIGHBOURS_SHOWN = 30;

/** What a routine's body names, and the views, routines and tables that are made with it. */
export function routineNeighbours(catalog: VisibleCatalog, id: number) {
  const graph = new LineageGraph(catalog);
  const written = new Set(
    derivedEdgesOf(catalog, [id], "down").flatMap(({ origin, to }) => (origin === "routine" ? to : [])),
  );
  const side = (direction: Direction, isWanted = (_node: number) => true) => {
    const nodes = [...describeNodes(graph, graph.neighboursOf(id, direction).filter(isWanted)).values()];
    const items = nodes.sort((a, b) => a.name.localeCompare(b.name)).slice(0, NEIGHBOURS_SHOWN);
    return { total: nodes.length, items };
  };
  return {
    callers: side("down", (node) => !written.has(node)),
    uses: side("up"),
    writes: side("down", (node) => written.has(node)),
  };
}

export type RoutineNeighbours = ReturnType<typeof routineNeighbours>;
