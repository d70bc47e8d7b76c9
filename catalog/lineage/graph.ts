import { hiddenByName, type VisibleCatalog } from "#catalog/access";
import type { Origin } from "#catalog/model/derivation.ts";
import { type Direction, type Edge, farEnd, nearEnd, type Walk, walk } from "#catalog/model/graph.ts";
import { type DerivedEdge, type DerivedEdgeWithColumns, derivedEdgesOf, usesOf } from "#catalog/store";

/** All that the sources say about one edge, merged. */
export interface TableEdge extends Edge {
  origins: Origin[];
  lastSeenAt: number;
}

export interface WalkLimits {
  depth?: number;
  limit?: number;
}

/**
 * Lineage as one caller may see it, read as far as it is asked for and kept for one request. Hidden assets
 * are left out here, so that no walk passes through them and nothing built on one can name or count them.
 */
export class LineageGraph {
  private readonly edges = { up: new Map<number, TableEdge[]>(), down: new Map<number, TableEdge[]>() };
  private readonly verdicts = new Map<string, boolean>();
  private readonly isHidden: ReturnType<typeof hiddenByName>;

  /** `isRemoved` takes edges out, to show the graph as it would be after a change. */
  constructor(
    readonly catalog: VisibleCatalog,
    private readonly isRemoved: (edge: Edge) => boolean = () => false,
  ) {
    this.isHidden = hiddenByName(catalog);
  }

  canSee(name: Pick<DerivedEdge, "project" | "dataset">): boolean {
    const key = `${name.project}.${name.dataset}`;
    const verdict = this.verdicts.get(key) ?? !this.isHidden(name);
    this.verdicts.set(key, verdict);
    return verdict;
  }

  /** The edges that leave these nodes in one direction. A table's edge to itself is none of them. */
  edgesOf(nodes: readonly number[], direction: Direction): TableEdge[] {
    const known = this.edges[direction];
    const unread = nodes.filter((node) => !known.has(node));
    if (unread.length > 0) {
      for (const node of unread) known.set(node, []);
      for (const edge of this.readEdges(unread, direction)) known.get(nearEnd(edge, direction))?.push(edge);
    }
    return nodes.flatMap((node) => known.get(node) ?? []);
  }

  neighboursOf(node: number, direction: Direction): number[] {
    return this.edgesOf([node], direction).map((edge) => farEnd(edge, direction));
  }

  /** Keeps none of the edges that it has to read. */
  countNeighbours(node: number, direction: Direction): number {
    return (this.edges[direction].get(node) ?? this.readEdges([node], direction)).length;
  }

  private readEdges(nodes: number[], direction: Direction): TableEdge[] {
    return merge(
      derivedEdgesOf(this.catalog, nodes, direction).filter(
        (it) => it.from !== it.to && this.canSee(it) && !this.isRemoved(it),
      ),
    );
  }

  *usesOf(nodes: Iterable<number>, direction: Direction): Generator<DerivedEdgeWithColumns> {
    for (const edge of usesOf(this.catalog, nodes, direction))
      if (this.canSee(edge) && !this.isRemoved(edge)) yield edge;
  }

  walk(starts: number[], direction: Direction, limits: WalkLimits): Walk<number, TableEdge> {
    return walk({
      starts,
      keyOf: (node) => node,
      stepsFrom: (frontier) => this.edgesOf(frontier, direction),
      endOf: (edge) => farEnd(edge, direction),
      ...limits,
    });
  }
}

function merge(derived: DerivedEdge[]): TableEdge[] {
  const edges: TableEdge[] = [];
  for (const { from, to, origin, lastSeenAt } of derived.sort((a, b) => a.from - b.from || a.to - b.to)) {
    const last = edges.at(-1);
    if (last?.from !== from || last.to !== to) {
      edges.push({ from, to, origins: [origin], lastSeenAt });
      continue;
    }
    last.lastSeenAt = Math.max(last.lastSeenAt, lastSeenAt);
    if (!last.origins.includes(origin)) last.origins.push(origin);
  }
  return edges;
}
