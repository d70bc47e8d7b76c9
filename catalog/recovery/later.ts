import { eq, getTableColumns, ne, sql } from "drizzle-orm";
import { birthOf, storedRules } from "#catalog/store";
import { countOf } from "#catalog/util/format.ts";
import type { Database } from "#db/open.ts";
import { apiTokens, groupClaims, people, restrictions, teamMembers } from "#db/schema/access.ts";
import { cleanupCases, expiryWarnings, legalHolds } from "#db/schema/cleanup.ts";
import { deprecationReminders } from "#db/schema/curation.ts";
import { assets } from "#db/schema/inventory.ts";
import { outbox } from "#db/schema/notifications.ts";
import { readRemovalRecords } from "./rewind-removals.ts";

/** What a restore must carry over from the database that it replaces. */
export function readReplacedState(db: Database) {
  const { key, route, recipient, at, status, problem, sentAt } = outbox;
  return {
    birth: birthOf(db),
    rules: storedRules(db),
    tokens: db.select().from(apiTokens).all(),
    people: db.select().from(people).all(),
    teamMembers: db.select().from(teamMembers).all(),
    groupClaims: db.select().from(groupClaims).all(),
    restrictions: db.select().from(restrictions).all(),
    holds: db
      .select({ ...getTableColumns(legalHolds), namespace: assets.namespace, name: assets.name })
      .from(legalHolds)
      .innerJoin(assets, eq(assets.id, legalHolds.assetId))
      .all(),
    cases: db.select().from(cleanupCases).all(),
    removals: readRemovalRecords(db),
    settledDeliveries: db
      .select({ key, route, recipient, at, status, problem, sentAt })
      .from(outbox)
      .where(ne(status, "waiting"))
      .all(),
    lastDefinition:
      db.get<{ seq: number } | undefined>(sql`select seq from sqlite_sequence where name = 'definitions'`)
        ?.seq ?? 0,
    reminders: db.select().from(deprecationReminders).all(),
    expiryWarnings: db.select().from(expiryWarnings).all(),
  };
}

export type ReplacedState = ReturnType<typeof readReplacedState>;

/** A line for the report of a restore, unless there is nothing to tell. */
export const reportLine = (count: number, noun: string, outcome: string): string[] =>
  count > 0 ? [`${countOf(count, noun)} ${outcome}.`] : [];
