import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** What people currently say, one row for each field of an asset or column. No crawl touches it. */
export const curatedValues = sqliteTable(
  "curated_values",
  {
    assetId: integer().notNull(),
    /** The column's path in lower case; empty for the asset itself. */
    columnKey: text().notNull(),
    field: text().notNull(),
    /** JSON. A withdrawn value is `null` and keeps its row, so that `editId` still detects conflicts. */
    value: text().notNull(),
    /** For a description, what the source said when it was written. */
    sourceText: text(),
    editId: integer().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.assetId, table.columnKey, table.field] }),
    index("curated_values_certified").on(table.assetId).where(sql`field = 'certified' and value = 'true'`),
    index("curated_values_tags").on(table.editId).where(sql`field = 'tags'`),
    index("curated_values_deprecations").on(table.editId).where(sql`field = 'deprecation'`),
  ],
);

/** Every change to `curatedValues`. Rows are only ever added; an undo is one more. */
export const edits = sqliteTable(
  "edits",
  {
    id: integer().primaryKey(),
    assetId: integer().notNull(),
    columnPath: text().notNull(),
    field: text().notNull(),
    /** JSON, as is `after`. */
    before: text().notNull(),
    after: text().notNull(),
    author: text().notNull(),
    at: integer().notNull(),
    /** How it came about, where not by hand: "CSV import". */
    reason: text(),
    undoes: integer(),
  },
  (table) => [index("edits_asset").on(table.assetId)],
);

/** An edit that someone proposed, for the asset's owners to accept or decline. */
export const suggestions = sqliteTable(
  "suggestions",
  {
    id: integer().primaryKey(),
    assetId: integer().notNull(),
    columnPath: text().notNull(),
    field: text({ enum: ["description", "owners", "tags"] }).notNull(),
    value: text({ mode: "json" }).$type<string | string[]>().notNull(),
    note: text().notNull(),
    author: text().notNull(),
    at: integer().notNull(),
    /** The asset's revision when it was made. */
    revision: integer().notNull(),
    status: text({ enum: ["open", "accepted", "declined", "withdrawn"] }).notNull(),
    decidedBy: text(),
    decidedAt: integer(),
    reply: text(),
  },
  (table) => [
    index("suggestions_open").on(table.assetId).where(sql`status = 'open'`),
    index("suggestions_author").on(table.author),
  ],
);

export const announcements = sqliteTable("announcements", {
  id: integer().primaryKey(),
  title: text().notNull(),
  body: text().notNull(),
  important: integer({ mode: "boolean" }).notNull(),
  /** The last day on which it shows. */
  until: text().notNull(),
  author: text().notNull(),
  at: integer().notNull(),
  withdrawnBy: text(),
  withdrawnAt: integer(),
});

/** The deprecations, by their edit, whose date people have been reminded of. */
export const deprecationReminders = sqliteTable("deprecation_reminders", { editId: integer().primaryKey() });

/** What someone was last shown of a CSV file, so that importing that file does nothing else. */
export const importPreviews = sqliteTable(
  "import_previews",
  {
    author: text().notNull(),
    /** A digest of the file, as `code` is of the changes. */
    file: text().notNull(),
    code: text().notNull(),
    at: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.author, table.file] })],
);

/** The domains that were defined in the portal. A dataset that joined one by hand says so in `curatedValues`. */
export const domains = sqliteTable("domains", {
  key: text().primaryKey(),
  name: text().notNull(),
  description: text().notNull(),
  owner: text(),
  /** Patterns. */
  datasets: text({ mode: "json" }).$type<string[]>().notNull(),
  author: text().notNull(),
  at: integer().notNull(),
});

/** A large import on its way into `edits`, a group of edits to a row. */
export const stagedEdits = sqliteTable("staged_edits", {
  id: integer().primaryKey(),
  edits: text({ mode: "json" }).notNull(),
});
