import { z } from "zod";
import type { VisibleCatalog } from "#catalog/access";
import { type Direction, farEnd, nearEnd } from "#catalog/model/graph.ts";
import { type Paging, sliceOf } from "#catalog/util/paging.ts";
import { filterParam } from "#catalog/util/validation.ts";
import { type Counts, countSide } from "./counts.ts";
import { Formulas } from "./formulas.ts";
import { LineageGraph } from "./graph.ts";
import { describeNodes, type LineageNode } from "./nodes.ts";
import { lineageQuery, MAX_NODES, sideReader, sidesOf } from "./read-lineage.ts";
import { gapsAlong } from "./walk-gaps.ts";

export const edgeListQuery = z.object({
  direction: lineageQuery.shape.direction,
  column: lineageQuery.shape.column,
  filter: filterParam,
});

/** The graph as a list, nearest first and upstream before downstream. It goes to the end of every branch. */
export function listEdges(
  catalog: VisibleCatalog,
  name: string,
  { direction, column, filter, ...paging }: z.output<typeof edgeListQuery> & Paging,
) {
  const graph = new LineageGraph(catalog);
  const readSide = sideReader(graph, name, column);
  const directions = sidesOf(direction);
  const sides = directions.map((side) => readSide(side, { limit: MAX_NODES }));
  const nodes = describeNodes(
    graph,
    sides.flatMap(({ reached }) => reached.map(({ node }) => node)),
  );

  const all = sides.flatMap(({ direction, reached, edges }) => {
    const distances = new Map(reached.toReversed().map(({ node, distance }) => [node, distance]));
    return edges.map((edge) => ({
      ...edge,
      direction,
      hops: (distances.get(nearEnd(edge, direction)) ?? 0) + 1,
      near: nodes.get(nearEnd(edge, direction)) as LineageNode,
      far: nodes.get(farEnd(edge, direction)) as LineageNode,
    }));
  });
  const wanted = filter.toLowerCase();
  const matching = all
    .filter(({ far }) => `${far.name} ${far.title ?? ""}`.toLowerCase().includes(wanted))
    .sort(
      (a, b) =>
        directions.indexOf(a.direction) - directions.indexOf(b.direction) ||
        a.hops - b.hops ||
        Number(a.far.name > b.far.name) - Number(a.far.name < b.far.name),
    );

  const { items: shown, ...list } = sliceOf(matching, paging);
  const countsOn = (side: Direction) =>
    countSide(
      graph,
      shown.filter((row) => row.direction === side).map(({ far }) => far.id),
      side,
    );
  const formulas = new Formulas(graph);
  const counts = { up: countsOn("up"), down: countsOn("down") };
  return {
    ...list,
    items: shown.map((row) => ({
      ...row,
      ...(column && { expression: formulas.expressionOf(row) }),
      beyond: counts[row.direction].get(row.far.id) as Counts,
    })),
    truncated: sides.some(({ truncated }) => truncated),
    gaps: gapsAlong(graph, sides),
  };
}

export type EdgeList = ReturnType<typeof listEdges>;
