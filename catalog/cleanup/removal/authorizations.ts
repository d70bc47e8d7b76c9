import { sql } from "drizzle-orm";
import { uncrawledUnderViews } from "#catalog/lineage";
import type { Asset } from "#catalog/model/asset.ts";
import { type DatasetRef, fullName } from "#catalog/model/names.ts";
import { type Catalog, crawledFacts } from "#catalog/store";
import { groupBy } from "#catalog/util/group-by.ts";
import { assets } from "#db/schema/inventory.ts";

/**
 * Finds the datasets that may authorize a view: those whose access list names it, and those under it whose
 * list the last crawl did not see. An authorization ends with the view, and is no part of the view's own definition.
 */
export function authorizersFinder(catalog: Catalog): (asset: Asset) => DatasetRef[] {
  const { id, namespace, project, dataset } = assets;
  const datasets = catalog.db
    .select({ id, namespace, project, dataset })
    .from(assets)
    .where(sql`kind = 'dataset' and status <> 'missing'`)
    .all();
  const named = groupBy(
    datasets.flatMap(({ id, ...ref }) =>
      (crawledFacts(catalog, id).grants ?? [])
        .filter(({ type }) => type === "view")
        .map(({ principal }) => [principal, ref] as const),
    ),
  );
  const uncrawled = uncrawledUnderViews(catalog);
  return (asset) => {
    const all = [...(named.get(asset.name) ?? []), ...(uncrawled.get(asset.id) ?? [])];
    return [...new Map(all.map((ref) => [fullName(ref), ref])).values()];
  };
}
