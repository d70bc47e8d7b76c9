import { sql } from "drizzle-orm";
import { index, integer, primaryKey, real, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

const verdict = () => text({ enum: ["used", "periodic", "new", "unknown", "dead-end", "unused"] });

/** Computed after each crawl, from the warehouse alone. Certifications, holds and keeps are applied on reading. */
export const verdicts = sqliteTable(
  "verdicts",
  {
    assetId: integer().primaryKey(),
    datasetId: integer().notNull(),
    verdict: verdict().notNull(),
    ground: text().notNull(),
    removable: integer({ mode: "boolean" }).notNull(),
    onlyRefreshed: integer({ mode: "boolean" }).notNull(),
    /** Never moves later, because `CREATE OR REPLACE` resets the creation time and the log expires. */
    knownSince: integer().notNull(),
    lastUseDay: text(),
    expiresAt: integer(),
    storageCost: real().notNull(),
    /** A month of storage and of the jobs that write it. */
    cost: real().notNull(),
    groupKind: text({ enum: ["chain", "backups", "leftovers"] }),
    groupId: integer(),
    hash: text().notNull(),
  },
  (table) => [
    index("verdicts_queue").on(table.cost, table.datasetId).where(sql`removable`),
    index("verdicts_dataset").on(table.datasetId, table.cost),
    index("verdicts_group")
      .on(table.groupKind, table.groupId, table.cost, table.datasetId, table.removable)
      .where(sql`group_kind is not null`),
    index("verdicts_refreshed").on(table.cost).where(sql`only_refreshed`),
    index("verdicts_expiring").on(table.expiresAt).where(sql`expires_at is not null`),
  ],
);

export const verdictTotals = sqliteTable(
  "verdict_totals",
  {
    datasetId: integer().notNull(),
    verdict: verdict().notNull(),
    assetCount: integer().notNull(),
    cost: real().notNull(),
  },
  (table) => [primaryKey({ columns: [table.datasetId, table.verdict] })],
);

/** Which removable assets need which others, so that protecting one protects what it is made from. */
export const candidateLinks = sqliteTable(
  "candidate_links",
  {
    childId: integer().notNull(),
    parentId: integer().notNull(),
    ground: text({
      enum: ["builds", "has-view", "monthly", "quarterly", "half-yearly", "yearly", "regular"],
    }).notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.childId, table.parentId] }),
    index("candidate_links_parent").on(table.parentId),
  ],
);

/** Where each asset's review and removal stands. */
export const cleanupCases = sqliteTable(
  "cleanup_cases",
  {
    assetId: integer().primaryKey(),
    /** The id of its newest log entry. A decision names the one that its maker saw. */
    revision: integer().notNull(),
    state: text({ enum: ["open", "keep", "drop", "ask", "defer", "removed", "returned"] }).notNull(),
    reason: text().notNull(),
    decidedBy: text().notNull(),
    decidedAt: integer().notNull(),
    /** When a keep or a deferral lapses, or when the quarantine of a drop ends. */
    until: integer(),
    replacementId: integer(),
    /** When the people concerned were told of a drop or asked a question. */
    announcedAt: integer(),
    asked: text({ mode: "json" }).$type<{ name: string; type: "person" | "team" }[]>().notNull(),
    /** The edit that deprecated the asset for its quarantine, to be taken back if the drop is. */
    deprecationEdit: integer(),
    /** Accounts with access that never show in the log, which a steward has accepted. */
    acknowledged: text({ mode: "json" }).$type<string[]>().notNull(),
    /** The monthly figures at the time of a drop decision. */
    estimatedSaving: real().notNull(),
    storageCost: real().notNull(),
    removedAt: integer(),
    /** When a crawl first found it gone. */
    confirmedAt: integer(),
  },
  (table) => [index("cleanup_cases_state").on(table.state)],
);

/** Rows are only ever added. */
export const cleanupLog = sqliteTable(
  "cleanup_log",
  {
    id: integer().primaryKey(),
    assetId: integer().notNull(),
    sessionId: integer(),
    /** Shared by the entries of one decision, and of what it called off, which are undone together. */
    batch: integer().notNull(),
    action: text({
      enum: [
        "keep",
        "drop",
        "ask",
        "defer",
        "amend",
        "postpone",
        "undo",
        "announce",
        "acknowledge",
        "reopen",
        "remove",
        "confirm",
        "return",
        "restore",
        "hold",
        "release",
      ],
    }).notNull(),
    actor: text().notNull(),
    at: integer().notNull(),
    note: text().notNull(),
    /** With a change of state, the case as it was, for undo. */
    before: text({ mode: "json" }),
  },
  (table) => [
    index("cleanup_log_asset").on(table.assetId),
    index("cleanup_log_batch").on(table.batch),
    index("cleanup_log_session").on(table.sessionId),
  ],
);

/** On an asset, or on a dataset and all that it holds. */
export const legalHolds = sqliteTable("legal_holds", {
  assetId: integer().primaryKey(),
  reason: text().notNull(),
  placedBy: text().notNull(),
  placedAt: integer().notNull(),
});

export const reviewSessions = sqliteTable("review_sessions", {
  id: integer().primaryKey(),
  title: text().notNull(),
  /** The queue's filter that it was started from, in words. */
  scope: text().notNull().default(""),
  createdBy: text().notNull(),
  createdAt: integer().notNull(),
  closedAt: integer(),
});

export const agendaItems = sqliteTable(
  "agenda_items",
  {
    sessionId: integer().notNull(),
    position: integer().notNull(),
    assetId: integer().notNull(),
    /** Items with the same number are one group. */
    groupNumber: integer().notNull(),
    /** A month, when the review started. */
    cost: real().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.sessionId, table.position] }),
    uniqueIndex("agenda_items_asset").on(table.assetId, table.sessionId),
  ],
);

/** One row for each physical table that is being removed. Each step is recorded here before it is carried out. */
export const backups = sqliteTable(
  "backups",
  {
    assetId: integer().notNull(),
    tableName: text().notNull(),
    source: text().notNull(),
    step: text({ enum: ["scripted", "backed-up", "dropped", "restoring"] }).notNull(),
    /** The table's resource and grants, as the source gave them. A script's backups have none. */
    definition: text({ mode: "json" }),
    /** Absent for what holds no rows, such as a view. */
    snapshotDataset: text(),
    snapshotTable: text(),
    expiresAt: integer(),
  },
  (table) => [primaryKey({ columns: [table.assetId, table.tableName] })],
);

/** The records of snapshots that a restore or a later removal has moved out of `backups`. */
export const earlierBackups = sqliteTable(
  "earlier_backups",
  {
    assetId: integer().notNull(),
    snapshotTable: text().notNull(),
    backup: text({ mode: "json" }).$type<typeof backups.$inferSelect>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.assetId, table.snapshotTable] })],
);

/** The expirations that owners have been told of. */
export const expiryWarnings = sqliteTable("expiry_warnings", {
  assetId: integer().primaryKey(),
  expiresAt: integer().notNull(),
});
