import { LRUCache } from "lru-cache";
import { ancestorsOf, columnFinder } from "#catalog/model/column-names.ts";
import { CLOSEST_FIRST, type Flow, flowOf } from "#catalog/model/derivation.ts";
import type { Column } from "#catalog/model/facts.ts";
import { type Direction, farEnd, nearEnd } from "#catalog/model/graph.ts";
import { type Catalog, crawledColumns, type DerivedEdgeWithColumns } from "#catalog/store";
import { groupBy } from "#catalog/util/group-by.ts";
import { hopsThrough } from "./column-paths.ts";

export interface NodeColumn {
  node: number;
  path: string;
  /** Another of the node's columns differs from it only in case, as PostgreSQL allows. */
  hasTwin?: boolean;
}

export interface ColumnLink {
  from: NodeColumn;
  to: NodeColumn;
  flow: Flow;
  /** The value cannot be read back from the column that it goes to. */
  isMasked: boolean;
}

export const columnKeyOf = ({ node, path, hasTwin }: NodeColumn): string =>
  `${node}:${hasTwin ? path : path.toLowerCase()}`;
export const linkKeyOf = ({ from, to }: ColumnLink): string => `${columnKeyOf(from)}\n${columnKeyOf(to)}`;

const distanceOf = ({ flow, isMasked }: ColumnLink) => CLOSEST_FIRST.indexOf(isMasked ? "masked" : flow);

const COLUMNS_IN_MEMORY = 100_000;

interface Schema {
  columns: Column[];
  find(name: string): Column[];
  /** In lower case, the paths that two columns share but for their case. */
  twins: Set<string>;
}

function twinsAmong(columns: Column[]): Set<string> {
  const seen = new Set<string>();
  return new Set(
    columns.map(({ path }) => path.toLowerCase()).filter((key) => seen.size === seen.add(key).size),
  );
}

/** The columns that nodes have today. */
export class Schemas {
  private readonly known = new LRUCache<number, Schema>({
    maxSize: COLUMNS_IN_MEMORY,
    sizeCalculation: ({ columns }) => columns.length + 1,
  });

  constructor(private readonly catalog: Catalog) {}

  private schemaOf(node: number) {
    const known = this.known.get(node);
    if (known) return known;
    const columns = crawledColumns(this.catalog, node);
    const schema = { columns, find: columnFinder(columns), twins: twinsAmong(columns) };
    this.known.set(node, schema);
    return schema;
  }

  columnsOf(node: number): Column[] {
    return this.schemaOf(node).columns;
  }

  /** Equal for two spellings of one column, also of a column that the schema lacks. */
  keyOf(node: number, path: string): string {
    return this.schemaOf(node).find(path)[0]?.path ?? path.toLowerCase();
  }

  /** The column as its schema spells it, if it still exists. Without a schema any path does. */
  find(node: number, path: string): NodeColumn | undefined {
    const { columns, find, twins } = this.schemaOf(node);
    if (columns.length === 0) return { node, path };
    // A schema does not list the members of a JSON value.
    const found =
      find(path)[0] ??
      ancestorsOf(path)
        .flatMap(find)
        .find(({ type }) => type === "JSON");
    return found && { node, path: found.path, ...(twins.has(found.path.toLowerCase()) && { hasTwin: true }) };
  }
}

export const pathsByNode = (columns: readonly NodeColumn[]): Map<number, string[]> =>
  groupBy(columns.map(({ node, path }) => [node, path]));

/** One hop from these columns, over `uses` of their nodes. Where origins disagree, the closest flow stays. */
export function linksOver(
  uses: Iterable<DerivedEdgeWithColumns>,
  paths: Map<number, string[]>,
  direction: Direction,
  schemas: Schemas,
): ColumnLink[] {
  const links = new Map<string, ColumnLink>();
  for (const edge of uses) {
    const nearNode = nearEnd(edge, direction);
    const hopsOf = hopsThrough(edge.use.edges, direction, (path) => schemas.keyOf(nearNode, path));
    for (const hop of (paths.get(nearNode) ?? []).flatMap(hopsOf)) {
      const near = schemas.find(nearNode, hop.near);
      const far = schemas.find(farEnd(edge, direction), hop.far);
      if (!near || !far || columnKeyOf(near) === columnKeyOf(far)) continue;
      const [from, to] = direction === "up" ? [far, near] : [near, far];
      const link = { from, to, flow: flowOf(hop.flow), isMasked: hop.flow === "masked" };
      const rival = links.get(linkKeyOf(link));
      if (!rival || distanceOf(link) < distanceOf(rival)) links.set(linkKeyOf(link), link);
    }
  }
  return [...links.values()];
}
