import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Rows are never deleted, so that a removed term can be brought back. */
export const terms = sqliteTable(
  "terms",
  {
    id: integer().primaryKey(),
    /** The current entry of `termVersions`. The other columns repeat what lists need of it. */
    revision: integer().notNull(),
    sortKey: text().notNull(),
    /** Name, synonyms, owner and definition in lower case. */
    words: text().notNull(),
    removed: integer({ mode: "boolean" }).notNull(),
  },
  (table) => [index("terms_order").on(table.removed, table.sortKey)],
);

/** A term after each change. Rows are only ever added; an undo is one more. */
export const termVersions = sqliteTable(
  "term_versions",
  {
    revision: integer().primaryKey(),
    termId: integer().notNull(),
    content: text({ mode: "json" }).notNull(),
    author: text().notNull(),
    at: integer().notNull(),
    undoes: integer(),
  },
  (table) => [index("term_versions_term").on(table.termId)],
);

/** The names and synonyms of terms that are not removed, as `nameKey` spells them. */
export const termNames = sqliteTable(
  "term_names",
  {
    key: text().notNull(),
    termId: integer().notNull(),
    isSynonym: integer({ mode: "boolean" }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.key, table.termId] }), index("term_names_term").on(table.termId)],
);

/** The assets that those terms point at. */
export const termAssets = sqliteTable(
  "term_assets",
  { assetId: integer().notNull(), termId: integer().notNull() },
  (table) => [
    primaryKey({ columns: [table.assetId, table.termId] }),
    index("term_assets_term").on(table.termId),
  ],
);
