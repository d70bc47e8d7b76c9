import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Every description that Helios wrote to a source, or tried to. Rows are only ever added. */
export const descriptionWrites = sqliteTable(
  "description_writes",
  {
    id: integer().primaryKey(),
    assetId: integer().notNull(),
    source: text().notNull(),
    /** The full name of the dataset or physical table: for a family, of one shard. */
    target: text().notNull(),
    column: text(),
    before: text(),
    after: text().notNull(),
    outcome: text({ enum: ["written", "unchanged", "conflict", "failed"] }).notNull(),
    detail: text(),
    author: text().notNull(),
    at: integer().notNull(),
  },
  (table) => [index("description_writes_asset").on(table.assetId)],
);

/** Modification times that Helios itself caused, each with the time of the last change by anyone else. */
export const ownModifications = sqliteTable(
  "own_modifications",
  {
    target: text().notNull(),
    stampedAt: integer().notNull(),
    modifiedAt: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.target, table.stampedAt] })],
);
