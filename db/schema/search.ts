import { blob, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/**
 * The embedded index that serves, and at times the one being built to replace it. Each has tables of its
 * own, named after its id and made at run time: see catalog/search/embedded/tables.ts.
 */
export const searchIndexes = sqliteTable("search_indexes", {
  id: text().primaryKey(),
  /** Everything but the assets that decides what the index holds. */
  format: text().notNull(),
  ready: integer({ mode: "boolean" }).notNull().default(false),
  /** Rises with each write, so that other processes notice it. */
  revision: integer().notNull().default(0),
  /** How far along the feed of changes this index is, and its copy in Meilisearch. */
  position: integer().notNull().default(0),
  meilisearchPosition: integer(),
  /** The last of the index's words that the model has seen. */
  lastLearnedWord: integer().notNull().default(0),
});

/** What the model makes of each word in the catalog. These outlive a rebuild of the index. */
export const wordVectors = sqliteTable("word_vectors", {
  id: integer().primaryKey(),
  word: text().notNull().unique(),
  vector: blob({ mode: "buffer" }).notNull(),
});

/** What the model makes of each asset. A new vector gets a new id, by which other processes notice it. */
export const assetVectors = sqliteTable("asset_vectors", {
  id: integer().primaryKey({ autoIncrement: true }),
  assetId: integer().notNull().unique(),
  /** The text that it was made from. */
  gist: text().notNull(),
  vector: blob({ mode: "buffer" }).notNull(),
});

/** Holds neither who searched nor the time of day, which could tell who it was. */
export const unansweredSearches = sqliteTable("unanswered_searches", {
  query: text().primaryKey(),
  count: integer().notNull(),
  lastDay: text().notNull(),
});
