import { count, desc, eq, exists } from "drizzle-orm";
import { z } from "zod";
import { shownText, type VisibleCatalog } from "#catalog/access";
import type { Asset } from "#catalog/model/asset.ts";
import { assetIdsOf } from "#catalog/model/asset.ts";
import { requireRole } from "#catalog/model/caller.ts";
import { tally } from "#catalog/model/decisions.ts";
import { type Catalog, commitEdits, wholeOf } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { mapItems, type Paging, rangeOf, uncounted } from "#catalog/util/paging.ts";
import { dayOf } from "#catalog/util/time.ts";
import { agendaItems, reviewSessions } from "#db/schema/cleanup.ts";
import { assets } from "#db/schema/inventory.ts";
import { write } from "#db/write.ts";
import { stepsOf } from "../cases.ts";
import { currentVerdictOf, readExemptions } from "../current-verdict.ts";
import { evidenceOn } from "../evidence.ts";
import { candidateRows, candidatesWhere, describeFilter, groupKeyOf, queueFilter } from "../queue.ts";
import { type AgendaItem, readAgenda } from "./agenda.ts";
import { announceDueCases } from "./announce.ts";
import { cancelledByKeeping, canUndo } from "./options.ts";

export const sessionInput = queueFilter.omit({ show: true }).extend({
  title: z.string().trim().max(200).default(""),
  size: z.coerce.number().int().min(1).max(1_000).default(100),
});

/**
 * The agenda takes the most expensive undecided candidates. It keeps each group together, the most expensive group
 * first.
 */
export function createSession(
  visible: VisibleCatalog,
  { title, size, ...filter }: z.output<typeof sessionInput>,
) {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, "steward", "start a review");
  const { db } = catalog;
  return write(db, () => {
    const rows = candidateRows(visible, candidatesWhere(visible, { ...filter, show: "undecided" }), size);
    if (rows.length === 0) throw new HeliosError("conflict", "No undecided candidate fits this filter.");
    const groups = groupBy(rows.map((row) => [groupKeyOf(row) ?? row.assetId, row] as const));
    const costOf = (group: typeof rows) => group.reduce((sum, { cost }) => sum + cost, 0);
    const agenda = [...groups.values()]
      .sort((a, b) => costOf(b) - costOf(a))
      .flatMap((group, groupNumber) => group.map(({ assetId, cost }) => ({ assetId, cost, groupNumber })));

    const scope = describeFilter(visible, filter);
    return openSession(
      visible,
      { title: title || defaultTitle(catalog, dayOf(catalog.now())), scope },
      agenda,
    );
  });
}

/** A day's second review is "Review of 2027-03-31 (2)". */
function defaultTitle({ db }: Catalog, day: string): string {
  const first = `Review of ${day}`;
  const isTaken = (title: string) =>
    db.select().from(reviewSessions).where(eq(reviewSessions.title, title)).get();
  let title = first;
  for (let number = 2; isTaken(title); number++) title = `${first} (${number})`;
  return title;
}

