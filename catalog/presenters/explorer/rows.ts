// The columns that cards show, and the links between them.

import type { Walked } from "#catalog/lineage";
import {
  type ColumnLink,
  columnKeyOf,
  distinctLinks,
  type LineageGraph,
  linkKeyOf,
  linksOver,
  type NodeColumn,
  pathsByNode,
  type Schemas,
  walkColumn,
} from "#catalog/lineage";

const COLUMNS_ON_A_SIDE = 80;
const FIRST_ROWS = 20;
const FURTHER_ROWS = 100;

interface ColumnPath {
  start: NodeColumn;
  columns: NodeColumn[];
  links: ColumnLink[];
  walks: Walked[];
  truncated: boolean;
}

export function traceColumn(graph: LineageGraph, schemas: Schemas, start: NodeColumn): ColumnPath {
  const sides = (["up", "down"] as const).map((direction) => ({
    direction,
    ...walkColumn(graph, schemas, start, direction, { limit: COLUMNS_ON_A_SIDE }),
  }));
  const links = distinctLinks(sides.flatMap(({ steps }) => steps));
  return {
    start,
    columns: [start, ...links.flatMap(({ from, to }) => [from, to])],
    links,
    walks: sides.map(({ direction, reached, truncated }) => {
      return { direction, columns: pathsByNode(reached.map(({ vertex }) => vertex)), truncated };
    }),
    truncated: sides.some(({ truncated }) => truncated),
  };
}

export interface Row {
  path: string;
  /** Empty outside the catalog. */
  type: string;
  onPath: boolean;
}

/** In the schema's order: the columns on the path and, for each time that the card was opened, some others. */
export function rowsOf(schemas: Schemas, node: number, timesOpened: number, onPath: string[]): Row[] {
  if (timesOpened === 0 && onPath.length === 0) return [];
  const columns = schemas.columnsOf(node);
  if (columns.length === 0) return [...new Set(onPath)].map((path) => ({ path, type: "", onPath: true }));
  const room = timesOpened === 0 ? 0 : FIRST_ROWS + (timesOpened - 1) * FURTHER_ROWS;
  return columns
    .map(({ path, type, mode }) => ({
      path,
      type: mode === "repeated" ? `${type}[]` : type,
      onPath: onPath.includes(path),
    }))
    .filter((row, position) => row.onPath || position < room);
}

export type RowLink = ColumnLink & { onPath: boolean };

/** Every link whose two ends are rows. */
export function linksBetween(
  graph: LineageGraph,
  schemas: Schemas,
  rows: Map<number, Row[]>,
  path: ColumnPath | undefined,
): RowLink[] {
  const paths = new Map(
    [...rows]
      .filter(([, some]) => some.length > 0)
      .map(([node, some]) => [node, some.map(({ path }) => path)]),
  );
  const shown = new Set(
    [...paths].flatMap(([node, some]) =>
      some.map((path) => columnKeyOf(schemas.find(node, path) ?? { node, path })),
    ),
  );
  const uses = graph.usesOf(paths.keys(), "up");
  const onPath = new Set(path?.links.map(linkKeyOf));
  return distinctLinks([...(path?.links ?? []), ...linksOver(uses, paths, "up", schemas)])
    .filter(
      ({ from, to }) => from.node !== to.node && shown.has(columnKeyOf(from)) && shown.has(columnKeyOf(to)),
    )
    .map((link) => ({ ...link, onPath: onPath.has(linkKeyOf(link)) }));
}
