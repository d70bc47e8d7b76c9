import { and, eq, gte, inArray, isNull } from "drizzle-orm";
import { readProfiles } from "#catalog/inventory";
import type { Asset } from "#catalog/model/asset.ts";
import { assetIdsOf } from "#catalog/model/asset.ts";
import { ACTION_WORDS } from "#catalog/model/decisions.ts";
import type { Values } from "#catalog/model/fields/registry.ts";
import { assetPath } from "#catalog/model/paths.ts";
import { type NoticeItem, notify, ownersAndFollowers, type Recipient } from "#catalog/notifications";
import { assetById, type Catalog, deprecationOf, latestNow, recordEdit, storedValue } from "#catalog/store";
import { countOf } from "#catalog/util/format.ts";
import { DAY, dayOf } from "#catalog/util/time.ts";
import { cleanupCases, reviewSessions } from "#db/schema/cleanup.ts";
import { edits } from "#db/schema/curation.ts";
import {
  addToLog,
  type Case,
  caseOf,
  decidingStep,
  isAnnouncedDrop,
  moveCase,
  type NewEntry,
  nextBatch,
  saveCase,
  stepsOf,
} from "../cases.ts";
import { withHistories } from "../log-history.ts";
import { pastUsers } from "../stakeholders.ts";

const EDIT_REASON = "Cleanup";

/** Deprecates the asset, which puts a banner on its page. An earlier replacement stays unless the case names one. */
export function deprecate(catalog: Catalog, current: Case, note: string, date: number | null): number | null {
  const target = deprecationOf(current.assetId);
  const replacementId = current.replacementId ?? storedValue(catalog, target)?.value?.replacementId ?? null;
  const value = { note, replacementId, date: date === null ? null : dayOf(date) };
  return (
    recordEdit(catalog, { ...target, value }, { author: current.decidedBy, reason: EDIT_REASON }) ?? null
  );
}

/** Removes the drop's deprecation notice and restores the one before it. Edits that people made since then stay. */
export function liftDeprecation(catalog: Catalog, { assetId, deprecationEdit }: Case, author: string): void {
  const target = deprecationOf(assetId);
  const shown = storedValue(catalog, target)?.value;
  if (!deprecationEdit || !shown) return;
  const own = catalog.db
    .select()
    .from(edits)
    .where(
      and(
        eq(edits.assetId, assetId),
        eq(edits.field, target.field),
        gte(edits.id, deprecationEdit),
        eq(edits.reason, EDIT_REASON),
      ),
    )
    .orderBy(edits.id)
    .all();
  const [earlier, written] = [own[0]?.before, own.at(-1)?.after].map((json): Values["deprecation"] | null =>
    JSON.parse(json ?? "null"),
  );
  const note = shown.note === written?.note ? (earlier?.note ?? "") : shown.note;
  const replacementId =
    shown.replacementId === written?.replacementId ? (earlier?.replacementId ?? null) : shown.replacementId;
  const value =
    earlier || note || replacementId ? { note, replacementId, date: earlier?.date ?? null } : null;
  recordEdit(catalog, { ...target, value }, { author, reason: EDIT_REASON });
}

const warnOfDrop = (catalog: Catalog, drop: Case) =>
  deprecate(catalog, drop, `To be removed, as ${drop.decidedBy} decided. ${drop.reason}`, drop.until);

export interface CaseChange {
  next: Case;
  entry: NewEntry;
}

/**
 * Changes the cases' states, and keeps people informed. An announced drop that continues keeps its quarantine. One that
 * ends is cancelled at once, and announced again if it comes back. Call inside a transaction.
 */
export function changeCases(catalog: Catalog, changes: CaseChange[]): void {
  const calledOff: (Case & { entry: NewEntry })[] = [];
  const redirected: Case[] = [];
  for (const { next, entry } of changes) {
    const current = caseOf(catalog, next.assetId);
    if (isAnnouncedDrop(current) && isAnnouncedDrop(next)) {
      const { announcedAt, until, deprecationEdit } = current;
      const amended = { ...next, announcedAt, until, deprecationEdit };
      if (next.replacementId !== current.replacementId) redirected.push(amended);
      if (next.replacementId !== current.replacementId || next.reason !== current.reason) {
        liftDeprecation(catalog, current, entry.actor);
        amended.deprecationEdit = warnOfDrop(catalog, amended);
      }
      moveCase(catalog, amended, entry);
      continue;
    }
    if (isAnnouncedDrop(current)) calledOff.push({ ...current, entry });
    liftDeprecation(catalog, current, entry.actor);
    const unannounced = { announcedAt: null, deprecationEdit: null };
    moveCase(catalog, next.state === "drop" ? { ...next, ...unannounced } : next, entry);
  }
  tellOfDrops(catalog, redirected);

  const recipients = recipientsOf(catalog, assetIdsOf(calledOff));
  notify(catalog, {
    key: `cleanup-reopened:${nextBatch(catalog)}`,
    title: (items) => `${countOf(items.length, "table")} will not be removed`,
    except: changes[0]?.entry.actor,
    items: calledOff.map(({ assetId, decidedBy, entry }) => {
      const { name } = assetById(catalog, assetId) as Asset;
      return {
        title: `${name} will not be removed`,
        text: entry.action === "reopen" ? undefined : `${entry.actor} ${ACTION_WORDS[entry.action]}.`,
        note: entry.note,
        link: assetPath(name, "cleanup"),
        assetIds: [assetId],
        to: [{ name: decidedBy, type: "person" }, ...(recipients.get(assetId) ?? [])],
      };
    }),
  });
}

