// Where a walk of the graph may have missed something.

import { and, eq, inArray, ne } from "drizzle-orm";
import { isRestrictedFromAny } from "#catalog/access";
import type { ColumnUse } from "#catalog/model/derivation.ts";
import type { Direction } from "#catalog/model/graph.ts";
import { type LineageGap, lineageGap } from "#catalog/model/lineage-gaps.ts";
import { derivedEdgesOf, type TraceGap, usesOf, wholeOf } from "#catalog/store";
import { inList } from "#db/queries.ts";
import { assets } from "#db/schema/inventory.ts";
import { traces } from "#db/schema/lineage.ts";
import { hopsThrough, overlap } from "./column-paths.ts";
import type { LineageGraph } from "./graph.ts";
import { describeNodes } from "./nodes.ts";

export interface Walked {
  direction: Direction;
  /** The nodes that were followed as a whole. */
  tables?: number[];
  /** The nodes of which only these columns were followed. */
  columns?: Map<number, string[]>;
  truncated: boolean;
}

type Found = [reason: LineageGap["reason"], node?: number];

/** Whatever has one of these may read any table. */
export const READS_ANYTHING: TraceGap[] = ["no-sql", "dynamic-sql"];

/** Downstream, an asset that was not reached is a possible reader if it has one of the gaps in `suspect`. */
export function gapsAlong(graph: LineageGraph, walks: Walked[], suspect = READS_ANYTHING): LineageGap[] {
  const found = walks.flatMap((walked): Found[] => {
    const nodes = [...new Set([...(walked.tables ?? []), ...(walked.columns?.keys() ?? [])])];
    return [
      ...(crossesRestricted(graph, walked) ? [["restricted"] as Found] : []),
      ...(walked.direction === "up" ? unknownParents(graph, nodes) : []),
      ...unknownColumns(graph, walked),
      ...(walked.direction === "down" ? possibleReaders(graph, new Set(nodes), suspect) : []),
      ...(walked.truncated ? [["truncated"] as Found] : []),
    ];
  });
  const nodes = describeNodes(graph, new Set(found.flatMap(([, node]) => node ?? [])));
  return [...new Map(found.map((gap) => [gap.join(), gap])).values()].flatMap(([reason, node]) => {
    if (node === undefined) return lineageGap(reason);
    const name = nodes.get(node)?.name;
    return name ? lineageGap(reason, name) : [];
  });
}

function unknownParents(graph: LineageGraph, nodes: number[]): Found[] {
  const traced = graph.catalog.db.select().from(traces).where(inList(traces.assetId, nodes)).all();
  return [
    ...traced.flatMap(({ assetId, gap, pending }): Found[] =>
      gap || pending ? [[gap ?? "untraced", assetId]] : [],
    ),
    ...nodes
      .filter((node) => node < 0 && graph.countNeighbours(node, "up") === 0)
      .map((node): Found => ["uncatalogued", node]),
  ];
}

function unknownColumns(graph: LineageGraph, { direction, columns }: Walked): Found[] {
  const found: Found[] = [];
  for (const { to, use } of graph.usesOf(columns?.keys() ?? [], direction))
    if (!use.complete) found.push(["columns", to]);
  return found;
}

function possibleReaders({ catalog }: LineageGraph, reached: Set<number>, suspect: TraceGap[]): Found[] {
  return catalog.db
    .select({ id: assets.id })
    .from(traces)
    .crossJoin(assets)
    .where(and(inArray(traces.gap, suspect), eq(assets.id, traces.assetId), ne(assets.status, "missing")))
    .all()
    .filter(({ id }) => !reached.has(id))
    .map(({ id }) => ["possible-reader", id]);
}

/** The graph leaves hidden edges out, so this asks the whole catalog. It tells no more than that there is one. */
function crossesRestricted(graph: LineageGraph, { direction, tables = [], columns }: Walked): boolean {
  if (!isRestrictedFromAny(graph.catalog)) return false;
  const whole = wholeOf(graph.catalog);
  if (derivedEdgesOf(whole, tables, direction).some((edge) => !graph.canSee(edge))) return true;
  // Read to the end first, as judging a name may need the connection.
  return [...usesOf(whole, columns?.keys() ?? [], direction)].some(
    (edge) =>
      !graph.canSee(edge) &&
      mayUse(edge.use, columns?.get(direction === "up" ? edge.to : edge.from) ?? [], direction),
  );
}

function mayUse(use: ColumnUse, paths: string[], direction: Direction): boolean {
  const hopsOf = hopsThrough(use.edges, direction);
  const others =
    direction === "down" ? [...use.conditions, ...(use.mentions ?? []), ...(use.required ?? [])] : [];
  return (
    !use.complete || paths.some((path) => hopsOf(path).length > 0 || others.some((it) => overlap(it, path)))
  );
}
