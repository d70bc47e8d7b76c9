// Which assets a name stands for, by the rules of its system, whether SQL, a job, an event or a tool spells it.

import { and, eq, gte, lt, ne, notExists, notInArray, sql } from "drizzle-orm";
import type { Asset } from "#catalog/model/asset.ts";
import { isView } from "#catalog/model/facts.ts";
import { type DatasetRef, fullName, type TableRef } from "#catalog/model/names.ts";
import { familyNameOf } from "#catalog/model/shards.ts";
import { namespaceSpellings, parseTableName, systemOf } from "#catalog/model/systems.ts";
import { param, preparedFor, unindexed } from "#db/queries.ts";
import { edits } from "#db/schema/curation.ts";
import { assets, formerNames, records } from "#db/schema/inventory.ts";
import { assetByName, assetFields, assetOfTable, crawledFacts, isOnlyDeclared } from "../assets.ts";
import type { Catalog } from "../catalog.ts";

const LAST_CHARACTER = "\u{10FFFF}";

const statements = preparedFor((db) => {
  const select = () => db.select(assetFields).from(assets);
  const inDataset = eq(assets.datasetId, param("datasetId"));
  const anyCase = sql`${assets.shortName} = ${param("shortName")} collate nocase`;
  return {
    datasetsInAnyCase: select().where(and(anyCase, eq(unindexed(assets.kind), "dataset"))),
    tableInAnyCase: select().where(and(inDataset, anyCase, sql`${assets.kind} <> 'dataset'`)),
    // Twins that 0.1.0 stored apart: the one that is still in use stays, or else the one that people wrote about.
    inAnyCase: select()
      .where(
        and(
          anyCase,
          eq(unindexed(assets.namespace), param("namespace")),
          sql`${assets.dataset} = ${param("dataset")} collate nocase`,
          sql`${assets.project} = ${param("project")} collate nocase`,
          notInArray(unindexed(assets.kind), ["dataset", "dashboard"]),
        ),
      )
      .orderBy(
        eq(assets.status, "out-of-scope"),
        notExists(db.select({ id: edits.id }).from(edits).where(eq(edits.assetId, assets.id))),
        assets.id,
      ),
    datasetsOfProject: select()
      .where(
        and(
          sql`${assets.kind} = 'dataset'`,
          eq(assets.namespace, param("namespace")),
          sql`${assets.project} = ${param("project")} collate nocase`,
        ),
      )
      .orderBy(
        sql`${assets.shortName} <> ${param("dataset")} collate nocase`,
        eq(assets.status, "out-of-scope"),
        assets.id,
      ),
    withPartition: select()
      .innerJoin(formerNames, eq(formerNames.assetId, assets.id))
      .where(
        and(
          eq(formerNames.name, param("name")),
          eq(formerNames.until, 0),
          eq(assets.namespace, param("namespace")),
        ),
      )
      .orderBy(ne(assets.status, "present")),
    between: select().where(
      and(inDataset, gte(assets.shortName, param("from")), lt(assets.shortName, param("to"))),
    ),
    shardBetween: db
      .select({ id: records.id })
      .from(records)
      .where(
        and(eq(records.assetId, param("id")), sql`${records.tableName} like ${param("pattern")} escape '\\'`),
      ),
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
  if (systemOf(ref.namespace).hasShards) return assetsInDataset(catalog, ref);
  const found = readingsOf(ref).flatMap((reading) => {
    const asset = storedAs(catalog, reading) ?? assetOfTable(catalog, reading);
    return asset && asset.kind !== "dataset" ? asset : [];
  });
  const best = found.find(({ status }) => status !== "out-of-scope") ?? found[0];
  return best ? [best] : [];
}

/** What a name may mean where its quotes were lost or kept by mistake, the likeliest first. */
function readingsOf(ref: TableRef): TableRef[] {
  // 0.1.0 stored an event's names as they came.
  const parsed = parseTableName(ref.namespace, fullName(ref));
  const readings = [ref, parsed].flatMap((name) =>
    namespaceSpellings(name.namespace).map((namespace) => ({ ...name, namespace })),
  );
  if (systemOf(parsed.namespace).tableCase === "lowered")
    for (const { namespace, project, dataset, table } of [...readings])
      readings.push({
        namespace,
        project: project.toLowerCase(),
        dataset: dataset.toLowerCase(),
        table: table.toLowerCase(),
      });
  return [
    ...new Map(
      readings.map((it) => [JSON.stringify([it.namespace, it.project, it.dataset, it.table]), it]),
    ).values(),
  ];
}

/** The asset that holds the table of just this name: under it, in another case where that is the same, or as a partition. */
function storedAs(catalog: Catalog, ref: TableRef): Asset | undefined {
  const { inAnyCase, withPartition } = statements(catalog.db);
  const name = fullName(ref);
  const exact = assetByName(catalog, ref.namespace, name);
  if (exact && !isOnlyDeclared(catalog, exact.id)) return exact;
  const other =
    systemOf(ref.namespace).tableCase === "ignored"
      ? exact?.kind === "dashboard"
        ? exact
        : inAnyCase.get({ ...ref, shortName: ref.table })
      : withPartition.get({ ...ref, name });
  return other ?? exact;
}

/** The name under which the catalog holds a declared table, or should. A tool knows its quotes, so nothing is guessed. */
export function storedSpelling(catalog: Catalog, ref: TableRef): TableRef {
  const { hasShards, tableCase } = systemOf(ref.namespace);
  const refOf = ({ project, dataset, shortName }: Asset) => ({ ...ref, project, dataset, table: shortName });
  const isAlike = (asset: Asset) => fullName(refOf(asset)).toLowerCase() === fullName(ref).toLowerCase();
  const found = hasShards ? assetsInDataset(catalog, ref).find(isAlike) : storedAs(catalog, ref);
  if (found && found.kind !== "dataset") return refOf(found);
  const near = tableCase === "ignored" ? statements(catalog.db).datasetsOfProject.get({ ...ref }) : undefined;
  if (!near) return ref;
  const isHome = near.dataset.toLowerCase() === ref.dataset.toLowerCase();
  return { ...ref, project: near.project, dataset: isHome ? near.dataset : ref.dataset };
}

/** BigQuery's rules: shards, wildcards, and datasets that may ignore case. */
function assetsInDataset(catalog: Catalog, ref: TableRef): Asset[] {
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
