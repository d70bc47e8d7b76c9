import type { Caller } from "#catalog/model/caller.ts";
import { type Catalog, wholeOf } from "#catalog/store";

/** The catalog as one caller may see it. Whatever answers a person is handed this, for one request. */
export interface VisibleCatalog extends Catalog {
  readonly caller: Caller;
}

export function asSeenBy(catalog: Catalog, caller: Caller): VisibleCatalog {
  return Object.create(wholeOf(catalog), { caller: { value: caller } });
}

export const isVisible = (catalog: Catalog): catalog is VisibleCatalog => wholeOf(catalog) !== catalog;
