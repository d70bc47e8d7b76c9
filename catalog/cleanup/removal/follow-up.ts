// What crawls and later decisions mean for the removals under way. Call these inside a transaction.
import { and, gt, inArray } from "drizzle-orm";
import { readProfile } from "#catalog/inventory";
import { assetPath } from "#catalog/model/paths.ts";
import { PROTECTIONS } from "#catalog/model/verdict.ts";
import { type NoticeItem, notify } from "#catalog/notifications";
import { assetById, type Catalog, deprecationOf, recordEdit, storedValue } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { countOf } from "#catalog/util/format.ts";
import { dayOf, startOfDay } from "#catalog/util/time.ts";
import { edits } from "#db/schema/curation.ts";
import {
  addToLog,
  type Case,
  CRAWL_ACTOR,
  caseOf,
  casesIn,
  isAnnouncedDrop,
  moveCase,
  type NewEntry,
  nextBatch,
  openCase,
  saveCase,
} from "../cases.ts";
import { currentVerdictOf, readExemptions, storedVerdict } from "../current-verdict.ts";
import { locationOf } from "../evidence.ts";
import { observer } from "../observation.ts";
import { type CaseChange, changeCases, deprecate, liftDeprecation } from "../review/announce.ts";
import { markBackupsDropped } from "./backups.ts";
import { presentTables } from "./tables.ts";
import { describeLastRead } from "./unseen-readers.ts";

function itemForDecider(
  catalog: Catalog,
  { assetId, decidedBy }: Case,
  news: string,
  text: string,
): NoticeItem {
  const { name, owners } = readProfile(catalog, assetId);
  return {
    title: `${name} ${news}`,
    text,
    link: assetPath(name, "cleanup"),
    assetIds: [assetId],
    to: [{ name: decidedBy, type: "person" }, ...owners],
  };
}

const reopening = (assetId: number, entry: Omit<NewEntry, "action">): CaseChange => ({
  next: openCase(assetId),
  entry: { ...entry, action: "reopen" },
});

/**
 * Reopens the cases of assets that turn out to be read or needed. A gap in the log only delays a removal. With the
 * batch of a keep, undoing that keep also undoes the reopening.
 */
export function reopenNeededCases(catalog: Catalog, batch = nextBatch(catalog)): void {
  const exemptions = readExemptions(catalog);
  const observe = observer(catalog);
  const changes = [...casesIn(catalog, "drop"), ...casesIn(catalog, "ask")].flatMap((current) => {
    const asset = assetById(catalog, current.assetId);
    const { candidate, verdict, protection, reason } = currentVerdictOf(catalog, current.assetId, exemptions);
    if (!asset || candidate) return [];
    const ground = storedVerdict(catalog, asset.id)?.ground;
    // Everyone may read the note.
    const namesPeople = catalog.settings.usage.showReadersTo === "everyone";
    const read =
      ground === "read" || ground === "no-text"
        ? describeLastRead(catalog, asset, { namesPeople })
        : undefined;
    if (verdict === "unknown" && !protection && !read) return [];
    const isExempt = exemptions.has(asset.id);
    const isCertain = isExempt || read !== undefined;
    if (!isCertain && observe(asset.project, locationOf(catalog, asset)).uncovered.length > 0) return [];

    const need = isExempt ? "Something that is made from it is kept, certified or held." : (read ?? reason);
    return reopening(asset.id, {
      actor: CRAWL_ACTOR,
      note: protection ? PROTECTIONS[protection] : need,
      batch,
    });
  });
  changeCases(catalog, changes);
}

/**
 * Applies the edits after this revision to removals: certifying an asset cancels its removal, and changing its
 * deprecation may.
 */
export function followEdits(catalog: Catalog, revision: number): void {
  const entries = catalog.db
    .select()
    .from(edits)
    .where(and(gt(edits.id, revision), inArray(edits.field, ["certified", "deprecation"])))
    .all();
  for (const { assetId, author } of entries.filter(({ field }) => field === "deprecation")) {
    const current = caseOf(catalog, assetId);
    const date = storedValue(catalog, deprecationOf(assetId))?.value?.date;
    if (isAnnouncedDrop(current) && date && date < dayOf(current.until))
      throw new HeliosError(
        "invalid",
        `It is in quarantine until ${dayOf(current.until)}, so it cannot go earlier.`,
      );
    followDeprecation(catalog, current, author);
  }
  if (entries.some(({ field }) => field === "certified")) reopenNeededCases(catalog);
}

