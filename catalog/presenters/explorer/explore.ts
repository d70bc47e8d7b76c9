import { z } from "zod";
import type { VisibleCatalog } from "#catalog/access";
import { type NodeTrouble, troubleOfNodes } from "#catalog/health";
import { readProfiles, recentUsage } from "#catalog/inventory";
import {
  type Counts,
  columnParam,
  countSide,
  describeNodes,
  gapsAlong,
  gapsOf,
  LineageGraph,
  type LineageNode,
  MAX_NODES,
  pathsByNode,
  resolveStart,
  Schemas,
  type TableEdge,
} from "#catalog/lineage";
import type { AssetProfile } from "#catalog/model/asset.ts";
import { parseExpansions, parseIds } from "#catalog/model/explorer-state.ts";
import { type Direction, walk } from "#catalog/model/graph.ts";
import type { LineageGap } from "#catalog/model/lineage-gaps.ts";
import type { TraceGap } from "#catalog/store";
import { groupBy } from "#catalog/util/group-by.ts";
import { flagParam } from "#catalog/util/validation.ts";
import { nodeParam } from "../edge-evidence.ts";
import { linksBetween, type Row, type RowLink, rowsOf, traceColumn } from "./rows.ts";
import { type Group, VisibleGraph } from "./visible-graph.ts";

/**
 * The nodes downstream of `root` that nobody read lately, directly or through their descendants. A node does not count
 * if no job log covers it, or if the walk stopped there.
 */
