import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

/**
 * Tables as SQL and jobs spell them, whether or not the catalog holds them. A wildcard keeps its `*`.
 * Usage and health point at them too, so a row goes only when nothing mentions it: see `pruneNames`.
 */
export const lineageNames = sqliteTable(
  "lineage_names",
  {
    id: integer().primaryKey(),
    namespace: text().notNull(),
    project: text().notNull(),
    dataset: text().notNull(),
    tableName: text().notNull(),
    /** `project.dataset` in lower case. With `stem`, it finds the names that a new asset may answer to. */
    place: text().notNull(),
    /** The table's name in lower case, its family's for a shard, and just `*` for a wildcard. */
    stem: text().notNull(),
  },
  (table) => [
    uniqueIndex("lineage_names_name").on(table.tableName, table.dataset, table.project, table.namespace),
    index("lineage_names_stem").on(table.place, table.stem),
  ],
);

/**
 * What each name resolves to today. A node is an asset's id. A table outside the catalog gets the negated id of its
 * name, so both kinds fit one column.
 */
export const lineageNodes = sqliteTable(
  "lineage_nodes",
  {
    nameId: integer().notNull(),
    node: integer().notNull(),
    /** The asset's schema when it was attached, so that a change of it can be told from any other. */
    schemaHash: text(),
  },
  (table) => [
    primaryKey({ columns: [table.nameId, table.node] }),
    index("lineage_nodes_node").on(table.node, table.nameId),
  ],
);

/** How one table is made, according to one origin: a view's SQL, a job, a dbt model and so on. */
export const derivations = sqliteTable(
  "derivations",
  {
    id: integer().primaryKey(),
    source: text().notNull(),
    origin: text().notNull(),
    key: text().notNull(),
    targetId: integer().notNull(),
    replaces: integer({ mode: "boolean" }).notNull(),
    /** A later job rebuilt the table without it. */
    superseded: integer({ mode: "boolean" }).notNull().default(false),
    firstSeenAt: integer().notNull(),
    lastSeenAt: integer().notNull(),
    hash: text().notNull(),
    actor: text(),
  },
  (table) => [
    uniqueIndex("derivations_key").on(table.source, table.origin, table.key, table.targetId),
    index("derivations_target").on(table.targetId, table.superseded, table.lastSeenAt),
    index("derivations_rebuilds").on(table.targetId, table.lastSeenAt).where(sql`replaces`),
    index("derivations_age").on(table.lastSeenAt).where(sql`origin = 'job'`),
  ],
);

export const derivationParents = sqliteTable(
  "derivation_parents",
  {
    id: integer().primaryKey(),
    derivationId: integer().notNull(),
    nameId: integer().notNull(),
    /** How the parent's columns are used. Walks of tables never read it, as the indexes cover them. */
    columnUse: text({ mode: "json" }).notNull(),
  },
  (table) => [
    uniqueIndex("derivation_parents_up").on(table.derivationId, table.nameId),
    index("derivation_parents_down").on(table.nameId, table.derivationId),
  ],
);

/** Apart from `derivations`, whose rows every walk reads. */
export const derivationTexts = sqliteTable("derivation_texts", {
  derivationId: integer().primaryKey(),
  sql: text().notNull(),
});

/** Where the tracing of each view, routine, snapshot and clone stands. */
export const traces = sqliteTable(
  "traces",
  {
    assetId: integer().primaryKey(),
    /** Of the asset's own definition when it was last queued. */
    hash: text().notNull(),
    pending: integer({ mode: "boolean" }).notNull(),
    /** Why its parents may be incomplete. */
    gap: text({ enum: ["no-sql", "unparsed", "routine", "dynamic-sql", "unresolved-table"] }),
    detail: text(),
  },
  (table) => [
    index("traces_pending").on(table.assetId).where(sql`pending`),
    index("traces_gap").on(table.gap).where(sql`gap is not null`),
  ],
);

/** Edges counted by dataset after each crawl, so that the map does not have to read them all. */
export const datasetFlows = sqliteTable(
  "dataset_flows",
  {
    fromDatasetId: integer().notNull(),
    toDatasetId: integer().notNull(),
    edgeCount: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.fromDatasetId, table.toDatasetId] })],
);

/** The datasets whose lineage suggests another layer than their name does. */
export const datasetLayers = sqliteTable("dataset_layers", {
  datasetId: integer().primaryKey(),
  layer: text().notNull(),
});
