import { and, eq, ne, sql } from "drizzle-orm";
import type { Asset, AssetKind } from "#catalog/model/asset.ts";
import { isView } from "#catalog/model/facts.ts";
import { type DatasetRef, fullName, qualifiedName, type Ref, type TableRef } from "#catalog/model/names.ts";
import { familyNameOf } from "#catalog/model/shards.ts";
import { systemOf } from "#catalog/model/systems.ts";
import { keyedBy, param, params, preparedFor, upsert } from "#db/queries.ts";
import { assets, formerNames } from "#db/schema/inventory.ts";
import { assetByName, assetFields } from "../assets.ts";
import type { Catalog } from "../catalog.ts";
import { latestNow } from "../clock.ts";
import { markChanged } from "../feed.ts";
import { recordEvent } from "../history.ts";
import { noteName } from "../identifiers.ts";

const statements = preparedFor((db) => ({
  create: db.insert(assets).values({
    ...params("namespace", "name", "project", "dataset", "shortName", "datasetId", "familyName", "kind"),
    status: "present",
    statusSince: param("now"),
    firstSeenAt: param("now"),
  }),
  namesake: db
    .select({ id: assets.id, namespace: assets.namespace })
    .from(assets)
    .where(and(eq(assets.name, param("name")), ne(assets.namespace, param("namespace")))),
  sibling: db
    .select(assetFields)
    .from(assets)
    .where(keyedBy(assets, "datasetId", "familyName"))
    .orderBy(sql`${assets.kind} <> 'family'`),
}));

/** Views never fold into families: each has its own SQL, and a wildcard cannot read them. */
export function familyNameFor(table: string, kind: AssetKind): string | null {
  const standsAlone = kind === "dataset" || kind === "dashboard" || kind === "routine" || isView(kind);
  return standsAlone ? null : (familyNameOf(table) ?? null);
}

/**
 * Pages and calls name an asset without its namespace, so two servers' `shop.orders` must differ. The later
 * one gets its namespace in front, unless its system keeps plain names.
 */
function claimName(catalog: Catalog, ref: Ref): string {
  const name = fullName(ref);
  const holder = statements(catalog.db).namesake.get({ name, namespace: ref.namespace });
  if (!holder) return name;
  if (!systemOf(ref.namespace).keepsPlainNames) return qualifiedName(ref.namespace, name);
  catalog.db
    .update(assets)
    .set({ name: qualifiedName(holder.namespace, name) })
    .where(eq(assets.id, holder.id))
    .run();
  markChanged(catalog, holder.id);
  return name;
}

export function createAsset(catalog: Catalog, ref: Ref, kind: AssetKind, datasetId: number): number {
  const shortName = ref.table ?? ref.dataset;
  const familyName = kind === "family" ? shortName : familyNameFor(shortName, kind);
  const name = claimName(catalog, ref);
  const row = { ...ref, name, shortName, datasetId, familyName, kind, now: catalog.now() };
  const id = Number(statements(catalog.db).create.run(row).lastInsertRowid);
  if (kind === "dataset") noteName(catalog, id, ref.project);
  noteName(catalog, kind === "dataset" ? id : datasetId, shortName);
  return id;
}

export function identifyDataset(catalog: Catalog, { namespace, project, dataset }: DatasetRef): number {
  const known = assetByName(catalog, namespace, fullName({ project, dataset }));
  if (known) return known.id;
  const id = createAsset(catalog, { namespace, project, dataset }, "dataset", 0);
  catalog.db.update(assets).set({ datasetId: id }).where(eq(assets.id, id)).run();
  return id;
}

/** The family of this name, or the lone dated table that would become it. */
export function familyNamed(catalog: Catalog, datasetId: number, familyName: string) {
  return statements(catalog.db).sibling.get({ datasetId, familyName });
}

/** The family that a dated table belongs to, or the lone table with which it would form one. */
export function siblingOf(catalog: Catalog, datasetId: number, ref: TableRef, kind: AssetKind) {
  const familyName = familyNameFor(ref.table, kind);
  const sibling = familyName ? familyNamed(catalog, datasetId, familyName) : undefined;
  // 0.1.0 formed families in systems without shards too, and a family never dissolves.
  return sibling?.kind === "family" || systemOf(ref.namespace).hasShards ? sibling : undefined;
}

/** A lone table becomes its family in place, so that everything tied to its id follows it. */
export function identifyTable(catalog: Catalog, datasetId: number, ref: TableRef, kind: AssetKind): number {
  const known = assetByName(catalog, ref.namespace, fullName(ref));
  if (known) return known.id;
  const sibling = siblingOf(catalog, datasetId, ref, kind);
  if (!sibling) return createAsset(catalog, ref, kind, datasetId);
  if (sibling.kind !== "family") {
    renameAsset(catalog, sibling, familyNameOf(ref.table) ?? ref.table, "family");
  }
  return sibling.id;
}

export function renameAsset(catalog: Catalog, asset: Asset, shortName: string, kind: AssetKind): void {
  const { db } = catalog;
  const until = latestNow(catalog);
  db.update(assets)
    .set({ name: claimName(catalog, { ...asset, table: shortName }), shortName, kind })
    .where(eq(assets.id, asset.id))
    .run();
  noteName(catalog, asset.datasetId, shortName);
  upsert(db, formerNames, ["name", "assetId"], { name: asset.name, assetId: asset.id, until });
  if (kind !== "family") recordEvent(catalog, asset.id, { type: "renamed", from: asset.name });
}

/** A partition's name leads to its table. Once it is dropped or detached, it is a former name like any other. */
export function savePartitionNames(catalog: Catalog, assetId: number, names: string[]): void {
  const { db } = catalog;
  db.update(formerNames)
    .set({ until: latestNow(catalog) })
    .where(and(eq(formerNames.assetId, assetId), eq(formerNames.until, 0)))
    .run();
  const save = db.$prepare("replace into former_names (name, asset_id, until) values (?, ?, 0)");
  for (const name of names) save.run(name, assetId);
}
