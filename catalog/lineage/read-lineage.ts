import { z } from "zod";
import type { VisibleCatalog } from "#catalog/access";
import type { Flow, Origin } from "#catalog/model/derivation.ts";
import type { Direction, Edge } from "#catalog/model/graph.ts";
import type { LineageGap } from "#catalog/model/lineage-gaps.ts";
import { pathsByNode, Schemas } from "./column-links.ts";
import { resolveColumn, walkColumn } from "./column-walk.ts";
import { type Counts, countSide } from "./counts.ts";
import { Formulas } from "./formulas.ts";
import { LineageGraph, type WalkLimits } from "./graph.ts";
import { describeNodes, type LineageNode, resolveStart } from "./nodes.ts";
import { gapsAlong, type Walked } from "./walk-gaps.ts";

export const MAX_NODES = 20_000;

export const columnParam = z.string().trim().max(4_096).optional();

export const lineageQuery = z.object({
  direction: z.enum(["up", "down", "both"]).default("both"),
  depth: z.coerce.number().int().min(0).optional(),
  limit: z.coerce.number().int().min(1).max(MAX_NODES).default(2_000),
  column: columnParam,
});

export const sidesOf = (direction: Direction | "both"): Direction[] =>
  direction === "both" ? ["up", "down"] : [direction];

interface EdgeFacts {
  /** For an edge between tables. */
  origins?: Origin[];
  lastSeenAt?: number;
  /** For an edge between columns. */
  fromColumn?: string;
  toColumn?: string;
  flow?: Flow;
}

export interface Lineage {
  /** The asset itself first, then the nearest. `distance` counts hops, and is negative upstream. */
  nodes: (LineageNode & { distance: number; upstream: Counts; downstream: Counts })[];
  edges: ({
    from: string;
    to: string;
    /** For an edge between columns: how `toColumn` is computed. Null where no SQL that the caller may read tells. */
    expression?: string | null;
  } & EdgeFacts)[];
  /** `limit` left out something within `depth`. */
  truncated: boolean;
  /** More lies beyond `depth`. */
  continues: boolean;
  /** Why the answer may be incomplete. */
  gaps: LineageGap[];
}

interface Side extends Walked {
  reached: { node: number; distance: number }[];
  edges: (Edge & EdgeFacts)[];
  continues: boolean;
}

/** Walks one side of an asset, or of one of its columns. */
export function sideReader(graph: LineageGraph, name: string, column: string | undefined) {
  const asset = resolveStart(graph, name);
  const schemas = new Schemas(graph.catalog);
  const start = column ? resolveColumn(schemas, asset, column) : undefined;

  return (direction: Direction, limits: WalkLimits): Side => {
    if (!start) {
      const { reached, steps, ...ending } = graph.walk([asset.id], direction, limits);
      const nodes = reached.map(({ vertex, distance }) => ({ node: vertex, distance }));
      return { direction, reached: nodes, tables: nodes.map(({ node }) => node), edges: steps, ...ending };
    }
    const { reached, steps, ...ending } = walkColumn(graph, schemas, start, direction, limits);
    const nodes = reached.map(({ vertex, distance }) => ({ node: vertex.node, distance }));
    const edges = steps.map(({ from, to, flow }) => ({
      from: from.node,
      to: to.node,
      fromColumn: from.path,
      toColumn: to.path,
      flow,
    }));
    const columns = pathsByNode(reached.map(({ vertex }) => vertex));
    return { direction, reached: nodes, columns, edges, ...ending };
  };
}

export function readLineage(
  catalog: VisibleCatalog,
  name: string,
  { direction, column, ...limits }: z.output<typeof lineageQuery>,
): Lineage {
  const graph = new LineageGraph(catalog);
  const readSide = sideReader(graph, name, column);
  const sides = sidesOf(direction).map((side) => readSide(side, limits));

  const distances = new Map<number, number>();
  const nearestFirst = sides
    .flatMap(({ direction, reached }) =>
      reached.map(({ node, distance }) => ({ node, distance: direction === "up" ? 0 - distance : distance })),
    )
    .sort((a, b) => Math.abs(a.distance) - Math.abs(b.distance));
  for (const { node, distance } of nearestFirst) if (!distances.has(node)) distances.set(node, distance);

  const ids = [...distances.keys()];
  const nodes = describeNodes(graph, ids);
  const [upstream, downstream] = [countSide(graph, ids, "up"), countSide(graph, ids, "down")];
  // A cycle's edges are met from both sides.
  const edges = new Map(
    sides
      .flatMap(({ edges }) => edges)
      .map((it) => [`${it.from} ${it.to} ${it.fromColumn}\n${it.toColumn}`, it]),
  );
  const formulas = new Formulas(graph);
  const nodeOf = (id: number) => nodes.get(id) as LineageNode;
  return {
    nodes: [...distances].map(([id, distance]) => ({
      ...nodeOf(id),
      distance,
      upstream: upstream.get(id) as Counts,
      downstream: downstream.get(id) as Counts,
    })),
    edges: [...edges.values()].map((edge) => ({
      ...edge,
      from: nodeOf(edge.from).name,
      to: nodeOf(edge.to).name,
      ...(column && { expression: formulas.expressionOf(edge) }),
    })),
    truncated: sides.some(({ truncated }) => truncated),
    continues: sides.some(({ continues }) => continues),
    gaps: gapsAlong(graph, sides),
  };
}
