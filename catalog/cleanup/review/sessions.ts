import { and, count, desc, eq, inArray, sql } from "drizzle-orm";
import { z } from "zod";
import { agendaItems, cleanupCases, cleanupLog, reviewSessions } from "#db/schema/cleanup.ts";
import { assets } from "#db/schema/inventory.ts";
import { write } from "#db/write.ts";
import { type Caller, requireRole } from "../../access/caller.ts";
import { visibleTo } from "../../access/visibility.ts";
import type { Catalog } from "../../catalog.ts";
import { commitEdits } from "../../curation/follow-up.ts";
import { HeliosError } from "../../model/errors.ts";
import { groupBy } from "../../model/group-by.ts";
import { firstOf } from "../../model/paging.ts";
import { dayOf } from "../../model/time.ts";
import { evidenceOn } from "../evidence.ts";
import { candidateRows, candidatesWhere, groupKeyOf, queueFilter } from "../queue.ts";
import { announce } from "./announce.ts";
import { DECISIONS } from "./decisions.ts";

export const sessionInput = queueFilter.omit({ show: true }).extend({
  title: z.string().trim().max(200).default(""),
  size: z.coerce.number().int().min(1).max(1_000).default(100),
});

/** The agenda takes the dearest undecided candidates, and keeps each group together, the dearest group first. */
export function createSession(
  catalog: Catalog,
  caller: Caller,
  { title, size, ...filter }: z.output<typeof sessionInput>,
) {
  requireRole(caller, "steward", "start a review");
  const { db } = catalog;
  return write(db, () => {
    const rows = candidateRows(
      catalog,
      candidatesWhere(catalog, caller, { ...filter, show: "undecided" }),
      size,
    );
    if (rows.length === 0) throw new HeliosError("conflict", "No undecided candidate fits this filter.");
    const groups = groupBy(rows.map((row) => [groupKeyOf(row) ?? row.assetId, row] as const));
    const costOf = (group: typeof rows) => group.reduce((sum, { cost }) => sum + cost, 0);
    const agenda = [...groups.values()]
      .sort((a, b) => costOf(b) - costOf(a))
      .flatMap((group, groupNumber) => group.map(({ assetId, cost }) => ({ assetId, cost, groupNumber })));

    return openSession(catalog, caller, title || `Review of ${dayOf(catalog.now())}`, agenda);
  });
}

/** Call inside a transaction, with permission checked. */
export function openSession(
  catalog: Catalog,
  caller: Caller,
  title: string,
  agenda: { assetId: number; cost: number; groupNumber: number }[],
) {
  const { db } = catalog;
  const { id } = db
    .insert(reviewSessions)
    .values({ title, createdBy: caller.id, createdAt: catalog.now() })
    .returning()
    .get();
  db.insert(agendaItems)
    .values(agenda.map((item, index) => ({ ...item, sessionId: id, position: index + 1 })))
    .run();
  return { id };
}

function findSession({ db }: Catalog, id: number) {
  const session = db.select().from(reviewSessions).where(eq(reviewSessions.id, id)).get();
  if (!session) throw new HeliosError("not-found", "There is no such review.");
  return session;
}

export function requireOpenSession(catalog: Catalog, id: number): void {
  if (findSession(catalog, id).closedAt !== null)
    throw new HeliosError("conflict", "This review is finished.");
}

export function listSessions(catalog: Catalog, caller: Caller, range = firstOf(100)) {
  requireRole(caller, "steward", "see reviews");
  return catalog.db
    .select({
      id: reviewSessions.id,
      title: reviewSessions.title,
      createdBy: reviewSessions.createdBy,
      createdAt: reviewSessions.createdAt,
      closedAt: reviewSessions.closedAt,
      size: count(),
      decided: count(agendaItems.outcome),
      saving: sql<number>`total(iif(${agendaItems.outcome} ->> 'decision' = 'drop', ${agendaItems.cost}, 0))`,
    })
    .from(reviewSessions)
    .innerJoin(agendaItems, eq(agendaItems.sessionId, reviewSessions.id))
    .innerJoin(assets, eq(assets.id, agendaItems.assetId))
    .where(visibleTo(catalog, caller))
    .groupBy(reviewSessions.id)
    .orderBy(desc(reviewSessions.id))
    .limit(range.limit)
    .offset(range.offset)
    .all();
}

export function readSession(catalog: Catalog, caller: Caller, id: number) {
  requireRole(caller, "steward", "see reviews");
  const session = findSession(catalog, id);
  const { position, assetId, groupNumber, cost, outcome } = agendaItems;
  const agenda = catalog.db
    .select({
      position,
      assetId,
      groupNumber,
      cost,
      outcome,
      name: assets.name,
      dataset: assets.dataset,
      shortName: assets.shortName,
      revision: sql<number>`coalesce(${cleanupCases.revision}, 0)`,
      state: cleanupCases.state,
    })
    .from(agendaItems)
    .innerJoin(assets, eq(assets.id, assetId))
    .leftJoin(cleanupCases, eq(cleanupCases.assetId, assetId))
    .where(and(eq(agendaItems.sessionId, id), visibleTo(catalog, caller)))
    .orderBy(position)
    .all();
  return { ...session, currency: catalog.settings.cleanup.prices.currency, agenda };
}

export type Session = ReturnType<typeof readSession>;

/** The session with one item's evidence: the one at `position`, or else the next undecided, so that it resumes. */
export function resumeSession(
  catalog: Catalog,
  caller: Caller,
  id: number,
  { position, after = 0 }: { position?: number; after?: number },
) {
  const session = readSession(catalog, caller, id);
  const undecided = session.agenda.filter(({ outcome }) => !outcome);
  const item =
    session.agenda.find((it) => it.position === position) ??
    undecided.find((it) => it.position > after) ??
    undecided[0];
  return {
    ...session,
    current:
      item && session.closedAt === null
        ? { ...item, evidence: evidenceOn(catalog, caller, item.assetId) }
        : null,
    undoable: lastStandingDecision(catalog, caller, id),
  };
}

/** The caller's newest decision in the session that nothing has replaced. */
function lastStandingDecision({ db }: Catalog, caller: Caller, sessionId: number): number | null {
  const entry = db
    .select({ batch: cleanupLog.batch })
    .from(cleanupLog)
    .innerJoin(
      cleanupCases,
      and(eq(cleanupCases.assetId, cleanupLog.assetId), eq(cleanupCases.revision, cleanupLog.id)),
    )
    .where(
      and(
        eq(cleanupLog.sessionId, sessionId),
        eq(cleanupLog.actor, caller.id),
        inArray(cleanupLog.action, DECISIONS),
      ),
    )
    .orderBy(desc(cleanupLog.id))
    .limit(1)
    .get();
  return entry?.batch ?? null;
}

/** Announces the session's drops and sends its questions. What is undecided stays in the queue. */
export function finishSession(catalog: Catalog, caller: Caller, id: number): Promise<void> {
  requireRole(caller, "steward", "finish a review");
  const { db } = catalog;
  return commitEdits(catalog, () => {
    requireOpenSession(catalog, id);
    db.update(reviewSessions).set({ closedAt: catalog.now() }).where(eq(reviewSessions.id, id)).run();
    const decided = db
      .selectDistinct({ assetId: cleanupLog.assetId })
      .from(cleanupLog)
      .where(eq(cleanupLog.sessionId, id))
      .all();
    announce(
      catalog,
      decided.map(({ assetId }) => assetId),
      caller.id,
    );
  });
}
