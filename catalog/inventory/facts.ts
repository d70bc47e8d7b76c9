import {
  hiddenByName,
  isRestrictedFromAny,
  resolveAsset,
  sqlGuard,
  type VisibleCatalog,
} from "#catalog/access";
import type { Asset } from "#catalog/model/asset.ts";
import type { Facts } from "#catalog/model/facts.ts";
import { WITHHELD } from "#catalog/model/prose.ts";
import { assetById, crawledColumns, crawledFacts } from "#catalog/store";
import { visibleForeignKeys } from "./relationships.ts";

/** Who may read the data in the warehouse, as far as the dataset's own access list shows. */
export function readWarehouseAccess(catalog: VisibleCatalog, name: string) {
  const asset = resolveAsset(catalog, name);
  const dataset = assetById(catalog, asset.datasetId) ?? asset;
  return {
    /** Null where the source did not report an access list. */
    grants: visibleFacts(catalog, dataset).grants ?? null,
    protectedColumns: crawledColumns(catalog, asset.id).flatMap(({ path, policyTags }) =>
      policyTags?.length ? { path, policyTags } : [],
    ),
  };
}

/** Crawled facts can name other assets. This removes those that the caller may not see. */
export function visibleFacts(catalog: VisibleCatalog, asset: Asset): Facts {
  const facts = crawledFacts(catalog, asset.id);
  if (!isRestrictedFromAny(catalog)) return facts;

  const namesHidden = sqlGuard(catalog);
  const isShown = (text: string) => !namesHidden(text);
  const isHidden = hiddenByName(catalog);
  const readsHidden = facts.view?.reads?.some(({ dataset }) => isHidden({ project: asset.project, dataset }));
  return {
    ...facts,
    view: facts.view && (isShown(facts.view.sql) && !readsHidden ? facts.view : { sql: `-- ${WITHHELD}` }),
    routine:
      facts.routine?.body && !isShown(facts.routine.body)
        ? { ...facts.routine, body: `-- ${WITHHELD}` }
        : facts.routine,
    foreignKeys: facts.foreignKeys && visibleForeignKeys(catalog, asset),
    grants: facts.grants?.filter(({ principal }) => principal.includes("@") || isShown(principal)),
    copyOf: facts.copyOf && isShown(facts.copyOf.table) ? facts.copyOf : undefined,
    linkedFrom: facts.linkedFrom && isShown(facts.linkedFrom) ? facts.linkedFrom : undefined,
  };
}
