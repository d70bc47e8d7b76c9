import { sql } from "drizzle-orm";
import { index, integer, primaryKey, real, sqliteTable, text } from "drizzle-orm/sqlite-core";

// Worked out from the assets' profiles, so that no page has to read them all.

/**
 * One row for each asset and holder. The holders are `*` (the whole catalog) and each owner, or the empty string if it
 * has none.
 */
export const holdings = sqliteTable(
  "holdings",
  {
    assetId: integer().notNull(),
    holder: text().notNull(),
    datasetId: integer().notNull(),
    /** 0 for a dataset and for what has left the warehouse, which count towards no coverage. */
    assets: integer().notNull(),
    reads: integer().notNull(),
    undescribed: integer().notNull(),
    unowned: integer().notNull(),
    columns: integer().notNull(),
    undescribedColumns: integer().notNull(),
    /** Descriptions whose source has changed under an edit. */
    sourceChanges: integer().notNull(),
  },
  (table) => {
    const byUse = (name: string) => index(`holdings_${name}`).on(table.holder, table.reads, table.assetId);
    return [
      primaryKey({ columns: [table.assetId, table.holder] }),
      byUse("all"),
      byUse("undescribed").where(sql`undescribed > 0`),
      byUse("columns").where(sql`undescribed_columns > 0`),
      byUse("changed").where(sql`source_changes > 0`),
    ];
  },
);

/** Running sums of `holdings`, apart by dataset so that hidden ones can be left out. */
export const holdingTotals = sqliteTable(
  "holding_totals",
  {
    holder: text().notNull(),
    datasetId: integer().notNull(),
    assets: integer().notNull(),
    reads: integer().notNull(),
    undescribed: integer().notNull(),
    undescribedReads: integer().notNull(),
    unowned: integer().notNull(),
    unownedReads: integer().notNull(),
    columns: integer().notNull(),
    undescribedColumns: integer().notNull(),
    /** Assets with an undescribed column. */
    withColumnGaps: integer().notNull(),
    withSourceChanges: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.holder, table.datasetId] })],
);

/** Shares from 0 to 1 at the end of each day, over the datasets that everyone may see. */
export const coverageHistory = sqliteTable("coverage_history", {
  day: text().primaryKey(),
  described: real().notNull(),
  owned: real().notNull(),
  columns: real().notNull(),
});

/** Whom each owner label stood for when `holdings` last used it, to notice when the directory changes that. */
export const ownerLabels = sqliteTable(
  "owner_labels",
  { key: text().notNull(), value: text().notNull(), owner: text().notNull() },
  (table) => [primaryKey({ columns: [table.key, table.value] })],
);
