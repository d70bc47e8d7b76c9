import { not, type SQL, type SQLWrapper } from "drizzle-orm";
import { inList } from "#db/queries.ts";
import { assets } from "#db/schema/inventory.ts";
import type { Catalog } from "../catalog.ts";
import type { Caller } from "./caller.ts";

/** Ids of the datasets that, with all their assets, must appear nowhere for this caller. */
export function hiddenDatasets(_catalog: Catalog, _caller: Caller): ReadonlySet<number> {
  return new Set();
}

/** The same rule as a query condition on a column that holds a dataset's id. */
export function visibleTo(
  catalog: Catalog,
  caller: Caller,
  datasetId: SQLWrapper = assets.datasetId,
): SQL | undefined {
  const hidden = hiddenDatasets(catalog, caller);
  return hidden.size === 0 ? undefined : not(inList(datasetId, hidden));
}
