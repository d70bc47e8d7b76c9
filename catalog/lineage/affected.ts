// What a change to a table or column affects, and how.

import type { Edge } from "#catalog/model/graph.ts";
import type { DerivedEdgeWithColumns } from "#catalog/store";
import { type NodeColumn, pathsByNode, type Schemas } from "./column-links.ts";
import { overlap } from "./column-paths.ts";
import { walkColumn } from "./column-walk.ts";
import type { LineageGraph } from "./graph.ts";
import { MAX_NODES } from "./read-lineage.ts";

/**
 * - `values`: it is built from the table, or has columns that are made from the column.
 * - `rows`: it joins, filters, groups or orders by the column, or is built from something that does.
 * - `possible`: which columns it uses is not known in full, or it is built from such a thing.
 */
export type Effect = "values" | "rows" | "possible";

export interface Affected {
  node: number;
  distance: number;
  /** The parent through which the change arrives first. */
  via?: number;
  effect: Effect;
  /** Its own columns that carry the value. */
  columns: string[];
}

interface Reach {
  /** Beginning with the table itself. */
  affected: Affected[];
  truncated: boolean;
}

export function affectedByTable(graph: LineageGraph, id: number): Reach {
  const { reached, truncated } = graph.walk([id], "down", { limit: MAX_NODES });
  const affected = reached.map(
    ({ vertex, distance, via }): Affected => ({
      node: vertex,
      distance,
      via: via?.from,
      effect: "values",
      columns: [],
    }),
  );
  return { affected, truncated };
}

export function affectedByColumn(graph: LineageGraph, schemas: Schemas, start: NodeColumn): Reach {
  const values = walkColumn(graph, schemas, start, "down", { limit: MAX_NODES });
  const paths = pathsByNode(values.reached.map(({ vertex }) => vertex));
  const affected = new Map<number, Affected>();
  const add = (next: Omit<Affected, "columns">) => {
    if (!affected.has(next.node)) affected.set(next.node, { ...next, columns: paths.get(next.node) ?? [] });
  };
  for (const { vertex, distance, via } of values.reached) {
    add({ node: vertex.node, distance, via: via?.from.node, effect: "values" });
  }

  const decidesRows = ({ from, use }: DerivedEdgeWithColumns) =>
    use.conditions.some((condition) => paths.get(from)?.some((path) => overlap(path, condition)));
  const consumers = new Map<Effect, Edge[]>([
    ["rows", []],
    ["possible", []],
  ]);
  for (const edge of graph.usesOf(paths.keys(), "down")) {
    const { from, to, use } = edge;
    if (decidesRows(edge)) consumers.get("rows")?.push({ from, to });
    if (!use.complete) consumers.get("possible")?.push({ from, to });
  }

  let { truncated } = values;
  for (const [effect, edges] of consumers) {
    const follow = (from: number, node: number) =>
      add({ node, distance: (affected.get(from)?.distance ?? 0) + 1, via: from, effect });
    for (const { from, to } of edges) follow(from, to);
    // If a table's rows change, so does everything made from it, whichever columns that uses.
    const onward = graph.walk([...new Set(edges.map(({ to }) => to))], "down", { limit: MAX_NODES });
    for (const { vertex, via } of onward.reached) if (via) follow(via.from, vertex);
    truncated ||= onward.truncated;
  }
  return { affected: [...affected.values()], truncated };
}
