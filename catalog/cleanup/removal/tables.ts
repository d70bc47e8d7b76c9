import { and, eq, inArray } from "drizzle-orm";
import type { Asset, AssetStatus } from "#catalog/model/asset.ts";
import type { TableFacts } from "#catalog/model/facts.ts";
import type { TableRef } from "#catalog/model/names.ts";
import type { Catalog } from "#catalog/store";
import { records } from "#db/schema/inventory.ts";

export interface PhysicalTable {
  ref: TableRef;
  facts: TableFacts;
  source: string;
}

export const tableRefOf = ({ namespace, project, dataset }: Asset, table: string): TableRef => ({
  namespace,
  project,
  dataset,
  table,
});

type Preference = (source: string) => boolean;

/** The asset's tables as last crawled: each shard by its own name. `prefers` picks among sources that report one. */
export const presentTables = (catalog: Catalog, asset: Asset, prefers: Preference = () => true) =>
  tablesIn(["present"], catalog, asset, prefers);

/** The same, with those that have gone. */
export const knownTables = (catalog: Catalog, asset: Asset, prefers: Preference) =>
  tablesIn(["present", "missing"], catalog, asset, prefers);

function tablesIn(
  statuses: AssetStatus[],
  { db }: Catalog,
  asset: Asset,
  prefers: Preference,
): PhysicalTable[] {
  const rows = db
    .select()
    .from(records)
    .where(and(eq(records.assetId, asset.id), inArray(records.status, statuses)))
    .orderBy(records.tableName)
    .all();
  const tables = new Map<string, PhysicalTable>();
  for (const { tableName, facts, source } of rows) {
    if (!tables.has(tableName) || prefers(source))
      tables.set(tableName, { ref: tableRefOf(asset, tableName), facts: facts as TableFacts, source });
  }
  return [...tables.values()];
}
