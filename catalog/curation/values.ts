import { and, eq, ne } from "drizzle-orm";
import { inListParam, listOf, param, preparedFor } from "#db/queries.ts";
import { curatedValues } from "#db/schema/curation.ts";
import { prepareRows } from "#db/statements.ts";
import type { Catalog } from "../catalog.ts";

/** The fields that people edit, as they are stored. */
export interface Values {
  description: string;
  /** E-mail addresses and teams' names. */
  owners: string[];
  tags: string[];
  certified: true;
  /** The replacement is kept by id, so that it follows a rename and can be hidden. */
  deprecation: { note: string; replacementId: number | null; date: string | null };
}

export type Field = keyof Values;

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

/** BigQuery's column names ignore case, and a re-created table may spell them another way. */
export const columnKey = (path: string): string => path.toLowerCase();

const statements = preparedFor((db) => {
  const ofAsset = eq(curatedValues.assetId, param("assetId"));
  return {
    one: prepareRows(
      db,
      db
        .select()
        .from(curatedValues)
        .where(
          and(
            ofAsset,
            eq(curatedValues.columnKey, param("columnKey")),
            eq(curatedValues.field, param("field")),
          ),
        ),
    ),
    ofAssets: prepareRows(
      db,
      db
        .select()
        .from(curatedValues)
        .where(and(inListParam(curatedValues.assetId, "ids"), eq(curatedValues.columnKey, ""))),
    ),
    ofColumns: prepareRows(
      db,
      db
        .select()
        .from(curatedValues)
        .where(and(ofAsset, ne(curatedValues.columnKey, ""))),
    ),
  };
});

type Row = typeof curatedValues.$inferSelect;

const storedOf = ({ value, sourceText, editId }: Row) => ({ value: JSON.parse(value), sourceText, editId });

function collect<Key>(rows: Row[], keyOf: (row: Row) => Key): Map<Key, Curated> {
  const groups = new Map<Key, Curated>();
  for (const row of rows) groups.set(keyOf(row), { ...groups.get(keyOf(row)), [row.field]: storedOf(row) });
  return groups;
}

export function storedValue<F extends Field>({ db }: Catalog, target: Target<F>): Stored<F> | undefined {
  const { assetId, column, field } = target;
  const row = statements(db).one.get({ assetId, columnKey: columnKey(column), field });
  return row && storedOf(row);
}

export function curatedAssets({ db }: Catalog, ids: Iterable<number>): Map<number, Curated> {
  return collect(statements(db).ofAssets.all({ ids: listOf(ids) }), (row) => row.assetId);
}

/** By `columnKey`. It includes columns that the asset has lost, which may come back. */
export function curatedColumns({ db }: Catalog, assetId: number): Map<string, Curated> {
  return collect(statements(db).ofColumns.all({ assetId }), (row) => row.columnKey);
}
