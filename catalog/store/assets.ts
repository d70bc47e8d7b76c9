import { and, desc, eq, getTableColumns, inArray } from "drizzle-orm";
import type { Asset } from "#catalog/model/asset.ts";
import type { Column, Facts } from "#catalog/model/facts.ts";
import { fullName, qualifiedName, type TableRef } from "#catalog/model/names.ts";
import { familyNameOf } from "#catalog/model/shards.ts";
import type { Database } from "#db/open.ts";
import { inListParam, keyedBy, listOf, param, preparedFor } from "#db/queries.ts";
import { assets, formerNames, records, schemas } from "#db/schema/inventory.ts";
import type { Catalog } from "./catalog.ts";

// Reads of assets and their crawled facts.

const { familyName, recordId, schemaHash, ...publicFields } = getTableColumns(assets);

export const assetFields = publicFields;

const statements = preparedFor((db) => ({
  byId: db.select(assetFields).from(assets).where(keyedBy(assets, "id")),
  byIds: db.select(assetFields).from(assets).where(inListParam(assets.id, "ids")),
  byName: db
    .select(assetFields)
    .from(assets)
    .where(
      and(
        inArray(assets.name, [param("name"), param("qualified")]),
        eq(assets.namespace, param("namespace")),
      ),
    ),
  formerlyNamed: db
    .select(assetFields)
    .from(formerNames)
    .innerJoin(assets, eq(assets.id, formerNames.assetId))
    .where(keyedBy(formerNames, "name"))
    .orderBy(desc(formerNames.until)),
  facts: db
    .select({ facts: records.facts })
    .from(assets)
    .innerJoin(records, eq(records.id, assets.recordId))
    .where(keyedBy(assets, "id")),
  // One text crosses from SQLite to JavaScript faster than its rows would.
  factsOfEach: db
    .$prepare<[string], string>(`
      select '[' || ifnull(group_concat('[' || assets.id || ',' || facts || ']'), '') || ']'
      from json_each(?) cross join assets on assets.id = value cross join records on records.id = record_id`)
    .pluck(),
  locations: db
    .$prepare<[string], [number, string | null]>(`
      select assets.id, ifnull(own.facts ->> 'location', shared.facts ->> 'location')
      from json_each(?) cross join assets on assets.id = value cross join assets dataset on dataset.id = assets.dataset_id
      left join records own on own.id = assets.record_id left join records shared on shared.id = dataset.record_id`)
    .raw(),
  isDeclaration: db
    .select({ is: records.isDeclaration })
    .from(assets)
    .innerJoin(records, eq(records.id, assets.recordId))
    .where(keyedBy(assets, "id")),
  columns: db
    .select({ columns: schemas.columns })
    .from(assets)
    .innerJoin(schemas, eq(schemas.hash, assets.schemaHash))
    .where(keyedBy(assets, "id")),
  schema: db.select({ columns: schemas.columns }).from(schemas).where(keyedBy(schemas, "hash")),
}));

export function assetById({ db }: Catalog, id: number): Asset | undefined {
  return statements(db).byId.get({ id });
}

export function assetByName({ db }: Catalog, namespace: string, name: string): Asset | undefined {
  return statements(db).byName.get({ namespace, name, qualified: qualifiedName(namespace, name) });
}

/** The asset that last had this name, if any. */
export const formerlyNamed = ({ db }: Catalog, name: string): Asset[] =>
  statements(db).formerlyNamed.all({ name }).slice(0, 1);

/** The asset that a physical table is, or is a shard of, or was before a rename. */
export function assetOfTable(catalog: Catalog, ref: TableRef): Asset | undefined {
  const name = fullName(ref);
  const family = familyNameOf(name);
  return (
    assetByName(catalog, ref.namespace, name) ??
    (family ? assetByName(catalog, ref.namespace, family) : undefined) ??
    formerlyNamed(catalog, name).find((asset) => asset.namespace === ref.namespace)
  );
}

export function assetsById({ db }: Catalog, ids: Iterable<number>): Map<number, Asset> {
  const rows = statements(db).byIds.all({ ids: listOf(ids) });
  return new Map(rows.map((asset) => [asset.id, asset]));
}

/** As crawled, without people's edits. A family gives its newest shard's. */
export function crawledFacts({ db }: Catalog, id: number): Facts {
  return (statements(db).facts.get({ id })?.facts ?? {}) as Facts;
}

/** The same for many assets at once. */
export function crawledFactsOf({ db }: Catalog, ids: Iterable<number>): (id: number) => Facts {
  const byId = new Map<number, Facts>(JSON.parse(statements(db).factsOfEach.get(listOf(ids)) as string));
  return (id) => byId.get(id) ?? {};
}

/** An asset's own location, or else its dataset's. */
export function locationsOf({ db }: Catalog, ids: Iterable<number>): (id: number) => string | undefined {
  const byId = new Map(statements(db).locations.all(listOf(ids)));
  return (id) => byId.get(id) ?? undefined;
}

/** No crawl has seen it, so its facts and columns are those that a tool declares. */
export function isOnlyDeclared({ db }: Catalog, id: number): boolean {
  return statements(db).isDeclaration.get({ id })?.is ?? false;
}

export function crawledColumns({ db }: Catalog, id: number): Column[] {
  return (statements(db).columns.get({ id })?.columns ?? []) as Column[];
}

export function columnsOfSchema({ db }: Catalog, hash: string | null): Column[] {
  return (statements(db).schema.get({ hash })?.columns ?? []) as Column[];
}

/** Two databases are the same catalog, at different times, if their first asset was found in the same millisecond. */
export const birthOf = (db: Database): number | undefined =>
  db.select({ at: assets.firstSeenAt }).from(assets).orderBy(assets.id).limit(1).get()?.at;
