import { and, eq, getTableColumns, inArray } from "drizzle-orm";
import { inListParam, listOf, param, preparedFor } from "#db/queries.ts";
import { assets, records, schemas } from "#db/schema/inventory.ts";
import { prepareRows } from "#db/statements.ts";
import type { Catalog } from "../catalog.ts";
import type { Asset } from "../model/asset.ts";
import type { Column, DatasetFacts, TableFacts } from "../model/facts.ts";
import { qualifiedName } from "../model/names.ts";

// Plain reads with no visibility check, for functions that have already made theirs.

const { familyName, recordId, schemaHash, ...publicFields } = getTableColumns(assets);

/** Selects an `Asset`. */
export const assetFields = publicFields;

/** A dataset's facts or a table's, whichever the asset is. */
export type Facts = DatasetFacts & Partial<TableFacts>;

const statements = preparedFor((db) => ({
  byId: prepareRows(
    db,
    db
      .select(assetFields)
      .from(assets)
      .where(eq(assets.id, param("id"))),
  ),
  byIds: prepareRows(db, db.select(assetFields).from(assets).where(inListParam(assets.id, "ids"))),
  byName: prepareRows(
    db,
    db
      .select(assetFields)
      .from(assets)
      .where(
        and(
          inArray(assets.name, [param("name"), param("qualified")]),
          eq(assets.namespace, param("namespace")),
        ),
      ),
  ),
  facts: prepareRows(
    db,
    db
      .select({ facts: records.facts })
      .from(assets)
      .innerJoin(records, eq(records.id, assets.recordId))
      .where(eq(assets.id, param("id"))),
  ),
  isDeclaration: prepareRows(
    db,
    db
      .select({ is: records.isDeclaration })
      .from(assets)
      .innerJoin(records, eq(records.id, assets.recordId))
      .where(eq(assets.id, param("id"))),
  ),
  columns: prepareRows(
    db,
    db
      .select({ columns: schemas.columns })
      .from(assets)
      .innerJoin(schemas, eq(schemas.hash, assets.schemaHash))
      .where(eq(assets.id, param("id"))),
  ),
  schema: prepareRows(
    db,
    db
      .select({ columns: schemas.columns })
      .from(schemas)
      .where(eq(schemas.hash, param("hash"))),
  ),
}));

export function assetById({ db }: Catalog, id: number): Asset | undefined {
  return statements(db).byId.get({ id });
}

export function assetByName({ db }: Catalog, namespace: string, name: string): Asset | undefined {
  return statements(db).byName.get({ namespace, name, qualified: qualifiedName(namespace, name) });
}

export function assetsById({ db }: Catalog, ids: Iterable<number>): Map<number, Asset> {
  const rows = statements(db).byIds.all({ ids: listOf(ids) });
  return new Map(rows.map((asset) => [asset.id, asset]));
}

/** As crawled, without people's edits. A family gives its newest shard's. */
export function crawledFacts({ db }: Catalog, id: number): Facts {
  return (statements(db).facts.get({ id })?.facts ?? {}) as Facts;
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
