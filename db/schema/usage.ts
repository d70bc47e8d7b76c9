import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

// Tables are known by name (`lineage_names`), so a read is kept whether or not the catalog holds its table.

const log = () => text({ enum: ["jobs", "organization", "audit"] }).notNull();
const flag = () => integer({ mode: "boolean" }).notNull();

/** An account, and the dashboard or pipeline for which it acted. Empty text means none or unknown. */
export const usageReaders = sqliteTable(
  "usage_readers",
  {
    id: integer().primaryKey(),
    account: text().notNull(),
    kind: text({ enum: ["person", "dashboard", "pipeline", "test", "refresh", "helios"] }).notNull(),
    tool: text().notNull(),
    origin: text().notNull(),
    trigger: text({ enum: ["schedule", "person", "unknown"] }).notNull(),
    lastSeenAt: integer().notNull(),
  },
  (table) => [
    uniqueIndex("usage_readers_identity").on(
      table.account,
      table.kind,
      table.tool,
      table.origin,
      table.trigger,
    ),
  ],
);

/** One row for each shape of query, without its literals and comments. */
export const usageQueries = sqliteTable("usage_queries", {
  id: integer().primaryKey(),
  shape: text().notNull().unique(),
  sql: text().notNull(),
});

/** What a statement did to which tables, stored once however often it ran. */
export const usagePatterns = sqliteTable(
  "usage_patterns",
  {
    id: integer().primaryKey(),
    hash: text().notNull().unique(),
    kind: text().notNull(),
    outcome: text({ enum: ["done", "cached", "failed", "running"] }).notNull(),
    queryId: integer(),
    /** The name of the lasting table that it built, or set out to. */
    targetId: integer(),
    /** It may have read tables that neither the log nor its text names. */
    incomplete: flag(),
    /**
     * JSON lists of temporary tables: those that its reads came through, and those filled by a job that was not seen.
     */
    through: text(),
    strays: text(),
  },
  (table) => [
    index("usage_patterns_target").on(table.targetId),
    index("usage_patterns_query").on(table.queryId),
    index("usage_patterns_strays").on(table.id).where(sql`strays is not null`),
  ],
);

export const usageReads = sqliteTable(
  "usage_reads",
  {
    patternId: integer().notNull(),
    nameId: integer().notNull(),
    /** An index into `READ_ROUTES`, so that the most direct of several is the least. */
    route: integer().notNull(),
    /** The log lists the read, but no usable SQL explains it, so it may have come through any view over the table. */
    unexplained: flag(),
    columns: text({ mode: "json" }).notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.patternId, table.nameId] }),
    index("usage_reads_name").on(table.nameId, table.patternId),
  ],
);

/** Each join is stored from both sides. */
export const usageJoins = sqliteTable(
  "usage_joins",
  {
    patternId: integer().notNull(),
    nameId: integer().notNull(),
    otherNameId: integer().notNull(),
    /** Pairs of this table's column and the other's. */
    keys: text({ mode: "json" }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.patternId, table.nameId, table.otherNameId] })],
);

/**
 * One day of one log, project and location. It is replaced whole, and its figures tell whether a new reading is at
 * least as complete.
 */
export const usageDays = sqliteTable(
  "usage_days",
  {
    id: integer().primaryKey(),
    day: text().notNull(),
    project: text().notNull(),
    location: text().notNull(),
    log: log(),
    jobCount: integer().notNull(),
    firstAt: integer().notNull(),
    lastAt: integer().notNull(),
  },
  (table) => [uniqueIndex("usage_days_key").on(table.day, table.project, table.location, table.log)],
);

export const usageActivity = sqliteTable(
  "usage_activity",
  {
    dayId: integer().notNull(),
    patternId: integer().notNull(),
    readerId: integer().notNull(),
    runs: integer().notNull(),
    lastAt: integer().notNull(),
    bytesBilled: integer(),
    slotMs: integer(),
    /** The parts of those two that are of jobs in a reservation. */
    reservedBytes: integer(),
    reservedSlotMs: integer(),
    /** JSON: why the last of these jobs failed, and which one it was. */
    failure: text(),
  },
  (table) => [
    primaryKey({ columns: [table.dayId, table.patternId, table.readerId] }),
    index("usage_activity_pattern").on(table.patternId, table.lastAt, table.readerId, table.runs),
  ],
);

/** The first job that proves that a table of this name existed. It outlives the day that held the job. */
export const usageFirstSeen = sqliteTable("usage_first_seen", {
  nameId: integer().primaryKey(),
  at: integer().notNull(),
});

/** Spans of one log, project and location never touch: they are joined as they are stored. */
export const usageCoverage = sqliteTable(
  "usage_coverage",
  {
    log: log(),
    project: text().notNull(),
    location: text().notNull(),
    from: integer().notNull(),
    to: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.log, table.project, table.location, table.from] })],
);

export const usageSources = sqliteTable("usage_sources", {
  source: text().primaryKey(),
  projects: text({ mode: "json" }).$type<string[]>().notNull(),
  /** Whether it must read the organization's log. Null if it does so where permitted. */
  organization: integer({ mode: "boolean" }),
  version: text(),
});

/** The last 30 days, worked out after each crawl. A dataset has a row when it was read or a log covers it. */
export const usageTotals = sqliteTable(
  "usage_totals",
  {
    assetId: integer().primaryKey(),
    reads: integer().notNull(),
    readers: integer().notNull(),
  },
  (table) => [index("usage_totals_rank").on(table.readers, table.reads)],
);

/** A dashboard that the job log names, by the asset that stands for it: its own, or one that a tool declares. */
export const loggedDashboards = sqliteTable(
  "logged_dashboards",
  {
    assetId: integer().primaryKey(),
    /** A tool's name in the registry, or the key of a company's own label. */
    tool: text().notNull(),
    /** The tool's id for it. Empty for all of a tool's jobs that name no dashboard. */
    origin: text().notNull(),
    lastUsedAt: integer().notNull(),
    /** These two are of the last 30 days. */
    reads: integer().notNull(),
    viewers: text({ mode: "json" }).$type<{ account: string; count: number; lastAt: number }[]>().notNull(),
    /** The datasets that it has ever touched. Null if it may have touched any. */
    places: text({ mode: "json" }).$type<[project: string, dataset: string][]>(),
    /** The asset that has taken this one's place. */
    successorId: integer(),
  },
  (table) => [index("logged_dashboards_origin").on(table.tool, table.origin)],
);

/** What pages and search need to know of a busy table's reads, worked out after each crawl. */
export const usageSummaries = sqliteTable("usage_summaries", {
  assetId: integer().primaryKey(),
  summary: text({ mode: "json" }).notNull(),
});

/** What the Usage tab shows of a busy table, for the period that begins at `since`. */
export const usageDigests = sqliteTable(
  "usage_digests",
  {
    assetId: integer().notNull(),
    since: integer().notNull(),
    logVersion: integer().notNull(),
    digest: text({ mode: "json" }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.assetId, table.since] })],
);
