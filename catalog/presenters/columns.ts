import { z } from "zod";
import { resolveAsset, type VisibleCatalog } from "#catalog/access";
import type { ColumnProfile } from "#catalog/model/asset.ts";
import { ancestorsOf } from "#catalog/model/column-names.ts";
import { annotatedColumns } from "#catalog/sensitivity";
import { type Paging, sliceOf } from "#catalog/util/paging.ts";
import { filterParam } from "#catalog/util/validation.ts";

export const columnsQuery = z.object({ filter: filterParam });

/** One page of the column tree. A filter keeps the parents of what it matches, so the tree stays a tree. */
export function listColumns(
  catalog: VisibleCatalog,
  name: string,
  { filter, ...paging }: z.output<typeof columnsQuery> & Paging,
) {
  const all = annotatedColumns(catalog, resolveAsset(catalog, name).id);
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = ({ path, type, description = "", tags = [] }: ColumnProfile) => {
    const text = `${path} ${type} ${description} ${tags.join(" ")}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };

  const matching = words.length > 0 ? all.filter(matches) : all;
  const kept = new Set(matching.flatMap(({ path }) => [path, ...ancestorsOf(path)]));
  const tree = all.filter(({ path }) => kept.has(path));
  return { ...sliceOf(tree, paging), columnCount: all.length, matching: matching.length };
}
