import { and, eq, not, type SQL, sql } from "drizzle-orm";
import { asSeenBy, changeAccess } from "#catalog/access";
import { followRestrictions } from "#catalog/administration";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { updateEmbeddedIndex } from "#catalog/search";
import { birthOf, type Catalog, latestEdit, saveRules } from "#catalog/store";
import { formatInstant } from "#catalog/util/format.ts";
import { upsert } from "#db/queries.ts";
import { sessions } from "#db/schema/access.ts";
import { expiryWarnings } from "#db/schema/cleanup.ts";
import { deprecationReminders } from "#db/schema/curation.ts";
import { isCall, outbox } from "#db/schema/notifications.ts";
import { searchIndexes } from "#db/schema/search.ts";
import { write } from "#db/write.ts";
import { type ReplacedState, reportLine } from "./later.ts";
import { expireTokens, keepRevocations } from "./rewind-access.ts";
import { keepCancelledDrops, restartQuarantines } from "./rewind-cleanup.ts";
import { keepRemovals } from "./rewind-removals.ts";

/** What waited in the backup and has gone out since does not go out again. */
function keepDeliveries(catalog: Catalog, later: ReplacedState): string[] {
  const { db } = catalog;
  const settled = settle(catalog, later.settledDeliveries);
  // The ids of later edits will be given out again.
  const lastEdit = latestEdit(catalog);
  for (const reminder of later.reminders.filter(({ editId }) => editId <= lastEdit))
    db.insert(deprecationReminders).values(reminder).onConflictDoNothing().run();
  for (const warning of later.expiryWarnings) upsert(db, expiryWarnings, ["assetId"], warning);
  return reportLine(settled, "waiting message", "dealt with since, and not sent again");
}

/** The ingestion tool still has the later definitions under their ids. SQLite never goes below a table's own rows. */
function skipDefinitionIds({ db }: Catalog, { lastDefinition }: ReplacedState): void {
  db.run(sql`delete from sqlite_sequence where name = 'definitions'`);
  db.run(
    sql`insert into sqlite_sequence (name, seq) values ('definitions', cast(${lastDefinition} as integer))`,
  );
}

function settle({ db }: Catalog, outcomes: ReplacedState["settledDeliveries"]): number {
  // Not by id: a backup and the later database each number the calls of 0.1.0 anew when they are upgraded.
  const identityOf = ({ key, route, recipient, at }: (typeof outcomes)[number]) =>
    JSON.stringify([key, route, recipient, at]);
  const rows = db.select().from(outbox).where(eq(outbox.status, "waiting")).all();
  const waiting = new Map(rows.map((row) => [identityOf(row), row.id]));
  let settled = 0;
  for (const outcome of outcomes) {
    const id = waiting.get(identityOf(outcome));
    if (id !== undefined) settled += db.update(outbox).set(outcome).where(eq(outbox.id, id)).run().changes;
  }
  return settled;
}

/**
 * Used when the replaced database cannot say what was sent. The messages are marked failed, so a steward can resend
 * them.
 */
function holdBackDeliveries(catalog: Catalog): string[] {
  const heldBack = {
    status: "failed",
    problem: "Held back when a backup was restored, as it may have been sent already.",
    dueAt: catalog.now(),
  } as const;
  const holdBack = (which: SQL) =>
    catalog.db
      .update(outbox)
      .set(heldBack)
      .where(and(eq(outbox.status, "waiting"), which))
      .run().changes;
  return [
    ...reportLine(holdBack(not(isCall)), "waiting message", "held back; see Deliveries in the portal"),
    ...reportLine(holdBack(isCall), "webhook call", "held back; see Onboarding in the portal"),
  ];
}

interface RewindOptions {
  madeAt: number;
  /** Absent where the database that is replaced is lost or unreadable. */
  later: ReplacedState | undefined;
  /** The operator vouches that nothing has happened since the backup. */
  exact: boolean;
}

/**
 * Adjusts an unpacked backup for what has happened since it was made. It must not give back revoked access, repeat a
 * message, drop a table that was spared, or forget one that was dropped. Returns the changes in words.
 */
export async function rewind(catalog: Catalog, { madeAt, later, exact }: RewindOptions): Promise<string[]> {
  const { db } = catalog;
  const notes: string[] = [];
  const isSameCatalog = later?.birth !== undefined && later.birth === birthOf(db);
  // A backup does not take the configuration file back in time, and so not its rules.
  const rules = isSameCatalog && !exact ? later.rules : undefined;
  if (rules) await write(db, () => saveRules(db, rules));
  await changeAccess(
    asSeenBy(catalog, ADMINISTRATOR),
    `Restored the backup of ${formatInstant(madeAt)}`,
    () => {
      // Meilisearch holds another time's documents, and positions in the feed will be given out again.
      db.update(searchIndexes).set({ meilisearchPosition: null }).run();
      // Kept even with `exact`, since these records are the only way to restore a dropped table.
      const removed = keepRemovals(catalog, isSameCatalog ? later.removals : [], madeAt);
      notes.push(...reportLine(removed, "later removal", "kept on record"));
      if (isSameCatalog) skipDefinitionIds(catalog, later);
      if (exact) return;
      db.delete(sessions).run();
      const changes = isSameCatalog
        ? [
            ...keepRevocations(catalog, later),
            ...keepDeliveries(catalog, later),
            ...keepCancelledDrops(catalog, later),
          ]
        : assumeTheWorst(catalog);
      notes.push(...changes);
    },
  );
  await followRestrictions(catalog);
  await updateEmbeddedIndex(catalog);
  return notes;
}

function assumeTheWorst(catalog: Catalog): string[] {
  return [
    "Nothing here tells what happened after the backup. Check roles, teams, restrictions and legal holds.",
    ...expireTokens(catalog),
    ...holdBackDeliveries(catalog),
    ...restartQuarantines(catalog),
    "If nothing did, as when moving to another machine, restore it again with --exact.",
  ];
}
