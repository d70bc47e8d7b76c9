import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Worked out again after each crawl. */
export const conventionFindings = sqliteTable(
  "convention_findings",
  {
    /** Stable while the same assets break the same rule. Waivers refer to it. */
    key: text().primaryKey(),
    rule: text().notNull(),
    severity: text({ enum: ["error", "warning"] }).notNull(),
    subject: text().notNull(),
    /** Absent for an ephemeral model. */
    assetId: integer(),
    /** Of the subject, and of whatever else the message names. */
    datasetId: integer(),
    otherDatasetId: integer(),
    file: text(),
    message: text().notNull(),
    since: integer().notNull(),
  },
  (table) => [index("convention_findings_rule").on(table.rule, table.subject)],
);

/** A waiver outlives its finding, so one that comes and goes stays waived. */
export const waivers = sqliteTable("waivers", {
  key: text().primaryKey(),
  reason: text().notNull(),
  by: text().notNull(),
  at: integer().notNull(),
});
