// A case holds the state of an asset's review and removal. Its log says how it got there.
import { and, desc, eq, getTableColumns, isNotNull } from "drizzle-orm";
import type { Catalog } from "#catalog/store";
import { highest, inList, keyedBy, preparedFor, upsert } from "#db/queries.ts";
import { cleanupCases, cleanupLog } from "#db/schema/cleanup.ts";

export type Case = typeof cleanupCases.$inferSelect;
export type LogEntry = typeof cleanupLog.$inferSelect;

/** Who the log names for what a crawl concluded. */
export const CRAWL_ACTOR = "Helios";

const statements = preparedFor((db) => ({
  find: db.select().from(cleanupCases).where(keyedBy(cleanupCases, "assetId")),
}));

export function openCase(assetId: number): Case {
  return {
    assetId,
    revision: 0,
    state: "open",
    reason: "",
    decidedBy: "",
    decidedAt: 0,
    until: null,
    replacementId: null,
    announcedAt: null,
    asked: [],
    deprecationEdit: null,
    acknowledged: [],
    estimatedSaving: 0,
    storageCost: 0,
    removedAt: null,
    confirmedAt: null,
  };
}

/** An asset that nobody has decided on has an open case at revision 0. */
export function caseOf({ db }: Catalog, assetId: number): Case {
  return statements(db).find.get({ assetId }) ?? openCase(assetId);
}

export function casesOf({ db }: Catalog, assetIds: number[]): (assetId: number) => Case {
  const found = db.select().from(cleanupCases).where(inList(cleanupCases.assetId, assetIds)).all();
  const byAsset = new Map(found.map((current) => [current.assetId, current]));
  return (assetId) => byAsset.get(assetId) ?? openCase(assetId);
}

export function casesIn({ db }: Catalog, state: Case["state"]): Case[] {
  return db.select().from(cleanupCases).where(eq(cleanupCases.state, state)).all();
}

/** People have been told that it is to be removed, and its quarantine ends at `until`. */
export const isAnnouncedDrop = (
  current: Case,
): current is Case & { state: "drop"; announcedAt: number; until: number } =>
  current.state === "drop" && current.announcedAt !== null;

/** A pending drop or question. It is cancelled if anything turns out to need the asset. */
export const isUnderWay = ({ state }: Case): boolean => state === "drop" || state === "ask";

export function saveCase({ db }: Catalog, current: Case): void {
  upsert(db, cleanupCases, ["assetId"], current);
}

export function nextBatch({ db }: Catalog): number {
  return (highest(db, cleanupLog.id) ?? 0) + 1;
}

export type NewEntry = Pick<LogEntry, "action" | "actor"> &
  Partial<Pick<LogEntry, "note" | "batch" | "sessionId" | "before">>;

export function addToLog(
  catalog: Catalog,
  assetId: number,
  { note = "", batch = nextBatch(catalog), ...entry }: NewEntry,
): number {
  return catalog.db
    .insert(cleanupLog)
    .values({ ...entry, assetId, note, batch, at: catalog.now() })
    .returning({ id: cleanupLog.id })
    .get().id;
}

/** Logs a change of state, which makes any decision on the earlier state stale. Call inside a transaction. */
export function moveCase(catalog: Catalog, next: Case, entry: NewEntry): void {
  const revision = addToLog(catalog, next.assetId, { ...entry, before: caseOf(catalog, next.assetId) });
  saveCase(catalog, { ...next, revision });
}

/** A change of a case's state. */
export type CaseStep = Omit<LogEntry, "before">;

/** Each case's steps that still apply, oldest first. An undo removes the newest. */
export function stepsOf({ db }: Catalog, assetIds: Iterable<number>): Map<number, CaseStep[]> {
  const { before, ...columns } = getTableColumns(cleanupLog);
  const entries = db
    .select(columns)
    .from(cleanupLog)
    .where(and(inList(cleanupLog.assetId, assetIds), isNotNull(before)))
    .orderBy(cleanupLog.id)
    .all();
  const stepsByAsset = new Map<number, CaseStep[]>();
  for (const entry of entries) {
    const steps = stepsByAsset.get(entry.assetId) ?? [];
    if (entry.action === "undo") steps.pop();
    else steps.push(entry);
    stepsByAsset.set(entry.assetId, steps);
  }
  return stepsByAsset;
}

/** The step that decided the case. Later steps only adjust a drop, or carry it out. */
export const decidingStep = (steps: CaseStep[] = []): CaseStep | undefined =>
  steps.findLast(({ action }) => action !== "amend" && action !== "postpone" && action !== "remove");

const ENTRIES_SHOWN = 50;

export function logOf({ db }: Catalog, assetId: number) {
  const { id, action, actor, at, note, batch } = cleanupLog;
  return db
    .select({ id, action, actor, at, note, batch })
    .from(cleanupLog)
    .where(eq(cleanupLog.assetId, assetId))
    .orderBy(desc(id))
    .limit(ENTRIES_SHOWN)
    .all();
}
