import { type Direction, farEnd, nearEnd } from "#catalog/model/graph.ts";
import type { LineageGraph } from "./graph.ts";

export interface Counts {
  direct: number;
  /** At any distance. */
  total: number;
  /** False where counting stopped early, so that `total` is a lower bound. */
  exact: boolean;
}

const MAX_NODES_READ = 20_000;
const MAX_VISITS = 4_000_000;

interface Vertex {
  next: Vertex[];
  countedFor?: number;
}

/** How much lies on one side of each node. The work is bounded, however large the warehouse. */
export function countSide(graph: LineageGraph, nodes: number[], direction: Direction): Map<number, Counts> {
  const { reached, steps, truncated } = graph.walk(nodes, direction, { limit: MAX_NODES_READ });
  const vertices = new Map<number, Vertex>(reached.map(({ vertex }) => [vertex, { next: [] }]));
  for (const edge of steps) {
    vertices.get(nearEnd(edge, direction))?.next.push(vertices.get(farEnd(edge, direction)) as Vertex);
  }
  // A truncated walk has read only part of what leaves its last two levels.
  const lastDistance = reached.at(-1)?.distance ?? 0;
  const unfinished = new Set(
    reached
      .filter(({ distance }) => truncated && distance >= lastDistance - 1)
      .map(({ vertex }) => vertices.get(vertex)),
  );

  const allowance = MAX_VISITS / nodes.length;
  const count = (node: number): Counts => {
    const start = vertices.get(node) as Vertex;
    const queue = [start];
    start.countedFor = node;
    let visits = 0;
    let exact = true;
    for (const vertex of queue) {
      exact &&= visits <= allowance && !(truncated && unfinished.has(vertex));
      if (visits > allowance) break;
      visits += vertex.next.length;
      for (const next of vertex.next) {
        if (next.countedFor !== node) queue.push(next);
        next.countedFor = node;
      }
    }
    const direct = graph.countNeighbours(node, direction);
    return { direct, total: Math.max(direct, queue.length - 1), exact };
  };
  return new Map([...new Set(nodes)].map((node) => [node, count(node)]));
}
