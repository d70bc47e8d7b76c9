import { and, eq, inArray, notInArray, sql } from "drizzle-orm";
import type { Asset } from "#catalog/model/asset.ts";
import { LOGGED_NAMESPACES } from "#catalog/model/systems.ts";
import { assetFields, type Catalog } from "#catalog/store";
import { param, preparedFor, unindexed } from "#db/queries.ts";
import { assets, records } from "#db/schema/inventory.ts";

const statements = preparedFor((db) => ({
  named: db
    .select(assetFields)
    .from(assets)
    .where(
      and(
        sql`${assets.shortName} = ${param("shortName")} collate nocase`,
        inArray(unindexed(assets.namespace), LOGGED_NAMESPACES),
        notInArray(assets.kind, ["dataset", "routine"]),
      ),
    ),
}));

/** Every table or view of this name that a job may read, in whatever dataset. */
export function assetsWithShortName({ db }: Catalog, shortName: string): Asset[] {
  return statements(db).named.all({ shortName });
}

/** The datasets that jobs may read, each with its location in lower case, or null where that is not known. */
export function datasetPlaces({ db }: Catalog) {
  return db
    .select({
      id: assets.id,
      namespace: assets.namespace,
      project: assets.project,
      dataset: assets.dataset,
      source: records.source,
      location: sql<string | null>`lower(${records.facts} ->> 'location')`,
    })
    .from(assets)
    .innerJoin(records, and(eq(records.assetId, assets.id), eq(records.tableName, "")))
    .where(and(sql`${assets.kind} = 'dataset'`, inArray(assets.namespace, LOGGED_NAMESPACES)))
    .all();
}