/** Call inside a transaction, with permission checked. */
export function openSession(
  visible: VisibleCatalog,
  words: { title: string; scope?: string },
  agenda: { assetId: number; cost: number; groupNumber: number }[],
) {
  const catalog = wholeOf(visible);
  const { db } = catalog;
  const { id } = db
    .insert(reviewSessions)
    .values({ ...words, createdBy: visible.caller.id, createdAt: catalog.now() })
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

function requireOpenSession(catalog: Catalog, id: number): void {
  if (findSession(catalog, id).closedAt !== null)
    throw new HeliosError("conflict", "This review is finished.");
}

/** A review announces all its decisions, so each must be on its agenda to appear in its minutes. */
export function requireOnAgenda(catalog: Catalog, id: number, assets: Asset[]): void {
  requireOpenSession(catalog, id);
  const agenda = catalog.db.select().from(agendaItems).where(eq(agendaItems.sessionId, id)).all();
  const listed = new Set(agenda.map(({ assetId }) => assetId));
  const stranger = assets.find((asset) => !listed.has(asset.id));
  if (stranger)
    throw new HeliosError(
      "invalid",
      `${stranger.name} is not on this review's agenda. Decide it without a review.`,
    );
}

export function listSessions(catalog: VisibleCatalog, paging: Paging = { limit: 100 }) {
  const { offset, limit } = rangeOf(paging);
  requireRole(catalog.caller, "steward", "see reviews");
  const visibleItems = catalog.db
    .select()
    .from(agendaItems)
    .innerJoin(assets, eq(assets.id, agendaItems.assetId))
    .where(eq(agendaItems.sessionId, reviewSessions.id));
  const rows = catalog.db
    .select()
    .from(reviewSessions)
    .where(exists(visibleItems))
    .orderBy(desc(reviewSessions.id))
    .limit(limit + 1)
    .offset(offset)
    .all();
  return mapItems(uncounted(rows, paging), (session) => ({
    ...session,
    ...wordsOf(catalog, session),
    ...totalsOf(readAgenda(catalog, session.id)),
  }));
}

/** A filter may hold part of a restricted name, so it shows only to those who see the whole agenda. */
function wordsOf(visible: VisibleCatalog, { id, title, scope }: typeof reviewSessions.$inferSelect) {
  const sizeIn = ({ db }: Catalog) =>
    db
      .select({ all: count() })
      .from(agendaItems)
      .innerJoin(assets, eq(assets.id, agendaItems.assetId))
      .where(eq(agendaItems.sessionId, id))
      .get()?.all;
  const seesAll = sizeIn(visible) === sizeIn(wholeOf(visible));
  return { title: shownText(visible, title), scope: seesAll ? shownText(visible, scope) : "" };
}

function totalsOf(agenda: AgendaItem[]) {
  return {
    size: agenda.length,
    decided: agenda.filter(({ outcome, overruled }) => outcome ?? overruled).length,
    saving: tally(agenda, "drop").cost,
  };
}

export function readSession(catalog: VisibleCatalog, id: number) {
  requireRole(catalog.caller, "steward", "see reviews");
  const session = findSession(catalog, id);
  const agenda = readAgenda(catalog, id);
  return {
    ...session,
    ...wordsOf(catalog, session),
    ...totalsOf(agenda),
    currency: catalog.settings.cleanup.prices.currency,
    agenda,
  };
}

export type ReviewDetail = ReturnType<typeof readSession>;

/** The session with one item's evidence: the one at `position`, or else the next undecided, so that it resumes. */
export function resumeSession(
  catalog: VisibleCatalog,
  id: number,
  { position, after = 0 }: { position?: number; after?: number },
) {
  const session = readSession(catalog, id);
  if (session.closedAt !== null) return { ...session, left: 0, current: null, undoable: null };
  const exemptions = readExemptions(catalog);
  // What was overruled comes up again only if it can be decided again.
  const left = session.agenda.filter(
    ({ isSettled, overruled, assetId }) =>
      !isSettled && (!overruled || currentVerdictOf(catalog, assetId, exemptions).candidate),
  );
  const item =
    session.agenda.find((it) => it.position === position) ??
    left.find((it) => it.position > after) ??
    left[0];
  return {
    ...session,
    left: left.length,
    current: item ? cardOf(catalog, item, left) : null,
    undoable: lastUndoable(catalog, session),
  };
}

function cardOf(catalog: VisibleCatalog, item: AgendaItem, left: AgendaItem[]) {
  const group = left.filter((it) => it.groupNumber === item.groupNumber && it !== item);
  const callsOff = (items: AgendaItem[]) => cancelledByKeeping(catalog, assetIdsOf(items));
  return {
    ...item,
    evidence: evidenceOn(catalog, item.assetId),
    keepCallsOff: callsOff([item]),
    group: {
      others: group.map(({ name, revision }) => ({ name, revision })),
      keepCallsOff: callsOff([item, ...group]),
    },
  };
}

/** The caller's newest decision in the session that can be undone. */
function lastUndoable(catalog: VisibleCatalog, { id, agenda }: ReviewDetail): number | null {
  const batches = [...stepsOf(catalog, assetIdsOf(agenda)).values()]
    .flatMap((steps) => steps.slice(-1))
    .filter(({ sessionId, actor }) => sessionId === id && actor === catalog.caller.id)
    .map(({ batch }) => batch);
  return [...new Set(batches)].sort((a, b) => b - a).find((batch) => canUndo(catalog, batch)) ?? null;
}

/** Announces the session's own drops and sends its questions. What is undecided stays in the queue. */
export function finishSession(visible: VisibleCatalog, id: number): Promise<void> {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, "steward", "finish a review");
  return commitEdits(catalog, () => {
    requireOpenSession(catalog, id);
    catalog.db.update(reviewSessions).set({ closedAt: catalog.now() }).where(eq(reviewSessions.id, id)).run();
    announceDueCases(catalog, visible.caller.id);
  });
}
