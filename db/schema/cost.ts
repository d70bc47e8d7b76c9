import { integer, primaryKey, real, sqliteTable, text } from "drizzle-orm/sqlite-core";

// Both are worked out again after each crawl.

export const spend = sqliteTable(
  "spend",
  {
    day: text().notNull(),
    account: text().notNull(),
    location: text().notNull().default(""),
    bytes: integer().notNull(),
    reservedBytes: integer().notNull().default(0),
    reservedSlotMs: integer().notNull().default(0),
  },
  (table) => [primaryKey({ columns: [table.day, table.account, table.location] })],
);

export const costAdvice = sqliteTable(
  "cost_advice",
  {
    assetId: integer().notNull(),
    kind: text({ enum: ["partition", "cluster", "filter", "merge-shards"] }).notNull(),
    column: text(),
    /** The last 30 days' queries that the advice rests on, and what they cost. */
    runs: integer().notNull(),
    cost: real().notNull(),
    saving: real().notNull(),
    ddl: text().notNull(),
    queryIds: text({ mode: "json" }).$type<number[]>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.assetId, table.kind] })],
);
