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

/** Finds the assets whose indexed text depends on whether a dataset is restricted. */
export const descriptionHeirs = sqliteTable(
  "description_heirs",
  { assetId: integer().notNull(), originDatasetId: integer().notNull() },
  (table) => [
    primaryKey({ columns: [table.assetId, table.originDatasetId] }),
    index("description_heirs_origin").on(table.originDatasetId),
  ],
);

/** Assets to work out again. What an edit set off is urgent, and does not wait for a crawl's backlog. */
export const propagationQueue = sqliteTable(
  "propagation_queue",
  {
    position: integer().primaryKey(),
    assetId: integer().notNull().unique(),
    urgent: integer({ mode: "boolean" }).notNull(),
  },
  (table) => [index("propagation_queue_urgent").on(table.urgent)],
);

/** The settings and restrictions that the stored results were worked out under. */
export const propagationPremises = sqliteTable("propagation_premises", {
  name: text().primaryKey(),
  value: text().notNull(),
});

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
    /** Repeats `dismissals`, so that the index alone serves the lists. */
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
