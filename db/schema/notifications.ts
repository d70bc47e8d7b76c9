import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

export const follows = sqliteTable(
  "follows",
  { assetId: integer().notNull(), follower: text().notNull(), since: integer().notNull() },
  (table) => [
    primaryKey({ columns: [table.assetId, table.follower] }),
    index("follows_follower").on(table.follower, table.since),
  ],
);

const addressedMessage = () => ({
  id: integer().primaryKey({ autoIncrement: true }),
  key: text().notNull(),
  recipient: text().notNull(),
  at: integer().notNull(),
  /** Every dataset that the message mentions. It is withheld from anyone who may not see them all. */
  datasetIds: text({ mode: "json" }).$type<number[]>().notNull(),
  message: text({ mode: "json" }).notNull(),
});

export const inbox = sqliteTable("inbox", { ...addressedMessage(), readAt: integer() }, (table) => [
  uniqueIndex("inbox_key").on(table.key, table.recipient),
  index("inbox_recipient").on(table.recipient, table.id),
  index("inbox_unread").on(table.recipient).where(sql`read_at is null`),
  index("inbox_at").on(table.at),
]);

/** Tells the calls to the ingestion tool from the messages to people. */
export const isCall = sql`route = 'webhook'`;

/**
 * A channel's recipient is its name, and a call's is the id of its definition. Their addresses are secrets, and
 * stay in the configuration.
 */
export const outbox = sqliteTable(
  "outbox",
  {
    ...addressedMessage(),
    route: text({ enum: ["person", "team", "channel", "webhook"] }).notNull(),
    /** `unreachable` means that there was no way to try; `failed`, that trying was given up. */
    status: text({ enum: ["waiting", "sent", "failed", "unreachable"] }).notNull(),
    attempts: integer().notNull().default(0),
    dueAt: integer().notNull(),
    sentAt: integer(),
    problem: text(),
  },
  (table) => [
    uniqueIndex("outbox_key").on(table.key, table.route, table.recipient),
    index("outbox_status").on(table.status, table.dueAt),
    index("outbox_at").on(table.at),
    index("outbox_calls").on(table.recipient).where(isCall),
  ],
);

export type Delivery = typeof outbox.$inferSelect;
