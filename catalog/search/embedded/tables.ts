import { randomBytes } from "node:crypto";
import { eq } from "drizzle-orm";
import type { Catalog } from "#catalog/store";
import { preparedFor } from "#db/queries.ts";
import { searchIndexes } from "#db/schema/search.ts";

export type SearchIndex = typeof searchIndexes.$inferSelect;

/** Raise it when a change to tables, words, terms or priors makes stored indexes wrong. A format starts with it. */
export const VERSION = 4;

const CONTENTLESS = "content = '', contentless_delete = 1";

/** In the order of creation. `$` stands for the index's own prefix. */
const TABLES = {
  // Assets with the same facets share a group, so filters and counts are worked out once for all of them.
  groups: "table $groups (id integer primary key, facets text not null unique)",
  // An asset that has left search keeps its row, in group 0, so that readers learn of it.
  documents: `table $documents (
    id integer primary key, revision integer not null, group_id integer not null, prior real not null,
    main_id integer not null, is_old integer not null, parents text not null, traits text not null, gist text, sort_name text not null,
    reads integer not null, modified_at integer not null,
    text_hash text not null, context_hash text not null, passage_id integer)`,
  cards: "table $cards (id integer primary key, card text not null)",
  // Each token is a term and its grade: `order:2c`.
  terms: `virtual table $terms using fts5 (
    text, ${CONTENTLESS}, detail = none, tokenize = "ascii tokenchars ':@=^~'")`,
  tokens: "virtual table $tokens using fts5vocab ($terms, row)",
  // The latest changes to `terms`, from which readers update what they have cached.
  rewrites: "table $rewrites (position integer primary key, id integer not null, tokens text not null)",
  // Words in their order, for phrases. Tables with the same columns share one passage for them.
  passages: "table $passages (id integer primary key, hash text not null unique, column_paths text not null)",
  asset_phrases: `virtual table $asset_phrases using fts5 (text, ${CONTENTLESS}, tokenize = ascii)`,
  column_phrases: `virtual table $column_phrases using fts5 (text, ${CONTENTLESS}, tokenize = ascii)`,
  // Words as people spell them, for completions, corrections and fragments. None is ever removed.
  // The terms of whole names are among them, for corrections.
  words: `table $words (
    id integer primary key, word text not null unique, uses integer not null, in_prose integer not null, in_name integer not null)`,
  fragments: "virtual table $fragments using fts5 (text, detail = none, tokenize = trigram)",
};

const INDEXED_COLUMNS = ["revision", "sort_name", "reads", "modified_at", "passage_id"];

const prefixOf = (id: string) => `search_${id}_`;

/** Prepares SQL in which `$terms` and the like name the tables of one index. */
export function sqlFor({ db }: Catalog, id: string) {
  return <Row = unknown>(sql: string) => db.$prepare<unknown[], Row>(sql.replaceAll("$", prefixOf(id)));
}

// One JSON array crosses from SQLite to JavaScript many times faster than its rows would.
export const idsQuery = (sql: ReturnType<typeof sqlFor>, query: string) =>
  sql<string>(`select json_group_array(id) from (${query})`).pluck();
export const idsFrom = (json: string | undefined) => new Int32Array(JSON.parse(json ?? "[]"));

const statements = preparedFor((db) => ({
  all: db.select().from(searchIndexes),
  tableCount: db
    .$prepare<[string], number>(
      "select count(*) from sqlite_schema where name in (select value from json_each(?))",
    )
    .pluck(),
}));

export const listIndexes = ({ db }: Catalog): SearchIndex[] => statements(db).all.all();

/** The index that serves, unless there is none yet, its tables are lost, or another release wrote it. */
export function servingIndex(catalog: Catalog): SearchIndex | undefined {
  return listIndexes(catalog).find((index) => index.ready && isIntact(catalog, index));
}

export function isIntact({ db }: Catalog, { id, format }: SearchIndex): boolean {
  if (!format.startsWith(`[${VERSION},`)) return false;
  const names = Object.keys(TABLES).map((table) => prefixOf(id) + table);
  return statements(db).tableCount.get(JSON.stringify(names)) === names.length;
}

// Call the rest inside a transaction.

export function createIndex(catalog: Catalog, format: string): SearchIndex {
  const id = randomBytes(6).toString("hex");
  const sql = sqlFor(catalog, id);
  for (const definition of Object.values(TABLES)) sql(`create ${definition}`).run();
  for (const column of INDEXED_COLUMNS) sql(`create index $by_${column} on $documents (${column})`).run();
  sql("create index $by_prior on $documents (prior desc, id, revision) where gist is not null").run();
  return catalog.db.insert(searchIndexes).values({ id, format }).returning().get();
}

export function saveIndex({ db }: Catalog, id: string, change: Partial<SearchIndex>): void {
  db.update(searchIndexes).set(change).where(eq(searchIndexes.id, id)).run();
}

export function dropIndex(catalog: Catalog, id: string): void {
  const sql = sqlFor(catalog, id);
  for (const table of Object.keys(TABLES).reverse()) sql(`drop table if exists $${table}`).run();
  catalog.db.delete(searchIndexes).where(eq(searchIndexes.id, id)).run();
}
