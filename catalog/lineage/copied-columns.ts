// Where a column's value comes from or goes to unchanged, one hop away. Nothing here checks visibility.
// An asset is in the change feed whenever the edges into it change.
import type { Catalog } from "../catalog.ts";
import {
  type ColumnLink,
  columnKeyOf,
  linksOver,
  type NodeColumn,
  pathsByNode,
  Schemas,
} from "./column-links.ts";
import { type Direction, farEnd, nearEnd, usesOf } from "./edges.ts";

function copiedLinks(catalog: Catalog, columns: readonly NodeColumn[], direction: Direction): ColumnLink[] {
  const asked = new Set(columns.map(columnKeyOf));
  const paths = pathsByNode(columns);
  return linksOver(usesOf(catalog, paths.keys(), direction), paths, direction, new Schemas(catalog)).filter(
    (link) =>
      link.flow === "copied" &&
      farEnd(link, direction).node > 0 &&
      asked.has(columnKeyOf(nearEnd(link, direction))),
  );
}

/** Links whose `to` is one of these columns. A column's `node` is its asset's id. */
export const copiedSources = (catalog: Catalog, columns: readonly NodeColumn[]): ColumnLink[] =>
  copiedLinks(catalog, columns, "up");

/** Links whose `from` is one of these columns. */
export const copiedTargets = (catalog: Catalog, columns: readonly NodeColumn[]): ColumnLink[] =>
  copiedLinks(catalog, columns, "down");
