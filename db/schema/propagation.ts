import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** What has flowed into each asset's columns from upstream. It can be worked out again at any time. */
export const inheritances = sqliteTable("inheritances", {
  assetId: integer().primaryKey(),
  /** Of all that the asset passes on, so that its children are left alone while that stays the same. */
  offerHash: text().notNull(),
  /** Of its rows in `columnFindings`, so that unchanged ones are not written again. */
  findingsHash: text().notNull(),
  /** JSON: pairs of a column's key and its claims. */
  claims: text().notNull(),
});

/**
 * Finds the assets that inherit descriptions from a dataset. They are indexed again when it is restricted or opened.
 */
export const descriptionHeirs = sqliteTable(
  "description_heirs",
  { assetId: integer().notNull(), originDatasetId: integer().notNull() },
  (table) => [
    primaryKey({ columns: [table.assetId, table.originDatasetId] }),
    index("description_heirs_origin").on(table.originDatasetId),
  ],
);

/** Assets to compute again. Work caused by an edit is urgent, and does not wait behind a crawl's backlog. */
export const propagationQueue = sqliteTable(
  "propagation_queue",
  {
    position: integer().primaryKey(),
    assetId: integer().notNull().unique(),
    urgent: integer({ mode: "boolean" }).notNull(),
  },
  (table) => [index("propagation_queue_urgent").on(table.urgent)],
);

const findingKey = () => ({
  assetId: integer().notNull(),
  columnKey: text().notNull(),
  kind: text({ enum: ["exposed", "personal"] }).notNull(),
});

/** Columns for a steward to look at. */
export const columnFindings = sqliteTable(
  "column_findings",
  {
    ...findingKey(),
    path: text().notNull(),
    datasetId: integer().notNull(),
    /** `project.dataset.table.column` in lower case, to sort and filter by. */
    name: text().notNull(),
    /** For personal data, which sort. */
    category: text(),
    /** Copied from `dismissals`, so that lists can be read from the index alone. */
    dismissed: integer({ mode: "boolean" }).notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.assetId, table.columnKey, table.kind] }),
    index("column_findings_list").on(
      table.kind,
      table.dismissed,
      table.name,
      table.category,
      table.datasetId,
    ),
  ],
);

/** People's decisions, which outlive the findings: a column may go and come back. */
export const dismissals = sqliteTable(
  "dismissals",
  { ...findingKey(), author: text().notNull(), at: integer().notNull() },
  (table) => [primaryKey({ columns: [table.assetId, table.columnKey, table.kind] })],
);
