import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

const role = () => text({ enum: ["viewer", "steward", "admin"] });

/** An account at a sign-in provider. An address can pass to someone else, but a subject never does. */
export interface Account {
  /** The provider and Helios's client there, as some providers give each client other subjects. */
  authority: string;
  subject: string;
}

/** Everyone who has signed in, or whom an administrator has named. */
export const people = sqliteTable("people", {
  email: text().primaryKey(),
  name: text(),
  /** As given in the portal. The configuration may give a higher one. */
  role: role().notNull().default("viewer"),
  deactivated: integer({ mode: "boolean" }).notNull().default(false),
  signedInAt: integer(),
  /** The account that owns this address. Unknown before the first sign-in, and for people whom 0.1.0 stored. */
  account: text({ mode: "json" }).$type<Account>(),
  /** Another account that came with this address, and waits for an administrator. */
  claimant: text({ mode: "json" }).$type<Account & { name?: string }>(),
});

/** The provider's group claim, as of each person's last sign-in. */
export const groupClaims = sqliteTable(
  "group_claims",
  { email: text().notNull(), groupName: text().notNull() },
  (table) => [
    primaryKey({ columns: [table.email, table.groupName] }),
    index("group_claims_group").on(table.groupName, table.email),
  ],
);

/** Members added in the portal. */
export const teamMembers = sqliteTable(
  "team_members",
  { email: text().notNull(), team: text().notNull() },
  (table) => [primaryKey({ columns: [table.email, table.team] }), index("team_members_team").on(table.team)],
);

/** Service accounts mapped in the portal. */
export const serviceAccounts = sqliteTable("service_accounts", {
  email: text().primaryKey(),
  team: text().notNull(),
});

/** Rows are added and removed but never changed, so the ids alone tell whether a copy is current. */
export const restrictions = sqliteTable("restrictions", {
  id: integer().primaryKey({ autoIncrement: true }),
  pattern: text().notNull().unique(),
  teams: text({ mode: "json" }).$type<string[]>().notNull(),
  /** It is meant for datasets that no crawl has found yet, so matching none is no mistake. */
  upcoming: integer({ mode: "boolean" }).notNull().default(false),
});

export const apiTokens = sqliteTable("api_tokens", {
  name: text().primaryKey(),
  hash: text().notNull().unique(),
  /** The person whose role and teams the token has. Without one, it has its own. */
  actsAs: text(),
  role: role().notNull(),
  teams: text({ mode: "json" }).$type<string[]>().notNull(),
  createdBy: text().notNull(),
  createdAt: integer().notNull(),
  expiresAt: integer(),
  usedAt: integer(),
});

/** `holder` is a person's address, or the local administrator's id. */
export const sessions = sqliteTable(
  "sessions",
  { hash: text().primaryKey(), holder: text().notNull(), expiresAt: integer().notNull() },
  (table) => [index("sessions_holder").on(table.holder), index("sessions_expiry").on(table.expiresAt)],
);

/** Who changed roles, teams, tokens and restrictions. Append-only. */
export const accessChanges = sqliteTable("access_changes", {
  id: integer().primaryKey({ autoIncrement: true }),
  at: integer().notNull(),
  author: text().notNull(),
  summary: text().notNull(),
});
