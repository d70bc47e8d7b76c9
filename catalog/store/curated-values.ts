import { and, eq, ne } from "drizzle-orm";
import { columnKeyIn } from "#catalog/model/column-names.ts";
import type { Field, Values } from "#catalog/model/fields/registry.ts";
import { inListParam, keyedBy, listOf, param, preparedFor } from "#db/queries.ts";
import { curatedValues } from "#db/schema/curation.ts";
import { assets } from "#db/schema/inventory.ts";
import type { Catalog } from "./catalog.ts";

/** One field of an asset, or of its column at this path. */
export interface Target<F extends Field = Field> {
  assetId: number;
  /** Empty for the asset itself. */
  column: string;
  field: F;
}

export const deprecationOf = (assetId: number) => ({ assetId, column: "", field: "deprecation" }) as const;

export interface Stored<F extends Field = Field> {
  /** Null once withdrawn. */
  value: Values[F] | null;
  sourceText: string | null;
  editId: number;
}

/** The fields of one asset or column that were ever edited. */
export type Curated = { [F in Field]?: Stored<F> };

const statements = preparedFor((db) => {
  const ofAsset = eq(curatedValues.assetId, param("assetId"));
  return {
    namespace: db.select({ namespace: assets.namespace }).from(assets).where(keyedBy(assets, "id")),
    one: db
      .select()
      .from(curatedValues)
      .where(
        and(
          ofAsset,
          eq(curatedValues.columnKey, param("columnKey")),
          eq(curatedValues.field, param("field")),
        ),
      ),
    ofAssets: db
      .select()
      .from(curatedValues)
      .where(and(inListParam(curatedValues.assetId, "ids"), eq(curatedValues.columnKey, ""))),
    ofColumns: db
      .select()
      .from(curatedValues)
      .where(and(ofAsset, ne(curatedValues.columnKey, ""))),
  };
});

type Row = typeof curatedValues.$inferSelect;

const storedOf = ({ value, sourceText, editId }: Row) => ({ value: JSON.parse(value), sourceText, editId });

function collect<Key>(rows: Row[], keyOf: (row: Row) => Key): Map<Key, Curated> {
  const groups = new Map<Key, Curated>();
  for (const row of rows) groups.set(keyOf(row), { ...groups.get(keyOf(row)), [row.field]: storedOf(row) });
  return groups;
}

/** `columnKeyIn` for this asset's system. */
export function columnKeyFor({ db }: Catalog, assetId: number): (path: string) => string {
  return columnKeyIn(statements(db).namespace.get({ id: assetId })?.namespace ?? "");
}

export const keyOfTarget = (catalog: Catalog, { assetId, column }: Omit<Target, "field">): string =>
  column && columnKeyFor(catalog, assetId)(column);

export function storedValue<F extends Field>(catalog: Catalog, target: Target<F>): Stored<F> | undefined {
  const { assetId, field } = target;
  const row = statements(catalog.db).one.get({ assetId, columnKey: keyOfTarget(catalog, target), field });
  return row && storedOf(row);
}

export function curatedAssets({ db }: Catalog, ids: Iterable<number>): Map<number, Curated> {
  return collect(statements(db).ofAssets.all({ ids: listOf(ids) }), (row) => row.assetId);
}

/** Gives the edits of the column at a path, and is undefined if no column of the asset was ever edited. */
export function curatedColumns(catalog: Catalog, assetId: number) {
  const rows = statements(catalog.db).ofColumns.all({ assetId });
  if (rows.length === 0) return undefined;
  const byKey = collect(rows, (row) => row.columnKey);
  const keyOf = columnKeyFor(catalog, assetId);
  return (path: string): Curated | undefined => byKey.get(keyOf(path));
}

/** What people said of a column stays with it when its name changes case. Takes the result of `respellings`. */
export function followRespellings(catalog: Catalog, assetId: number, formerPaths: Map<string, string>): void {
  for (const paths of formerPaths) {
    const [key, formerKey] = paths.map((column) => keyOfTarget(catalog, { assetId, column }));
    for (const table of ["curated_values", "dismissals"]) {
      catalog.db
        .$prepare(`update or replace ${table} set column_key = ? where asset_id = ? and column_key = ?`)
        .run(key, assetId, formerKey);
    }
  }
}
