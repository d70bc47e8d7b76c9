import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

/** What one source last declared about one model, table, dashboard or metric. */
export const declaredNodes = sqliteTable(
  "declared_nodes",
  {
    id: integer().primaryKey(),
    source: text().notNull(),
    key: text().notNull(),
    resourceType: text().notNull(),
    assetId: integer(),
    /** For a metric: its name and label, as the glossary spells keys. */
    nameKey: text(),
    titleKey: text(),
    hash: text().notNull(),
    /** Of everything that its lineage was last worked out from. */
    tracedHash: text(),
    /** Stored apart from `node`, so that a new run does not count as a change of the declaration. */
    builtAt: integer(),
    node: text({ mode: "json" }).notNull(),
  },
  (table) => [
    uniqueIndex("declared_nodes_key").on(table.key, table.source),
    index("declared_nodes_source").on(table.source),
    index("declared_nodes_asset").on(table.assetId),
    index("declared_nodes_type").on(table.resourceType, table.nameKey, table.titleKey),
  ],
);

/** Apart from `declaredNodes`, whose rows every profile reads. */
export const declaredCode = sqliteTable("declared_code", {
  nodeId: integer().primaryKey(),
  raw: text(),
  compiled: text(),
});

/**
 * Which scopes each source last listed completely. This tells a table that is absent from one that nobody looked for.
 */
export const listings = sqliteTable("listings", {
  source: text().primaryKey(),
  listedAt: integer().notNull(),
  outcomes: text({ mode: "json" }).$type<[scope: string, outcome: "complete" | "failed"][]>().notNull(),
});

/** Where declarations and the warehouse disagree. Worked out again after each crawl. */
export const drift = sqliteTable(
  "drift",
  {
    assetId: integer().notNull(),
    kind: text({ enum: ["absent", "undeclared", "columns", "types", "parents"] }).notNull(),
    source: text().notNull(),
    severity: text({ enum: ["error", "warning"] }).notNull(),
    file: text(),
    since: integer().notNull(),
    detail: text({ mode: "json" }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.assetId, table.kind] })],
);