/**
 * A removal needs its deprecation notice: lifting the deprecation cancels the removal, and a later date postpones it.
 */
function followDeprecation(catalog: Catalog, current: Case, actor: string): void {
  if (!isAnnouncedDrop(current)) return;
  const target = deprecationOf(current.assetId);
  const shown = storedValue(catalog, target)?.value;
  const date = dayOf(current.until);
  if (!shown)
    changeCases(catalog, [reopening(current.assetId, { actor, note: "Its deprecation was lifted." })]);
  else if (shown.date && shown.date > date)
    moveCase(
      catalog,
      { ...current, until: startOfDay(shown.date) },
      { action: "postpone", actor, note: `Until ${shown.date}.` },
    );
  else recordEdit(catalog, { ...target, value: { ...shown, date } }, { author: CRAWL_ACTOR });
}

export function markRemoved(catalog: Catalog, current: Case, actor: string, removedAt = catalog.now()): void {
  const edit = deprecate(
    catalog,
    current,
    `Removed on ${dayOf(removedAt)}, as ${current.decidedBy} decided. ${current.reason}`,
    null,
  );
  markBackupsDropped(catalog, current.assetId);
  moveCase(
    catalog,
    { ...current, state: "removed", removedAt, deprecationEdit: current.deprecationEdit ?? edit },
    { action: "remove", actor },
  );
}

/** Confirms what has gone, whoever dropped it, closes questions about it, and flags what has come back. */
export function checkRemovals(catalog: Catalog): void {
  const isGone = ({ assetId }: Case) => assetById(catalog, assetId)?.status === "missing";
  const joined = { actor: CRAWL_ACTOR, note: "The decision was on one table, and others have joined it." };
  for (const current of casesIn(catalog, "drop")) {
    if (isGone(current)) markRemoved(catalog, current, CRAWL_ACTOR);
    else if (hasBecomeFamily(catalog, current)) changeCases(catalog, [reopening(current.assetId, joined)]);
    else followDeprecation(catalog, current, CRAWL_ACTOR);
  }
  closeQuestions(catalog, casesIn(catalog, "ask").filter(isGone));

  const batch = nextBatch(catalog);
  const items = casesIn(catalog, "removed").flatMap((current) => {
    if (isGone(current) && current.confirmedAt === null) {
      saveCase(catalog, { ...current, confirmedAt: catalog.now() });
      addToLog(catalog, current.assetId, { action: "confirm", actor: CRAWL_ACTOR, batch });
    }
    if (!hasReturned(catalog, current)) return [];
    liftDeprecation(catalog, current, CRAWL_ACTOR);
    moveCase(
      catalog,
      { ...current, state: "returned", deprecationEdit: null },
      { action: "return", actor: CRAWL_ACTOR, batch },
    );
    return itemForDecider(catalog, current, "came back after its removal", "Something has created it again.");
  });
  notify(catalog, {
    key: `cleanup-returned:${batch}`,
    title: (lines) => `${countOf(lines.length, "removed table")} came back`,
    items,
  });
}

/** A lone dated table becomes a family in place, and a family is dropped whole. */
function hasBecomeFamily(catalog: Catalog, { assetId, decidedAt }: Case): boolean {
  const asset = assetById(catalog, assetId);
  const shards = asset?.kind === "family" ? presentTables(catalog, asset) : [];
  return shards.length > 1 && shards.filter(({ facts }) => (facts.createdAt ?? 0) <= decidedAt).length === 1;
}

function closeQuestions(catalog: Catalog, aboutWhatIsGone: Case[]): void {
  const entry = { actor: CRAWL_ACTOR, note: "It is no longer in the warehouse.", batch: nextBatch(catalog) };
  changeCases(
    catalog,
    aboutWhatIsGone.map(({ assetId }) => reopening(assetId, entry)),
  );
  notify(catalog, {
    key: `cleanup-questions-closed:${entry.batch}`,
    title: (lines) => `${countOf(lines.length, "question")} closed`,
    items: aboutWhatIsGone
      .filter(({ announcedAt }) => announcedAt !== null)
      .map((current) =>
        itemForDecider(catalog, current, "is gone", "The question about it needs no answer."),
      ),
  });
}

/** A nightly job can create it again before any crawl has seen it gone. */
function hasReturned(catalog: Catalog, { assetId, confirmedAt, removedAt }: Case): boolean {
  const asset = assetById(catalog, assetId);
  return asset?.status === "present" && (confirmedAt !== null || (asset.modifiedAt ?? 0) > (removedAt ?? 0));
}
