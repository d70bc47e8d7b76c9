import { and, count, desc, eq, gte, inArray, isNotNull, lt, max, not, notExists, sql } from "drizzle-orm";
import type { VisibleCatalog } from "#catalog/access";
import { requireRole } from "#catalog/model/caller.ts";
import { type Catalog, retentionTime, wholeOf } from "#catalog/store";
import { counted, type Paging, rangeOf } from "#catalog/util/paging.ts";
import { DAY } from "#catalog/util/time.ts";
import { inbox, isCall, outbox } from "#db/schema/notifications.ts";
import { write } from "#db/write.ts";
import { messageVisibleTo } from "./inbox.ts";
import type { DeliveryRoute } from "./reach.ts";

export const UNREACHED_DAYS = 30;
const KEPT_DAYS = 180;

/** Someone who read a message in the portal was reached after all. */
const wasReadInPortal = ({ db }: Catalog) =>
  db
    .select({ id: inbox.id })
    .from(inbox)
    .where(and(eq(inbox.key, outbox.key), eq(inbox.recipient, outbox.recipient), isNotNull(inbox.readAt)));

/** Who lately missed messages, and why: a row for each recipient and reason, latest first. */
export function listUnreached(catalog: VisibleCatalog, paging: Paging = {}) {
  const { offset, limit } = rangeOf(paging);
  requireRole(catalog.caller, "steward", "see who could not be reached");
  const { route, recipient, status, problem } = outbox;
  const rows = catalog.db
    .select({
      route: sql<DeliveryRoute>`${route}`,
      recipient,
      status,
      problem,
      count: count(),
      // SQLite takes the other columns from the row that has the maximum.
      lastAt: max(outbox.at),
      lastTitle: sql<string>`${outbox.message} ->> 'title'`,
      total: sql<number>`count(*) over ()`,
    })
    .from(outbox)
    .where(
      and(
        inArray(status, ["waiting", "failed", "unreachable"]),
        gte(outbox.dueAt, catalog.now() - UNREACHED_DAYS * DAY),
        not(isCall),
        isNotNull(problem),
        notExists(wasReadInPortal(catalog)),
        messageVisibleTo(catalog, outbox.datasetIds),
      ),
    )
    .groupBy(route, recipient, status, problem)
    .orderBy(desc(max(outbox.at)), recipient)
    .limit(limit)
    .offset(offset)
    .all();
  return { ...counted(rows[0]?.total ?? 0, paging), items: rows.map(({ total, ...row }) => row) };
}

export type Unreached = ReturnType<typeof listUnreached>["items"][number];

/** Queues the failed messages again, for one recipient or all. Those that never had a way to go stay. */
export async function retryFailed(visible: VisibleCatalog, recipient?: string) {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, "steward", "send notifications again");
  const { db } = catalog;
  const now = catalog.now();
  const isChosen = and(
    not(isCall),
    eq(outbox.status, "failed"),
    gte(outbox.dueAt, now - UNREACHED_DAYS * DAY),
    recipient ? eq(outbox.recipient, recipient) : undefined,
    messageVisibleTo(visible, outbox.datasetIds),
  );
  const { changes } = await write(db, () =>
    db.update(outbox).set({ status: "waiting", attempts: 0, dueAt: now }).where(isChosen).run(),
  );
  return { queued: changes };
}

/** The ways out of the portal that are configured, without their addresses. */
export function describeRoutes(catalog: VisibleCatalog) {
  const { settings } = catalog;
  requireRole(catalog.caller, "steward", "see how notifications are sent");
  const { email, channels } = settings.notifications;
  return {
    email: email !== undefined,
    channels: channels.map(({ name, type, teams }) => ({ name, type, teams: teams ?? null })),
  };
}

export async function pruneNotifications(catalog: Catalog): Promise<void> {
  const { db } = catalog;
  const cutOff = retentionTime(catalog) - KEPT_DAYS * DAY;
  await write(db, () => {
    db.delete(inbox).where(lt(inbox.at, cutOff)).run();
    // Calls stay, as they tell whether the ingestion tool ever heard of a definition.
    db.delete(outbox)
      .where(and(lt(outbox.at, cutOff), not(isCall)))
      .run();
  });
}
