import type { Catalog } from "../../catalog.ts";
import { uncrawledUnderViews, viewsWithIncompleteParents } from "../../lineage/view-dependencies.ts";
import { hasUnexplainedRead } from "../../usage/history.ts";
import type { Subject } from "./judge.ts";

/**
 * A read with no usable text is traced to the views above the table that the log lists. These views stand on
 * something that is not known, so any such read may have passed through them.
 */
export function viewsOpenToAnyBlindRead(
  catalog: Catalog,
  subjects: Map<number, Subject>,
  windowStart: number,
): number[] {
  const isAnyBlind =
    [...subjects.values()].some(({ readBlindly }) => readBlindly) || hasUnexplainedRead(catalog, windowStart);
  if (!isAnyBlind) return [];
  // A view that merely calls a function is found through the tables that it does name.
  const untraced = [...viewsWithIncompleteParents(catalog)].flatMap(([id, gap]) =>
    gap === "routine" && subjects.get(id)?.needs.length ? [] : id,
  );
  return [...untraced, ...uncrawledUnderViews(catalog).keys()];
}
