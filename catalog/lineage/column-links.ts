import { LRUCache } from "lru-cache";
import type { Catalog } from "../catalog.ts";
import { crawledColumns } from "../inventory/assets.ts";
import { ancestorsOf } from "../inventory/columns.ts";
import type { Column } from "../model/facts.ts";
import { groupBy } from "../model/group-by.ts";
import { passagesThrough } from "./column-paths.ts";
import type { Flow } from "./derivation.ts";
import { type Direction, farEnd, nearEnd, type UseSighting } from "./edges.ts";

export interface NodeColumn {
  node: number;
  path: string;
}

export interface ColumnLink {
  from: NodeColumn;
  to: NodeColumn;
  flow: Flow;
}

export const columnKeyOf = ({ node, path }: NodeColumn): string => `${node}:${path.toLowerCase()}`;
export const linkKeyOf = ({ from, to }: ColumnLink): string => `${columnKeyOf(from)}\n${columnKeyOf(to)}`;

const CLOSEST_FIRST: Flow[] = ["copied", "picked", "computed"];

const COLUMNS_IN_MEMORY = 100_000;

/** The columns that nodes have today. */
export class Schemas {
  private readonly known = new LRUCache<number, Map<string, Column>>({
    maxSize: COLUMNS_IN_MEMORY,
    sizeCalculation: ({ size }) => size + 1,
  });

  constructor(private readonly catalog: Catalog) {}

  private byPath(node: number): Map<string, Column> {
    const columns =
      this.known.get(node) ??
      new Map(crawledColumns(this.catalog, node).map((column) => [column.path.toLowerCase(), column]));
    this.known.set(node, columns);
    return columns;
  }

  columnsOf(node: number): Column[] {
    return [...this.byPath(node).values()];
  }

  /** The column as its schema spells it, if it still exists. Without a schema any path does. */
  find(node: number, path: string): NodeColumn | undefined {
    const columns = this.byPath(node);
    if (columns.size === 0) return { node, path };
    const key = path.toLowerCase();
    // A schema does not list the members of a JSON value.
    const found =
      columns.get(key) ??
      ancestorsOf(key)
        .map((above) => columns.get(above))
        .find((column) => column?.type === "JSON");
    return found && { node, path: found.path };
  }
}

export const pathsByNode = (columns: readonly NodeColumn[]): Map<number, string[]> =>
  groupBy(columns.map(({ node, path }) => [node, path]));

/** One hop from these columns, over `uses` of their nodes. Where origins disagree, the closest flow stays. */
export function linksOver(
  uses: Iterable<UseSighting>,
  paths: Map<number, string[]>,
  direction: Direction,
  schemas: Schemas,
): ColumnLink[] {
  const links = new Map<string, ColumnLink>();
  for (const sighting of uses) {
    const nearNode = nearEnd(sighting, direction);
    const passagesOf = passagesThrough(sighting.use.edges, direction);
    for (const passage of (paths.get(nearNode) ?? []).flatMap(passagesOf)) {
      const near = schemas.find(nearNode, passage.near);
      const far = schemas.find(farEnd(sighting, direction), passage.far);
      if (!near || !far || columnKeyOf(near) === columnKeyOf(far)) continue;
      const { flow } = passage;
      const link = direction === "up" ? { from: far, to: near, flow } : { from: near, to: far, flow };
      const rival = links.get(linkKeyOf(link));
      if (!rival || CLOSEST_FIRST.indexOf(flow) < CLOSEST_FIRST.indexOf(rival.flow))
        links.set(linkKeyOf(link), link);
    }
  }
  return [...links.values()];
}
