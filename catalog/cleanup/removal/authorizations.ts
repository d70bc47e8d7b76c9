import { sql } from "drizzle-orm";
import { assets } from "#db/schema/inventory.ts";
import type { Catalog } from "../../catalog.ts";
import { crawledFacts } from "../../inventory/assets.ts";
import { uncrawledUnderViews } from "../../lineage/view-dependencies.ts";
import type { Asset } from "../../model/asset.ts";
import { groupBy } from "../../model/group-by.ts";
import { type DatasetRef, fullName } from "../../model/names.ts";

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
