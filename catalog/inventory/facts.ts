import { hiddenByName, isShutOut, resolveAsset, sqlGuard, WITHHELD } from "#catalog/access";
import type { Asset } from "#catalog/model/asset.ts";
import type { Caller } from "#catalog/model/caller.ts";
import type { Facts } from "#catalog/model/facts.ts";
import { assetById, type Catalog, crawledColumns, crawledFacts } from "#catalog/store";
import { visibleForeignKeys } from "./relationships.ts";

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

/** Crawled facts can name other assets, and those that the caller may not see must not show through. */
export function visibleFacts(catalog: Catalog, caller: Caller, asset: Asset): Facts {
  const facts = crawledFacts(catalog, asset.id);
  if (!isShutOut(catalog, caller)) return facts;

  const namesHidden = sqlGuard(catalog, caller);
  const isShown = (text: string) => !namesHidden(text);
  const isHidden = hiddenByName(catalog, caller);
  const readsHidden = facts.view?.reads?.some(({ dataset }) => isHidden({ project: asset.project, dataset }));
  return {
    ...facts,
    view: facts.view && (isShown(facts.view.sql) && !readsHidden ? facts.view : { sql: `-- ${WITHHELD}` }),
    foreignKeys: facts.foreignKeys && visibleForeignKeys(catalog, caller, asset),
    grants: facts.grants?.filter(({ principal }) => principal.includes("@") || isShown(principal)),
    copyOf: facts.copyOf && isShown(facts.copyOf.table) ? facts.copyOf : undefined,
    linkedFrom: facts.linkedFrom && isShown(facts.linkedFrom) ? facts.linkedFrom : undefined,
  };
}
