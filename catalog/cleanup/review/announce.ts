import { eq } from "drizzle-orm";
import { edits } from "#db/schema/curation.ts";
import type { Catalog } from "../../catalog.ts";
import { recordEdit } from "../../curation/log.ts";
import { deprecationOf, storedValue } from "../../curation/values.ts";
import { assetById } from "../../inventory/assets.ts";
import { readProfile } from "../../inventory/profiles.ts";
import type { AssetProfile } from "../../model/asset.ts";
import { assetPath } from "../../model/asset-path.ts";
import { countOf } from "../../model/format.ts";
import { DAY, dayOf } from "../../model/time.ts";
import { ownersAndFollowers } from "../../notifications/follows.ts";
import { type NoticeItem, notify } from "../../notifications/notify.ts";
import { addToLog, type Case, caseOf, nextBatch, saveCase } from "../cases.ts";
import { pastUsers } from "../concerned.ts";
import { withHistories } from "../log-history.ts";

const EDIT_REASON = "Cleanup";

/** Puts the banner on the asset's page. A replacement that was named before stays unless the case names one. */
export function deprecate(catalog: Catalog, current: Case, note: string, date: number | null): number | null {
  const target = deprecationOf(current.assetId);
  const replacementId = current.replacementId ?? storedValue(catalog, target)?.value?.replacementId ?? null;
  const value = { note, replacementId, date: date === null ? null : dayOf(date) };
  return (
    recordEdit(catalog, { ...target, value }, { author: current.decidedBy, reason: EDIT_REASON }) ?? null
  );
}

/** Puts back what the page said before the drop, unless someone has edited the deprecation since. */
export function liftDeprecation(catalog: Catalog, { assetId, deprecationEdit }: Case, author: string): void {
  const target = deprecationOf(assetId);
  const editId = storedValue(catalog, target)?.editId;
  const editWithId = (id: number) => catalog.db.select().from(edits).where(eq(edits.id, id)).get();
  if (!deprecationEdit || !editId || editWithId(editId)?.reason !== EDIT_REASON) return;
  const value = JSON.parse(editWithId(deprecationEdit)?.before ?? "null");
  recordEdit(catalog, { ...target, value }, { author, reason: EDIT_REASON });
}

/**
 * Starts the quarantine of these assets' drops, and sends their questions. Each person gets one message
 * for all the drops, and one for all the questions. Call inside a transaction.
 */
export function announce(catalog: Catalog, assetIds: number[], actor: string): void {
  const now = catalog.now();
  const batch = nextBatch(catalog);
  const drops: NoticeItem[] = [];
  const questions: NoticeItem[] = [];

  for (const [id, history] of withHistories(catalog, assetIds)) {
    const current = caseOf(catalog, id);
    if (current.announcedAt !== null || (current.state !== "drop" && current.state !== "ask")) continue;
    const asset = readProfile(catalog, current.assetId);
    if (current.state === "ask") {
      saveCase(catalog, { ...current, announcedAt: now });
      questions.push({ title: asset.name, text: current.reason, assetIds: [asset.id], to: current.asked });
    } else {
      const until = now + catalog.settings.cleanup.quarantineDays * DAY;
      const deprecationEdit = deprecate(
        catalog,
        current,
        `To be removed, as ${current.decidedBy} decided. ${current.reason}`,
        until,
      );
      saveCase(catalog, { ...current, announcedAt: now, until, deprecationEdit });
      drops.push({
        ...dropNotice(catalog, asset, current, until),
        to: [...(ownersAndFollowers(catalog, [asset]).get(id) ?? []), ...pastUsers(catalog, history)],
      });
    }
    addToLog(catalog, asset.id, { action: "announce", actor, batch });
  }

  notify(catalog, {
    key: `cleanup-drops:${batch}`,
    title: (items) => `${countOf(items.length, "table")} that you own, follow or have used will be removed`,
    text: "If you still need one, query it or tell a steward before its date: either stops the removal.",
    items: drops,
  });
  notify(catalog, {
    key: `cleanup-questions:${batch}`,
    title: (items) =>
      `Do you still need ${items.length === 1 ? "this table" : `these ${items.length} tables`}?`,
    text: "Nothing seems to use them. Please answer for each: nothing is removed until someone says so.",
    link: "/cleanup/questions",
    items: questions,
  });
}

function dropNotice(
  catalog: Catalog,
  asset: AssetProfile,
  { reason, replacementId }: Case,
  until: number,
): NoticeItem {
  const replacement = replacementId ? assetById(catalog, replacementId) : undefined;
  // One in another dataset may be hidden from some who must still be told. The page shows it to the rest.
  const named =
    replacement?.datasetId === asset.datasetId
      ? `Use ${replacement.name} instead.`
      : "Its page names a replacement.";
  return {
    title: asset.name,
    text: `On or after ${dayOf(until)}. ${reason} ${replacement ? named : ""}`,
    link: assetPath(asset.name, "cleanup"),
    assetIds: [asset.id],
  };
}
