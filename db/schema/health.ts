// A `nameId` is a row of `lineage_names`, so that a report reaches a table which is crawled later.
import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

const testOutcome = () => text({ enum: ["skipped", "passed", "warned", "errored", "failed"] });

/** JSON: the class of an error, and the run in which it came. */
const failure = () => text();

/** A test on one table, with its latest result that was not skipped. */
export const tests = sqliteTable(
  "tests",
  {
    id: integer().primaryKey(),
    nameId: integer().notNull(),
    source: text().notNull(),
    key: text().notNull(),
    tool: text().notNull(),
    name: text().notNull(),
    column: text(),
    at: integer().notNull(),
    outcome: testOutcome().notNull(),
    /** When Helios learned of that result. */
    heardAt: integer().notNull(),
    failure: failure(),
  },
  (table) => [uniqueIndex("tests_key").on(table.nameId, table.source, table.key)],
);

export const testResults = sqliteTable(
  "test_results",
  {
    testId: integer().notNull(),
    at: integer().notNull(),
    outcome: testOutcome().notNull(),
    failingRows: integer(),
  },
  (table) => [primaryKey({ columns: [table.testId, table.at] })],
);

export const pipelineJobs = sqliteTable(
  "pipeline_jobs",
  {
    id: integer().primaryKey(),
    source: text().notNull(),
    namespace: text().notNull(),
    name: text().notNull(),
    tool: text().notNull(),
    /** When Helios last learned anything new of it. */
    heardAt: integer().notNull(),
  },
  (table) => [uniqueIndex("pipeline_jobs_name").on(table.source, table.namespace, table.name)],
);

/** Every dataset that a job has touched, which decides who may see it. */
export const jobPlaces = sqliteTable(
  "job_places",
  { jobId: integer().notNull(), project: text().notNull(), dataset: text().notNull() },
  (table) => [primaryKey({ columns: [table.jobId, table.project, table.dataset] })],
);

export const pipelineRuns = sqliteTable(
  "pipeline_runs",
  {
    id: integer().primaryKey(),
    source: text().notNull(),
    key: text().notNull(),
    jobId: integer().notNull(),
    parentKey: text(),
    /** Of the earliest report, which need not be the start. */
    firstAt: integer().notNull(),
    startedAt: integer(),
    /** The latest start, which is a retry's where it differs from the first. */
    restartedAt: integer(),
    attempt: integer().notNull(),
    /** The latest time at which each outcome was reported. `outcome` and `at` follow from them. */
    reported: text({ mode: "json" }).$type<Record<string, number>>().notNull(),
    outcome: text({ enum: ["running", "succeeded", "skipped", "aborted", "failed"] }).notNull(),
    at: integer().notNull(),
    detailsHash: text(),
    failure: failure(),
  },
  (table) => [
    index("pipeline_runs_failed").on(table.jobId).where(sql`outcome = 'failed'`),
    uniqueIndex("pipeline_runs_key").on(table.source, table.key),
    index("pipeline_runs_job").on(table.jobId, table.at, table.key),
    index("pipeline_runs_parent").on(table.source, table.parentKey).where(sql`parent_key is not null`),
  ],
);

/** Column lineage and SQL by content, so that a job's runs store theirs once. */
export const runDetails = sqliteTable("run_details", {
  hash: text().primaryKey(),
  details: text({ mode: "json" }).notNull(),
});

export const runTables = sqliteTable(
  "run_tables",
  {
    runId: integer().notNull(),
    role: text({ enum: ["input", "output"] }).notNull(),
    nameId: integer().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.runId, table.role, table.nameId] }),
    index("run_tables_name").on(table.nameId, table.role, table.runId),
  ],
);

export const freshnessResults = sqliteTable(
  "freshness_results",
  {
    nameId: integer().notNull(),
    at: integer().notNull(),
    source: text().notNull(),
    loadedAt: integer(),
    outcome: testOutcome().notNull(),
    failure: failure(),
  },
  (table) => [primaryKey({ columns: [table.nameId, table.at, table.source] })],
);

export const freshnessLimits = sqliteTable(
  "freshness_limits",
  {
    nameId: integer().notNull(),
    source: text().notNull(),
    warnAfter: integer(),
    errorAfter: integer(),
  },
  (table) => [primaryKey({ columns: [table.nameId, table.source] })],
);

export const alerts = sqliteTable(
  "alerts",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    signal: text({
      enum: ["crawls", "freshness", "volume", "tests", "runs", "drift", "upstream", "spend"],
    }).notNull(),
    /** Stable while the same problem lasts. */
    key: text().notNull(),
    severity: text({ enum: ["amber", "red"] }).notNull(),
    /** The asset, or the name outside the catalog, that it is about; see `lineage_nodes`. */
    node: integer(),
    /** JSON: the datasets that its text mentions, or `null` if it may mention any. */
    places: text().notNull(),
    title: text().notNull(),
    detail: text().notNull(),
    /** When the trouble began, which may be before Helios noticed. */
    since: integer().notNull(),
    resolvedAt: integer(),
    /** What its owners have last been told, and when. */
    told: text({ enum: ["nothing", "opened", "resolved"] }).notNull(),
    toldAt: integer(),
    /** The alert upstream that explains this one. */
    causeId: integer(),
    failure: failure(),
  },
  (table) => [
    index("alerts_key").on(table.signal, table.key, table.id),
    index("alerts_state").on(table.resolvedAt, table.signal, table.severity, table.places),
    index("alerts_node").on(table.node, table.resolvedAt),
    index("alerts_told").on(table.told, table.resolvedAt),
    index("alerts_cause").on(table.causeId).where(sql`cause_id is not null`),
    index("alerts_told_at").on(table.toldAt),
  ],
);
