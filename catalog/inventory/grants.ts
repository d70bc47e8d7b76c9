import type { Caller } from "../access/caller.ts";
import type { Catalog } from "../catalog.ts";
import { assetById, crawledColumns } from "./assets.ts";
import { visibleFacts } from "./describe.ts";
import { resolveAsset } from "./resolve.ts";

/** Who may read the data in the warehouse, as far as the dataset's own access list shows. */
export function readWarehouseAccess(catalog: Catalog, caller: Caller, name: string) {
  const asset = resolveAsset(catalog, caller, name);
  const dataset = assetById(catalog, asset.datasetId) ?? asset;
  return {
    /** Null where the source did not report an access list. */
    grants: visibleFacts(catalog, caller, dataset).grants ?? null,
    protectedColumns: crawledColumns(catalog, asset.id).flatMap(({ path, policyTags }) =>
      policyTags?.length ? { path, policyTags } : [],
    ),
  };
}
