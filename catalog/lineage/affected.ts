// What a change to a table or column affects, how, and what breaks if it is dropped or renamed.

import { type ColumnUse, flowOf, requiredBy } from "#catalog/model/derivation.ts";
import type { Effect } from "#catalog/model/effects.ts";
import { type Edge, walk } from "#catalog/model/graph.ts";
import type { LineageGap } from "#catalog/model/lineage-gaps.ts";
import { columnKeyOf, type NodeColumn, pathsByNode, type Schemas } from "./column-links.ts";
import { hopsThrough, isWithin, overlap } from "./column-paths.ts";
import { walkColumn } from "./column-walk.ts";
import type { LineageGraph } from "./graph.ts";
import { MAX_NODES } from "./read-lineage.ts";
import { gapsAlong, READS_ANYTHING, type Walked } from "./walk-gaps.ts";

export interface Affected {
  node: number;
  distance: number;
  /** The parent through which the change arrives first. */
  via?: number;
  effect: Effect;
  /** It is known to stop working, or to stop being built, if the table or column is dropped or renamed. */
  breaks: boolean;
  /** Its own columns that carry the value. */
  columns: string[];
}

interface Reach {
  /** Beginning with the table itself. */
  affected: Affected[];
  truncated: boolean;
  gaps: LineageGap[];
}

/** Before a change, even a view over an unknown routine is worth a look. */
const gapsOf = (graph: LineageGraph, walked: Omit<Walked, "direction">) =>
  gapsAlong(graph, [{ ...walked, direction: "down" }], [...READS_ANYTHING, "routine"]);

/** All that stops with these nodes. A snapshot or clone was taken once, and stands without its source. */
function brokenWith(graph: LineageGraph, nodes: number[]) {
  return walk({
    starts: nodes,
    keyOf: (node) => node,
    stepsFrom: (frontier) =>
      graph.edgesOf(frontier, "down").filter(({ origins }) => origins.some((origin) => origin !== "copy")),
    endOf: ({ to }: Edge) => to,
    limit: MAX_NODES,
  });
}

export function affectedByTable(graph: LineageGraph, id: number): Reach {
  const { reached, truncated } = graph.walk([id], "down", { limit: MAX_NODES });
  const broken = new Set(brokenWith(graph, [id]).reached.map(({ vertex }) => vertex));
  const affected = reached.map(
    ({ vertex, distance, via }): Affected => ({
      node: vertex,
      distance,
      via: via?.from,
      effect: "values",
      breaks: vertex !== id && broken.has(vertex),
      columns: [],
    }),
  );
  return {
    affected,
    truncated,
    gaps: gapsOf(graph, { tables: affected.map(({ node }) => node), truncated }),
  };
}

/** A struct that is named as a whole survives the loss of a field. */
const needs = (use: ColumnUse, path: string) => requiredBy(use).some((required) => isWithin(required, path));

/** The edges whose SQL fails without the column. Through a `*` it just vanishes, and may be missed further on. */
function failingEdges(graph: LineageGraph, schemas: Schemas, start: NodeColumn) {
  const edges: Edge[] = [];
  const vanishFrom = (frontier: NodeColumn[]) => {
    const paths = pathsByNode(frontier);
    const vanished: NodeColumn[] = [];
    for (const { from, to, origin, use } of graph.usesOf(paths.keys(), "down")) {
      if (origin === "copy") continue;
      const lost = paths.get(from) ?? [];
      if (lost.some((path) => needs(use, path))) edges.push({ from, to });
      else
        for (const { far, flow } of lost.flatMap(hopsThrough(use.edges, "down"))) {
          const column = flowOf(flow) !== "computed" && schemas.find(to, far);
          if (column) vanished.push(column);
        }
    }
    return vanished;
  };
  const { truncated } = walk({
    starts: [start],
    keyOf: columnKeyOf,
    stepsFrom: vanishFrom,
    endOf: (column: NodeColumn) => column,
    limit: MAX_NODES,
  });
  return { edges: edges.filter(({ to }) => to !== start.node), truncated };
}

export function affectedByColumn(graph: LineageGraph, schemas: Schemas, start: NodeColumn): Reach {
  const values = walkColumn(graph, schemas, start, "down", { limit: MAX_NODES });
  const paths = pathsByNode(values.reached.map(({ vertex }) => vertex));
  const failing = failingEdges(graph, schemas, start);
  const breakage = brokenWith(graph, [...new Set(failing.edges.map(({ to }) => to))]);
  const broken = new Set(breakage.reached.map(({ vertex }) => vertex));
  let truncated = values.truncated || failing.truncated || breakage.truncated;

  const affected = new Map<number, Affected>();
  const add = (node: number, distance: number, via: number | undefined, effect: Effect) => {
    if (affected.has(node)) return;
    const breaks = node !== start.node && broken.has(node);
    affected.set(node, { node, distance, via, effect, breaks, columns: paths.get(node) ?? [] });
  };
  const follow = (effect: Effect, edges: Edge[]) => {
    for (const { from, to } of edges) add(to, (affected.get(from)?.distance ?? 0) + 1, from, effect);
  };
  const wholes = new Set(broken);
  // If a table's rows change, so does everything made from it, whichever columns that uses.
  const followToTheEnd = (effect: Effect, edges: Edge[]) => {
    const onward = graph.walk([...new Set(edges.map(({ to }) => to))], "down", { limit: MAX_NODES });
    follow(effect, [...edges, ...onward.reached.flatMap(({ via }) => via ?? [])]);
    for (const { vertex } of onward.reached) wholes.add(vertex);
    truncated ||= onward.truncated;
  };

  const deciding: Edge[] = [];
  const untraced: Edge[] = [];
  for (const { from, to, use } of graph.usesOf(paths.keys(), "down")) {
    if (use.conditions.some((condition) => paths.get(from)?.some((path) => overlap(path, condition))))
      deciding.push({ from, to });
    if (!use.complete) untraced.push({ from, to });
  }

  for (const { vertex, distance, via } of values.reached)
    add(vertex.node, distance, via?.from.node, "values");
  followToTheEnd("rows", deciding);
  follow("mention", failing.edges);
  follow(
    "input",
    breakage.reached.flatMap(({ via }) => via ?? []),
  );
  followToTheEnd("possible", untraced);
  const gaps = gapsOf(graph, { tables: [...wholes], columns: paths, truncated });
  return { affected: [...affected.values()], truncated, gaps };
}
