// Which nodes the graph shows, given the order in which they were opened.

import { recentUsage } from "#catalog/inventory";
import { describeNodes, type LineageGraph, type LineageNode } from "#catalog/lineage";
import type { NodeExpansion } from "#catalog/model/explorer-state.ts";
import type { Direction } from "#catalog/model/graph.ts";
import { groupBy } from "#catalog/util/group-by.ts";

const LARGEST_UNGROUPED = 10;
const SHOWN_BESIDE_GROUPS = 6;
const MAX_GROUPS = 3;

/** Neighbours of one node that are not shown. Opening it with its `member` shows some more. */
export interface Group extends Required<NodeExpansion> {
  count: number;
  /** Null where they are in several. */
  dataset: string | null;
  datasetCount: number;
}

export class VisibleGraph {
  readonly shown = new Set<number>();
  /** The limit on cards kept something from being shown. */
  isFull = false;
  private readonly sides = new Map<string, NodeExpansion & { ranked: LineageNode[] }>();

  constructor(
    private readonly graph: LineageGraph,
    private readonly leftOut: ReadonlySet<number>,
    private readonly maxCards: number,
  ) {}

  show(nodes: number[]): void {
    for (const node of nodes) {
      if (this.shown.size < this.maxCards) this.shown.add(node);
      else this.isFull ||= !this.shown.has(node);
    }
  }

  /** Expanding a node that is not shown, as after its branch was collapsed, does nothing. */
  open({ node, direction, member }: NodeExpansion): void {
    if (!this.shown.has(node)) return;
    const wasOpen = this.isOpen(node, direction);
    if (wasOpen && (member === undefined || this.isFull)) return;
    const waiting = this.waiting(node, direction);
    const ids = (nodes: LineageNode[], count: number) => nodes.slice(0, count).map(({ id }) => id);
    if (!wasOpen) {
      this.show(ids(waiting, waiting.length > LARGEST_UNGROUPED ? SHOWN_BESIDE_GROUPS : LARGEST_UNGROUPED));
    }
    const group = byDataset(waiting).find((nodes) => nodes.some(({ id }) => id === member));
    this.show(ids(group ?? [], LARGEST_UNGROUPED));
  }

  isOpen(node: number, direction: Direction): boolean {
    return this.sides.has(`${node} ${direction}`);
  }

  countUnshown(node: number, direction: Direction): number {
    return this.graph.neighboursOf(node, direction).filter((id) => this.isWaiting(id)).length;
  }

  groups(): Group[] {
    return [...this.sides.values()].flatMap(({ node, direction }) =>
      byDataset(this.waiting(node, direction)).map((nodes) => {
        const { id: member, dataset } = nodes[0] as LineageNode;
        const datasetCount = new Set(nodes.map(datasetOf)).size;
        return {
          node,
          direction,
          member,
          count: nodes.length,
          dataset: datasetCount === 1 ? dataset : null,
          datasetCount,
        };
      }),
    );
  }

  private isWaiting(node: number): boolean {
    return !this.shown.has(node) && !this.leftOut.has(node);
  }

  /** The neighbours that are not shown yet, the most read first. */
  private waiting(node: number, direction: Direction): LineageNode[] {
    const key = `${node} ${direction}`;
    const side = this.sides.get(key) ?? { node, direction, ranked: this.rank(node, direction) };
    this.sides.set(key, side);
    return side.ranked.filter(({ id }) => this.isWaiting(id));
  }

  private rank(node: number, direction: Direction): LineageNode[] {
    const ids = this.graph.neighboursOf(node, direction);
    const usage = recentUsage(this.graph.catalog, ids);
    const readsOf = ({ id }: LineageNode) => usage.get(id)?.reads ?? 0;
    return [...describeNodes(this.graph, ids).values()].sort((a, b) => readsOf(b) - readsOf(a));
  }
}

const datasetOf = ({ project, dataset }: LineageNode) => `${project}.${dataset}`;

/** A group for each of the largest datasets, and one for all the others. Each keeps the nodes' order. */
function byDataset(nodes: LineageNode[]): LineageNode[][] {
  const largest = [...groupBy(nodes.map((node) => [datasetOf(node), node])).values()]
    .filter((group) => group.length > 1)
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_GROUPS);
  const grouped = new Set(largest.flat());
  const others = nodes.filter((node) => !grouped.has(node));
  return others.length > 0 ? [...largest, others] : largest;
}