/** Announces every drop and question but those that wait for their own review to finish. */
export function announceDueCases(catalog: Catalog, actor: string): void {
  const { db } = catalog;
  const open = db.select().from(reviewSessions).where(isNull(reviewSessions.closedAt)).all();
  const openIds = new Set(open.map(({ id }) => id));
  const unannounced = db
    .select({ id: cleanupCases.assetId })
    .from(cleanupCases)
    .where(and(inArray(cleanupCases.state, ["drop", "ask"]), isNull(cleanupCases.announcedAt)))
    .all()
    .map(({ id }) => id);
  const steps = stepsOf(catalog, unannounced);
  const isDue = (id: number) => !openIds.has(decidingStep(steps.get(id))?.sessionId ?? 0);
  announceCases(catalog, unannounced.filter(isDue), actor);
}

/**
 * Starts the quarantine of these assets' drops, and sends their questions. Each person gets one message
 * for all the drops, and one for all the questions. Call inside a transaction.
 */
export function announceCases(catalog: Catalog, assetIds: number[], actor: string): void {
  const now = latestNow(catalog);
  const batch = nextBatch(catalog);
  const drops: Case[] = [];
  const questions: NoticeItem[] = [];

  for (const id of assetIds) {
    const current = caseOf(catalog, id);
    if (current.state === "ask") {
      saveCase(catalog, { ...current, announcedAt: now });
      const { name } = assetById(catalog, id) as Asset;
      questions.push({ title: name, text: current.reason, assetIds: [id], to: current.asked });
    } else {
      const drop = {
        ...current,
        announcedAt: now,
        // One that is announced anew may have been postponed.
        until: Math.max(now + catalog.settings.cleanup.quarantineDays * DAY, current.until ?? 0),
      };
      saveCase(catalog, { ...drop, deprecationEdit: warnOfDrop(catalog, drop) });
      drops.push(drop);
    }
    addToLog(catalog, id, { action: "announce", actor, batch });
  }

  tellOfDrops(catalog, drops);
  notify(catalog, {
    key: `cleanup-questions:${batch}`,
    title: (items) =>
      `Do you still need ${items.length === 1 ? "this table" : `these ${items.length} tables`}?`,
    text: "Nothing seems to use them. Please answer for each: nothing is removed until someone says so.",
    link: "/cleanup/questions",
    items: questions,
  });
}

/** Each asset's owners, followers and past users. */
function recipientsOf(catalog: Catalog, ids: number[]): Map<number, Recipient[]> {
  const recipients = ownersAndFollowers(catalog, readProfiles(catalog, ids));
  for (const [id, history] of withHistories(catalog, ids))
    recipients.get(id)?.push(...pastUsers(catalog, history));
  return recipients;
}

function tellOfDrops(catalog: Catalog, drops: Case[]): void {
  const recipients = recipientsOf(catalog, assetIdsOf(drops));
  notify(catalog, {
    key: `cleanup-drops:${nextBatch(catalog)}`,
    title: (items) => `${countOf(items.length, "table")} that you own, follow or have used will be removed`,
    text: "If you still need one, query it or tell its owner or a steward before its date: either stops the removal.",
    items: drops.map((drop) => ({ ...dropNotice(catalog, drop), to: recipients.get(drop.assetId) })),
  });
}

function dropNotice(catalog: Catalog, { assetId, reason, replacementId, until }: Case): NoticeItem {
  const asset = assetById(catalog, assetId) as Asset;
  const replacement = replacementId ? assetById(catalog, replacementId) : undefined;
  // A replacement in another dataset may be hidden from some recipients, so it is not named. The asset's page shows it
  // to the others.
  const named =
    replacement?.datasetId === asset.datasetId
      ? `Use ${replacement.name} instead.`
      : "Its page names a replacement.";
  return {
    title: asset.name,
    text: `On or after ${dayOf(until ?? 0)}. ${replacement ? named : ""}`,
    note: reason,
    link: assetPath(asset.name, "cleanup"),
    assetIds: [asset.id],
  };
}
