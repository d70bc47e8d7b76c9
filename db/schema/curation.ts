import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** What people currently say, one row for each field of an asset or column. No crawl touches it. */
export const curatedValues = sqliteTable(
  "curated_values",
  {
    assetId: integer().notNull(),
    /** The column's path in lower case; empty for the asset itself. */
    columnKey: text().notNull(),
    field: text().notNull(),
    /** JSON. A withdrawn value is `null` and keeps its row, so that `editId` still detects conflicts. */
    value: text().notNull(),
    /** For a description, what the source said when it was written. */
    sourceText: text(),
    editId: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.assetId, table.columnKey, table.field] })],
);

/** Every change to `curatedValues`. Rows are only ever added; an undo is one more. */
export const edits = sqliteTable(
  "edits",
  {
    id: integer().primaryKey(),
    assetId: integer().notNull(),
    columnPath: text().notNull(),
    field: text().notNull(),
    /** JSON, as is `after`. */
    before: text().notNull(),
    after: text().notNull(),
    author: text().notNull(),
    at: integer().notNull(),
    /** How it came about, where not by hand: "CSV import". */
    reason: text(),
    undoes: integer(),
  },
  (table) => [index("edits_asset").on(table.assetId)],
);
