import { z } from "zod";
import type { Caller } from "../access/caller.ts";
import type { Catalog } from "../catalog.ts";
import { annotatedColumns } from "../curation/propagation/columns.ts";
import type { ColumnProfile } from "../model/asset.ts";
import { type Paged, rangeOf, within } from "../model/paging.ts";
import { filterParam, pageParam } from "../model/validation.ts";
import { resolveAsset } from "./resolve.ts";

const COLUMNS_PER_PAGE = 200;

export const columnsQuery = z.object({ filter: filterParam, page: pageParam });

/** The paths above a nested column: `a` and `a.b` for `a.b.c`. */
export function ancestorsOf(path: string): string[] {
  return [...path.matchAll(/\./g)].map(({ index }) => path.slice(0, index));
}

/** One page of the column tree. A filter keeps the parents of what it matches, so the tree stays a tree. */
export function listColumns(
  catalog: Catalog,
  caller: Caller,
  name: string,
  { filter, ...paging }: Paged<z.output<typeof columnsQuery>>,
) {
  const all = annotatedColumns(catalog, caller, resolveAsset(catalog, caller, name).id);
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = ({ path, type, description = "", tags = [] }: ColumnProfile) => {
    const text = `${path} ${type} ${description} ${tags.join(" ")}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };

  const matching = words.length > 0 ? all.filter(matches) : all;
  const kept = new Set(matching.flatMap(({ path }) => [path, ...ancestorsOf(path)]));
  const tree = all.filter(({ path }) => kept.has(path));
  return {
    total: all.length,
    matching: matching.length,
    pageCount: Math.ceil(tree.length / COLUMNS_PER_PAGE),
    columns: within(tree, rangeOf(paging, COLUMNS_PER_PAGE)),
  };
}
