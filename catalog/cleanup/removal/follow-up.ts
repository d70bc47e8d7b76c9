// What crawls and later decisions mean for the removals under way. Call these inside a transaction.
import type { Catalog } from "../../catalog.ts";
import { assetById } from "../../inventory/assets.ts";
import { readProfile } from "../../inventory/profiles.ts";
import { assetPath } from "../../model/asset-path.ts";
import { countOf } from "../../model/format.ts";
import { dayOf } from "../../model/time.ts";
import { type NoticeItem, notify } from "../../notifications/notify.ts";
import {
  addToLog,
  type Case,
  CRAWL_ACTOR,
  casesIn,
  moveCase,
  nextBatch,
  openCase,
  saveCase,
} from "../cases.ts";
import { locationOf } from "../evidence.ts";
import { observer } from "../observation.ts";
import { deprecate, liftDeprecation } from "../review/announce.ts";
import { readExemptions, standingOf, storedVerdict } from "../standing.ts";
import { PROTECTIONS } from "../verdicts/verdict.ts";
import { markBackupsDropped } from "./backups.ts";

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

/** A gap in the log only makes a removal wait. A read, or anything else that needs the asset, reopens it. */
export function reopenWhatIsNeeded(catalog: Catalog): void {
  const exemptions = readExemptions(catalog);
  const observe = observer(catalog);
  const batch = nextBatch(catalog);
  const items = [...casesIn(catalog, "drop"), ...casesIn(catalog, "ask")].flatMap((current) => {
    const asset = assetById(catalog, current.assetId);
    const { candidate, verdict, protection, reason } = standingOf(catalog, current.assetId, exemptions);
    if (!asset || candidate || (verdict === "unknown" && !protection)) return [];
    const isCertain = protection || storedVerdict(catalog, asset.id)?.ground === "read";
    if (!isCertain && observe(asset.project, locationOf(catalog, asset)).uncovered.length > 0) return [];

    const note = protection ? PROTECTIONS[protection] : reason;
    liftDeprecation(catalog, current, CRAWL_ACTOR);
    moveCase(catalog, openCase(asset.id), { action: "reopen", actor: CRAWL_ACTOR, note, batch });
    return current.state === "drop" && current.announcedAt
      ? itemForDecider(catalog, current, "will not be removed", note)
      : [];
  });
  notify(catalog, {
    key: `cleanup-reopened:${batch}`,
    title: (lines) => `${countOf(lines.length, "removal")} stopped`,
    items,
  });
}

export function markRemoved(catalog: Catalog, current: Case, actor: string): void {
  const removedAt = catalog.now();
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

/** Confirms what has gone, whoever dropped it, and flags what has come back. */
export function checkRemovals(catalog: Catalog): void {
  const isGone = ({ assetId }: Case) => assetById(catalog, assetId)?.status === "missing";
  for (const current of casesIn(catalog, "drop").filter(isGone)) markRemoved(catalog, current, CRAWL_ACTOR);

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

/** A nightly job can create it again before any crawl has seen it gone. */
function hasReturned(catalog: Catalog, { assetId, confirmedAt, removedAt }: Case): boolean {
  const asset = assetById(catalog, assetId);
  return asset?.status === "present" && (confirmedAt !== null || (asset.modifiedAt ?? 0) > (removedAt ?? 0));
}
