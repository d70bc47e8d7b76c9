import { eq } from "drizzle-orm";
import { expiryWarnings } from "#db/schema/cleanup.ts";
import { deprecationReminders } from "#db/schema/curation.ts";
import { outbox } from "#db/schema/notifications.ts";
import { definitionCalls } from "#db/schema/onboarding.ts";
import type { Catalog } from "../catalog.ts";
import { latestEdit } from "../curation/log.ts";
import { type Later, noteOf } from "./later.ts";

/** What waited in the backup and has gone out since does not go out again. */
export function keepDeliveries(catalog: Catalog, later: Later): string[] {
  const { db } = catalog;
  const settled =
    settle(catalog, outbox, later.settledMessages) + settle(catalog, definitionCalls, later.settledCalls);
  // The ids of later edits will be given out again.
  const lastEdit = latestEdit(catalog);
  for (const reminder of later.reminders.filter(({ editId }) => editId <= lastEdit))
    db.insert(deprecationReminders).values(reminder).onConflictDoNothing().run();
  for (const warning of later.expiryWarnings)
    db.insert(expiryWarnings)
      .values(warning)
      .onConflictDoUpdate({ target: expiryWarnings.assetId, set: warning })
      .run();
  return noteOf(settled, "waiting message", "dealt with since, and not sent again");
}

type Queue = typeof outbox | typeof definitionCalls;

function settle({ db }: Catalog, queue: Queue, outcomes: Later["settledMessages" | "settledCalls"]): number {
  const rows = db.select({ id: queue.id, at: queue.at }).from(queue).where(eq(queue.status, "waiting")).all();
  const waiting = new Map(rows.map(({ id, at }) => [id, at]));
  const settled = outcomes.filter(({ id, at }) => waiting.get(id) === at);
  for (const outcome of settled) db.update(queue).set(outcome).where(eq(queue.id, outcome.id)).run();
  return settled.length;
}

/** For when nothing tells what has gone out. They count as failed, so a steward can send them from the portal. */
export function holdBackDeliveries(catalog: Catalog): string[] {
  const heldBack = {
    status: "failed",
    problem: "Held back when a backup was restored, as it may have been sent already.",
    dueAt: catalog.now(),
  } as const;
  const holdBack = (queue: Queue) =>
    catalog.db.update(queue).set(heldBack).where(eq(queue.status, "waiting")).run().changes;
  return [
    ...noteOf(holdBack(outbox), "waiting message", "held back; see Deliveries in the portal"),
    ...noteOf(holdBack(definitionCalls), "webhook call", "held back; see Onboarding in the portal"),
  ];
}
