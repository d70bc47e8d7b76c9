import { and, eq, ne, sql } from "drizzle-orm";
import type { Asset } from "#catalog/model/asset.ts";
import { BIGQUERY } from "#catalog/model/names.ts";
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
        eq(unindexed(assets.namespace), BIGQUERY),
        ne(assets.kind, "dataset"),
      ),
    )
    .prepare(),
}));

/** Every BigQuery table or view of this name, in whatever dataset. */
export function assetsWithShortName({ db }: Catalog, shortName: string): Asset[] {
  return statements(db).named.all({ shortName });
}

/** BigQuery's datasets, each with its location in lower case, or null where that is not known. */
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
    .where(and(sql`${assets.kind} = 'dataset'`, eq(assets.namespace, BIGQUERY)))
    .all();
}
