import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** What may tie an asset to others of one logical table. An asset with neither has no row. */
export const tableLinks = sqliteTable(
  "table_links",
  {
    assetId: integer().primaryKey(),
    datasetId: integer().notNull(),
    /** `orders` for `orders_v2`. */
    stem: text(),
    /** The table or view whose rows this view passes through. */
    backingId: integer(),
  },
  (table) => [
    index("table_links_stem").on(table.datasetId, table.stem).where(sql`stem is not null`),
    index("table_links_backing").on(table.backingId).where(sql`backing_id is not null`),
  ],
);

/** Every member of a logical table but the one to use. A row is hidden with either of its datasets. */
export const alternatives = sqliteTable(
  "alternatives",
  {
    id: integer().primaryKey(),
    datasetId: integer().notNull(),
    mainId: integer().notNull(),
    mainDatasetId: integer().notNull(),
    /** `view` if it has the same rows as the main one. */
    reason: text({ enum: ["view", "version"] }).notNull(),
  },
  (table) => [index("alternatives_main").on(table.mainId)],
);
