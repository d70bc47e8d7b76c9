import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

const count = () => integer().notNull().default(0);

export const crawlRuns = sqliteTable(
  "crawl_runs",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    source: text().notNull(),
    trigger: text({ enum: ["command", "schedule", "first-start", "request", "removal"] }).notNull(),
    fullSweep: integer({ mode: "boolean" }).notNull(),
    /** `held` means that a mass disappearance waits for an administrator. */
    outcome: text({ enum: ["running", "complete", "partial", "held", "failed", "interrupted"] }).notNull(),
    /** What a running crawl is doing, in words for people. */
    activity: text(),
    startedAt: integer().notNull(),
    endedAt: integer(),
    tables: count(),
    added: count(),
    changed: count(),
    missing: count(),
    unreachable: count(),
    held: count(),
    apiCalls: count(),
    retries: count(),
    bytesBilled: count(),
    problemCount: count(),
    problems: text({ mode: "json" })
      .$type<{ subject: string; message: string; notice?: boolean }[]>()
      .notNull()
      .default([]),
  },
  (table) => [index("crawl_runs_source").on(table.source, table.id)],
);

/** Sources that were added in the portal. Their settings name variables, and hold no secret. */
export const addedSources = sqliteTable("added_sources", {
  name: text().primaryKey(),
  type: text().notNull(),
  schedule: text(),
  settings: text({ mode: "json" }).$type<Record<string, unknown>>().notNull(),
});

/** One row: the rules that every process follows, as the catalog's own file last gave them. It holds no secret. */
export const catalogRules = sqliteTable("catalog_rules", {
  id: integer().primaryKey(),
  revision: integer().notNull(),
  /** The catalog's own file, if it has one yet. Both paths count, so the data folder can move alone or with it. */
  file: text({ mode: "json" }).$type<{ absolute: string; fromDataFolder: string }>(),
  settings: text({ mode: "json" }).notNull(),
  sources: text({ mode: "json" }).notNull(),
});

/** Sources that left the configuration, and that keep their assets until an administrator confirms it. */
export const heldSources = sqliteTable("held_sources", {
  name: text().primaryKey(),
  /** How many things only this source reports. */
  held: integer().notNull(),
  /** The same in words: "12 assets and the job log of 1 project". */
  loss: text().notNull(),
});
