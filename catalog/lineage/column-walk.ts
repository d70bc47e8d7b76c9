import type { Asset } from "#catalog/model/asset.ts";
import { type Direction, farEnd, type Walk, walk } from "#catalog/model/graph.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import {
  type ColumnLink,
  columnKeyOf,
  linkKeyOf,
  linksOver,
  type NodeColumn,
  pathsByNode,
  type Schemas,
} from "./column-links.ts";
import type { LineageGraph, WalkLimits } from "./graph.ts";

export function resolveColumn(schemas: Schemas, asset: Asset, path: string): NodeColumn {
  const column = schemas.find(asset.id, path.replaceAll("`", ""));
  if (column) return column;
  throw new HeliosError("not-found", `${asset.name} has no column named "${path}".`);
}

export function walkColumn(
  graph: LineageGraph,
  schemas: Schemas,
  start: NodeColumn,
  direction: Direction,
  limits: WalkLimits,
): Walk<NodeColumn, ColumnLink> {
  const found = walk({
    starts: [start],
    keyOf: columnKeyOf,
    stepsFrom: (frontier) => {
      const paths = pathsByNode(frontier);
      return linksOver(graph.usesOf(paths.keys(), direction), paths, direction, schemas);
    },
    endOf: (link) => farEnd(link, direction),
    ...limits,
  });
  // A field is visited twice: by itself, and as part of its struct.
  return { ...found, steps: distinctLinks(found.steps) };
}

export function distinctLinks(links: ColumnLink[]): ColumnLink[] {
  return [...new Map(links.map((link) => [linkKeyOf(link), link])).values()];
}
