import type { Catalog } from "../../catalog.ts";
import {
  uncrawledUnderViews,
  unseenUnderViews,
  viewsWithIncompleteParents,
} from "../../lineage/view-dependencies.ts";
import type { TableRef } from "../../model/names.ts";
import { hasUnexplainedRead } from "../../usage/history.ts";
import type { Subject } from "./judge.ts";

/** When a complete listing last looked where a table would be. Zero if none does, as for one that is excluded. */
export type ListedAt = (ref: TableRef) => number;

/**
 * A read with no usable text is traced to the views above the table that the log lists. These views stand on
 * something that is not known, so any such read may have passed through them.
 */
export function viewsOpenToAnyBlindRead(
  catalog: Catalog,
  subjects: Map<number, Subject>,
  windowStart: number,
  listedAt: ListedAt,
): number[] {
  const isAnyBlind =
    [...subjects.values()].some(({ readBlindly }) => readBlindly) || hasUnexplainedRead(catalog, windowStart);
  if (!isAnyBlind) return [];
  // A view that merely calls a function is found through the tables that it does name.
  const untraced = [...viewsWithIncompleteParents(catalog)].flatMap(([id, gap]) =>
    gap === "routine" && subjects.get(id)?.needs.length ? [] : id,
  );
  const overUnlisted = unseenUnderViews(catalog).filter((parent) => !listedAt(parent));
  return [...untraced, ...uncrawledUnderViews(catalog).keys(), ...overUnlisted.map(({ viewId }) => viewId)];
}