function unusedBranches(graph: LineageGraph, root: number): Set<number> {
  const { reached, steps, truncated } = graph.walk([root], "down", { limit: MAX_NODES });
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

const MAX_CARDS = { unfolded: 200, everything: 5_000 };

/** All that is upstream or downstream of `root`, nearest first, so that a full graph loses the farthest. */
function wholeLineage(graph: LineageGraph, root: number) {
  const sides = (["up", "down"] as const).map((direction) => ({
    direction,
    ...graph.walk([root], direction, { limit: MAX_NODES }),
  }));
  const reached = sides.flatMap((side) => side.reached).sort((a, b) => a.distance - b.distance);
  const walks = sides.map(({ direction, reached, truncated }) => {
    return { direction, tables: reached.map(({ vertex }) => vertex), truncated };
  });
  return {
    nodes: reached.map(({ vertex }) => vertex),
    truncated: sides.some((side) => side.truncated),
    walks,
  };
}

const listParam = z.string().max(2_048).optional();

export const exploreQuery = z.object({
  open: listParam.describe("The sides that were opened, in order, such as 12u.15d"),
  columns: listParam.describe("The ids of the cards that show their columns, such as 12.15"),
  column: columnParam.describe("A column whose whole path is shown"),
  of: nodeParam.optional().describe("The id of the node that has that column, if not the asset itself"),
  hideUnused: flagParam,
  everything: flagParam.describe("Show all that is upstream or downstream, up to 5,000 cards"),
});

export interface Side extends Counts {
  /** Direct neighbours that have no card. */
  unshown: number;
  isOpen: boolean;
}

export interface Card extends LineageNode, Record<Direction, Side> {
  /** Null outside the catalog. */
  profile: Pick<
    AssetProfile,
    "owners" | "usage" | "kind" | "status" | "certified" | "deprecation" | "modifiedAt"
  > | null;
  /** The start of its description, in Markdown. */
  summary: string | null;
  gap: TraceGap | null;
  trouble: NodeTrouble | null;
  columnCount: number;
  rows: Row[];
}

export interface Exploration {
  root: number;
  cards: Card[];
  groups: Group[];
  edges: TableEdge[];
  links: RowLink[];
  /** Null too where the column that was asked for does not exist. */
  traced: { node: number; path: string; truncated: boolean } | null;
  unusedCount: number;
  /** The whole lineage was asked for. */
  everything: boolean;
  /** There is no room for more cards. */
  truncated: boolean;
  /** Of the whole lineage, or of the traced column's, also where that is not drawn. */
  gaps: LineageGap[];
}

const SUMMARY_LENGTH = 400;

/** All that the graph draws for one address, so that each step of exploring is one request. */
export function explore(
  catalog: VisibleCatalog,
  name: string,
  query: z.output<typeof exploreQuery>,
): Exploration {
  const graph = new LineageGraph(catalog);
  const schemas = new Schemas(catalog);
  const root = resolveStart(graph, name).id;
  const unused = query.hideUnused ? unusedBranches(graph, root) : new Set<number>();

  const unfolding = new VisibleGraph(
    graph,
    unused,
    query.everything ? MAX_CARDS.everything : MAX_CARDS.unfolded,
  );
  const openings = parseExpansions(query.open);
  const whole = query.everything ? wholeLineage(graph, root) : undefined;
  unfolding.show(whole?.nodes.filter((node) => !unused.has(node)) ?? [root]);
  for (const direction of ["up", "down"] as const) unfolding.open({ node: root, direction });
  for (const opening of openings) unfolding.open(opening);

  const { column, of = root } = query;
  const holder = describeNodes(graph, [of]).get(of);
  const start = column && holder && holder.kind !== "dataset" ? schemas.find(of, column) : undefined;
  const path = start && traceColumn(graph, schemas, start);
  const onPath = pathsByNode(path?.columns ?? []);
  // Expansions of cards that are shown only because they lie on the traced column's path.
  const waited = openings.filter(({ node }) => !unfolding.shown.has(node));
  unfolding.show([...onPath.keys()].filter((node) => !unused.has(node)));
  for (const opening of waited) unfolding.open(opening);

  const ids = [...unfolding.shown];
  const opened = parseIds(query.columns);
  const rows = new Map(
    ids.map((id) => [id, rowsOf(schemas, id, opened.filter((it) => it === id).length, onPath.get(id) ?? [])]),
  );
  return {
    root,
    cards: cardsOf(graph, unfolding, rows),
    groups: unfolding.groups(),
    edges: graph.edgesOf(ids, "up").filter(({ from }) => unfolding.shown.has(from)),
    links: linksBetween(graph, schemas, rows, path),
    traced: path ? { ...path.start, truncated: path.truncated } : null,
    unusedCount: unused.size,
    everything: query.everything,
    truncated: unfolding.isFull || Boolean(whole?.truncated),
    gaps: gapsAlong(graph, path?.walks ?? wholeLineage(graph, root).walks),
  };
}

function cardsOf(graph: LineageGraph, unfolding: VisibleGraph, rows: Map<number, Row[]>): Card[] {
  const ids = [...unfolding.shown];
  const nodes = describeNodes(graph, ids);
  const profiles = new Map(readProfiles(graph.catalog, ids).map((profile) => [profile.id, profile]));
  const gaps = gapsOf(graph.catalog, ids);
  const troubles = troubleOfNodes(graph, ids);
  const counts = { up: countSide(graph, ids, "up"), down: countSide(graph, ids, "down") };
  const sideOf = (id: number, direction: Direction): Side => ({
    ...(counts[direction].get(id) as Counts),
    unshown: unfolding.countUnshown(id, direction),
    isOpen: unfolding.isOpen(id, direction),
  });
  const brief = ({ owners, usage, kind, status, certified, deprecation, modifiedAt }: AssetProfile) => {
    return { owners, usage, kind, status, certified, deprecation, modifiedAt };
  };

  return ids.map((id) => {
    const profile = profiles.get(id);
    return {
      ...(nodes.get(id) as LineageNode),
      up: sideOf(id, "up"),
      down: sideOf(id, "down"),
      profile: profile ? brief(profile) : null,
      summary: profile?.description?.slice(0, SUMMARY_LENGTH).split(/\n\s*\n/)[0] ?? null,
      gap: gaps.get(id) ?? null,
      trouble: troubles.get(id) ?? null,
      columnCount: profile?.columnCount ?? 0,
      rows: rows.get(id) ?? [],
    };
  });
}
