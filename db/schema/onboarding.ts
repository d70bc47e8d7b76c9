import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

/** One flow of data from an upstream table or event to a table of the warehouse. Rows are never deleted. */
export const definitions = sqliteTable(
  "definitions",
  {
    /** An ingestion tool knows it by this, so none is given out twice. */
    id: integer().primaryKey({ autoIncrement: true }),
    sourceId: integer().notNull(),
    destinationId: integer().notNull(),
    /** The current one. */
    version: integer().notNull(),
    createdBy: text().notNull(),
    createdAt: integer().notNull(),
    retirement: text({ mode: "json" }).$type<{
      by: string;
      at: number;
      reason: string;
      /** Null where nothing had arrived in the warehouse. */
      reviewId: number | null;
    }>(),
  },
  (table) => [
    index("definitions_source").on(table.sourceId),
    index("definitions_destination").on(table.destinationId),
    uniqueIndex("definitions_active").on(table.destinationId).where(sql`retirement is null`),
  ],
);

/** Rows are only ever added. */
export const definitionVersions = sqliteTable(
  "definition_versions",
  {
    definitionId: integer().notNull(),
    version: integer().notNull(),
    author: text().notNull(),
    at: integer().notNull(),
    note: text().notNull(),
    content: text({ mode: "json" }).notNull(),
    /** The source as its author saw it, which later crawls are compared with. */
    baseline: text({ mode: "json" }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.definitionId, table.version] })],
);

/** The latest count of rows on both sides. */
export const definitionMeasures = sqliteTable("definition_measures", {
  definitionId: integer().primaryKey(),
  at: integer().notNull(),
  result: text({ mode: "json" }).notNull(),
});
