import { and, eq, sql } from "drizzle-orm";
import { param, params, preparedFor } from "#db/queries.ts";
import { assets, formerNames } from "#db/schema/inventory.ts";
import type { Catalog } from "../../catalog.ts";
import type { Asset, AssetKind } from "../../model/asset.ts";
import { isView } from "../../model/facts.ts";
import { type DatasetRef, fullName, type Ref, type TableRef } from "../../model/names.ts";
import { familyNameOf } from "../../model/shards.ts";
import { assetByName, assetFields } from "../assets.ts";
import { recordEvent } from "../history.ts";

const statements = preparedFor((db) => ({
  create: db
    .insert(assets)
    .values({
      ...params("namespace", "name", "project", "dataset", "shortName", "datasetId", "familyName", "kind"),
      status: "present",
      statusSince: param("now"),
      firstSeenAt: param("now"),
    })
    .prepare(),
  sibling: db
    .select(assetFields)
    .from(assets)
    .where(and(eq(assets.datasetId, param("datasetId")), eq(assets.familyName, param("familyName"))))
    .orderBy(sql`${assets.kind} <> 'family'`)
    .prepare(),
}));

/** Views never fold into families: each has its own SQL, and a wildcard cannot read them. */
export function familyNameFor(table: string, kind: AssetKind): string | null {
  return kind === "dataset" || kind === "dashboard" || isView(kind) ? null : (familyNameOf(table) ?? null);
}

export function createAsset(catalog: Catalog, ref: Ref, kind: AssetKind, datasetId: number): number {
  const shortName = ref.table ?? ref.dataset;
  const familyName = kind === "family" ? shortName : familyNameFor(shortName, kind);
  const row = { ...ref, name: fullName(ref), shortName, datasetId, familyName, kind, now: catalog.now() };
  return Number(statements(catalog.db).create.run(row).lastInsertRowid);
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
export function siblingOf(catalog: Catalog, datasetId: number, table: string, kind: AssetKind) {
  const familyName = familyNameFor(table, kind);
  return familyName ? familyNamed(catalog, datasetId, familyName) : undefined;
}

/** A lone table becomes its family in place, so that everything tied to its id follows it. */
export function identifyTable(catalog: Catalog, datasetId: number, ref: TableRef, kind: AssetKind): number {
  const known = assetByName(catalog, ref.namespace, fullName(ref));
  if (known) return known.id;
  const sibling = siblingOf(catalog, datasetId, ref.table, kind);
  if (!sibling) return createAsset(catalog, ref, kind, datasetId);
  if (sibling.kind !== "family") {
    renameAsset(catalog, sibling, familyNameOf(ref.table) ?? ref.table, "family");
  }
  return sibling.id;
}

export function renameAsset(catalog: Catalog, asset: Asset, shortName: string, kind: AssetKind): void {
  const { db } = catalog;
  const until = catalog.now();
  db.update(assets)
    .set({ name: fullName({ ...asset, table: shortName }), shortName, kind })
    .where(eq(assets.id, asset.id))
    .run();
  db.insert(formerNames)
    .values({ name: asset.name, assetId: asset.id, until })
    .onConflictDoUpdate({ target: [formerNames.name, formerNames.assetId], set: { until } })
    .run();
  if (kind !== "family") recordEvent(catalog, asset.id, { type: "renamed", from: asset.name });
}
