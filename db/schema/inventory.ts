import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

const kind = () =>
  text({
    enum: [
      "table",
      "view",
      "materialized-view",
      "external",
      "snapshot",
      "collection",
      "event",
      "routine",
      "family",
      "dataset",
      "dashboard",
    ],
  });
const status = () => text({ enum: ["present", "missing", "unreachable", "out-of-scope", "declared"] });

/** Permanent identities. Rows are never deleted; the columns after `firstSeenAt` summarise `records`. */
export const assets = sqliteTable(
  "assets",
  {
    id: integer().primaryKey(),
    namespace: text().notNull(),
    name: text().notNull(),
    project: text().notNull(),
    dataset: text().notNull(),
    shortName: text().notNull(),
    datasetId: integer().notNull(),
    /** `events_*` for that family, and for a lone `events_2026` that may become it. */
    familyName: text(),
    firstSeenAt: integer().notNull(),
    kind: kind().notNull(),
    status: status().notNull(),
    statusSince: integer().notNull(),
    /** The record whose facts the asset shows: for a family, its newest shard. */
    recordId: integer(),
    schemaHash: text(),
    modifiedAt: integer(),
    rowCount: integer(),
    sizeBytes: integer(),
    columnCount: integer().notNull().default(0),
    shardCount: integer().notNull().default(0),
  },
  (table) => [
    uniqueIndex("assets_name").on(table.name, table.namespace),
    index("assets_short_name").on(sql`${table.shortName} collate nocase`),
    index("assets_dataset").on(table.datasetId, table.shortName),
    index("assets_family").on(table.datasetId, table.familyName).where(sql`family_name is not null`),
    index("assets_datasets").on(table.kind, table.name).where(sql`kind = 'dataset'`),
    index("assets_views")
      .on(table.id, table.status, table.kind)
      .where(sql`kind in ('view', 'materialized-view')`),
  ],
);

export const formerNames = sqliteTable(
  "former_names",
  {
    name: text().notNull(),
    assetId: integer().notNull(),
    /** 0 for the name of one of the asset's partitions, for as long as it is one. */
    until: integer().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.name, table.assetId] }),
    index("former_names_asset").on(table.assetId),
  ],
);

/**
 * Each name that a dataset, its project, its tables or their columns have ever had, in lower case. It tells whether
 * a text names something that only restricted datasets hold. Its migration creates it `WITHOUT ROWID`.
 */
export const identifiers = sqliteTable(
  "identifiers",
  {
    name: text().notNull(),
    datasetId: integer().notNull(),
    isColumn: integer({ mode: "boolean" }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.name, table.datasetId, table.isColumn] })],
);

/** What one source last said about one dataset or physical table. */
export const records = sqliteTable(
  "records",
  {
    id: integer().primaryKey(),
    source: text().notNull(),
    datasetId: integer().notNull(),
    /** Empty for the dataset's own record. */
    tableName: text().notNull(),
    assetId: integer().notNull(),
    /** It comes from code or a tool, and not from the warehouse. Any crawl's record outranks it. */
    isDeclaration: integer({ mode: "boolean" }).notNull().default(false),
    kind: kind().notNull(),
    status: status().notNull(),
    hash: text().notNull(),
    version: text(),
    schemaHash: text(),
    columnCount: integer().notNull(),
    createdAt: integer(),
    nativeId: text(),
    modifiedAt: integer(),
    rowCount: integer(),
    sizeBytes: integer(),
    facts: text({ mode: "json" }).notNull(),
  },
  (table) => [
    uniqueIndex("records_name").on(table.source, table.datasetId, table.tableName),
    index("records_asset").on(table.assetId, table.tableName),
    index("records_created").on(table.datasetId, table.createdAt),
    index("records_native").on(table.datasetId, table.nativeId).where(sql`native_id is not null`),
    index("records_schema").on(table.schemaHash),
  ],
);

/** The tables to which a record's foreign keys lead, by full name, so that each can find who refers to it. */
export const foreignKeyTargets = sqliteTable(
  "foreign_key_targets",
  { recordId: integer().notNull(), target: text().notNull(), assetId: integer().notNull() },
  (table) => [
    primaryKey({ columns: [table.recordId, table.target] }),
    index("foreign_key_targets_target").on(table.target),
  ],
);

/** The labels in a record's facts, so that the assets with a label can be found. Its migration creates it `WITHOUT ROWID`. */
export const recordLabels = sqliteTable(
  "record_labels",
  { recordId: integer().notNull(), key: text().notNull(), value: text().notNull() },
  (table) => [
    primaryKey({ columns: [table.recordId, table.key] }),
    index("record_labels_label").on(table.key, table.value),
  ],
);

/** Column lists by content, so that a thousand shards store theirs once. */
export const schemas = sqliteTable("schemas", {
  hash: text().primaryKey(),
  columns: text({ mode: "json" }).notNull(),
});

/** Running totals, so that no page has to count the assets. */
export const datasetTotals = sqliteTable(
  "dataset_totals",
  {
    datasetId: integer().notNull(),
    status: status().notNull(),
    assetCount: integer().notNull(),
    sizeBytes: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.datasetId, table.status] })],
);

/** Schema changes, renames and changes of status that crawls noticed. */
export const assetEvents = sqliteTable(
  "asset_events",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    assetId: integer().notNull(),
    at: integer().notNull(),
    event: text({ mode: "json" }).notNull(),
  },
  (table) => [index("asset_events_asset").on(table.assetId), index("asset_events_at").on(table.at)],
);

/** One row for each day on which an asset's size differed from before. */
export const sizeHistory = sqliteTable(
  "size_history",
  {
    assetId: integer().notNull(),
    day: text().notNull(),
    rowCount: integer(),
    sizeBytes: integer(),
  },
  (table) => [primaryKey({ columns: [table.assetId, table.day] }), index("size_history_day").on(table.day)],
);

/** The change feed: an asset moves to the end whenever anything about it changes. */
export const assetChanges = sqliteTable("asset_changes", {
  position: integer().primaryKey({ autoIncrement: true }),
  assetId: integer().notNull().unique(),
});

/** How far each piece of background work has come; see catalog/store/progress.ts. */
export const progress = sqliteTable("progress", {
  name: text().primaryKey(),
  value: text({ mode: "json" }).notNull(),
});
