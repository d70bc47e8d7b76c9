// Which assets a name in SQL or in a job stands for.

import { and, eq, gte, lt, sql } from "drizzle-orm";
import type { Asset } from "#catalog/model/asset.ts";
import { isView } from "#catalog/model/facts.ts";
import { type DatasetRef, fullName, type TableRef } from "#catalog/model/names.ts";
import { familyNameOf } from "#catalog/model/shards.ts";
import { systemOf } from "#catalog/model/systems.ts";
import { param, preparedFor, unindexed } from "#db/queries.ts";
import { assets, records } from "#db/schema/inventory.ts";
import { assetByName, assetFields, assetOfTable, crawledFacts } from "../assets.ts";
import type { Catalog } from "../catalog.ts";

const LAST_CHARACTER = "\u{10FFFF}";

const statements = preparedFor((db) => {
  const select = () => db.select(assetFields).from(assets);
  const inDataset = eq(assets.datasetId, param("datasetId"));
  const anyCase = sql`${assets.shortName} = ${param("shortName")} collate nocase`;
  return {
    datasetsInAnyCase: select()
      .where(and(anyCase, eq(unindexed(assets.kind), "dataset")))
      .prepare(),
    tableInAnyCase: select()
      .where(and(inDataset, anyCase, sql`${assets.kind} <> 'dataset'`))
      .prepare(),
    between: select()
      .where(and(inDataset, gte(assets.shortName, param("from")), lt(assets.shortName, param("to"))))
      .prepare(),
    shardBetween: db
      .select({ id: records.id })
      .from(records)
      .where(
        and(eq(records.assetId, param("id")), sql`${records.tableName} like ${param("pattern")} escape '\\'`),
      )
      .prepare(),
  };
});

export const isWildcard = ({ namespace, table }: TableRef): boolean =>
  table.endsWith("*") && systemOf(namespace).hasShards;

interface DatasetMatch {
  dataset: Asset;
  ignoresCase: boolean;
}

function homeOf(
  catalog: Catalog,
  { namespace, project, dataset: shortName }: DatasetRef,
): DatasetMatch | undefined {
  const ignoresCase = ({ id }: Asset) => crawledFacts(catalog, id).caseInsensitive === true;
  const dataset =
    assetByName(catalog, namespace, fullName({ project, dataset: shortName })) ??
    statements(catalog.db)
      .datasetsInAnyCase.all({ shortName })
      .find(
        (found) =>
          found.namespace === namespace &&
          found.project === project.toLowerCase() &&
          (found.shortName === shortName || ignoresCase(found)),
      );
  return dataset && { dataset, ignoresCase: ignoresCase(dataset) };
}

function isReadBy(catalog: Catalog, asset: Asset, prefix: string, { ignoresCase }: DatasetMatch): boolean {
  const isTable = asset.kind !== "dataset" && asset.kind !== "routine" && !isView(asset.kind);
  if (!isTable || asset.status === "missing") return false;
  const fold = (text: string) => (ignoresCase ? text.toLowerCase() : text);
  if (fold(asset.shortName).startsWith(fold(prefix))) return true;
  // `events_2026*` reads the family `events_*` if that has a shard of 2026.
  if (asset.kind !== "family" || !fold(prefix).startsWith(fold(asset.shortName.slice(0, -1)))) return false;
  const pattern = `${prefix.replace(/[\\%_]/g, "\\$&")}%`;
  return statements(catalog.db).shardBetween.get({ id: asset.id, pattern }) !== undefined;
}

export function wildcardReads(catalog: Catalog, wildcard: TableRef, asset: Asset): boolean {
  const home = homeOf(catalog, wildcard);
  return home?.dataset.id === asset.datasetId && isReadBy(catalog, asset, wildcard.table.slice(0, -1), home);
}

/** One asset for a table or shard, any number for a wildcard, and none for a name outside the catalog. */
export function assetsNamed(catalog: Catalog, ref: TableRef): Asset[] {
  const exact = isWildcard(ref) ? undefined : assetOfTable(catalog, ref);
  if (exact && exact.kind !== "dataset") return [exact];
  const home = homeOf(catalog, ref);
  if (!home) return [];

  const { between, tableInAnyCase } = statements(catalog.db);
  const datasetId = home.dataset.id;
  if (isWildcard(ref)) {
    const prefix = ref.table.slice(0, -1);
    // Trailing digits are dropped, since they may begin a shard's date: `events_2026*` must find the family `events_*`.
    const from = home.ignoresCase ? "" : prefix.replace(/\d{1,8}$/, "");
    return between
      .all({ datasetId, from, to: from + LAST_CHARACTER })
      .filter((asset) => isReadBy(catalog, asset, prefix, home));
  }
  const found = home.ignoresCase
    ? (tableInAnyCase.get({ datasetId, shortName: ref.table }) ??
      tableInAnyCase.get({ datasetId, shortName: familyNameOf(ref.table) ?? ref.table }))
    : assetOfTable(catalog, { ...home.dataset, table: ref.table });
  return found ? [found] : [];
}
