// The actions open to a person on a case, and their effects. Both pages and API calls use these.

import { and, eq, isNotNull } from "drizzle-orm";
import type { VisibleCatalog } from "#catalog/access";
import { isOwner } from "#catalog/inventory";
import type { Asset, AssetProfile } from "#catalog/model/asset.ts";
import { assetIdsOf } from "#catalog/model/asset.ts";
import { type Caller, hasRole } from "#catalog/model/caller.ts";
import { isDecision } from "#catalog/model/decisions.ts";
import { assetById } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { cleanupLog, reviewSessions } from "#db/schema/cleanup.ts";
import { type Case, caseOf, isAnnouncedDrop, isUnderWay, stepsOf } from "../cases.ts";
import { withRequiredParents } from "../current-verdict.ts";
import { readEvidence } from "../evidence.ts";

/** An asset's evidence and record, with what the caller can do about it. */
export function readCase(catalog: VisibleCatalog, name: string) {
  const evidence = readEvidence(catalog, name);
  const { asset } = evidence;
  const current = caseOf(catalog, asset.id);
  const batch = stepsOf(catalog, [asset.id]).get(asset.id)?.at(-1)?.batch;
  return {
    ...evidence,
    keepCallsOff: cancelledByKeeping(catalog, [asset.id]),
    undoable: batch && canUndo(catalog, batch) ? batch : null,
    canCallOff: isAnnouncedDrop(current) && mayAnswer(catalog.caller, asset, current),
  };
}

const ASSETS_NAMED = 50;

/** The other drops and questions that keeping these assets would cancel. The counts include restricted assets. */
export function cancelledByKeeping(catalog: VisibleCatalog, ids: number[]) {
  const needed = withRequiredParents(catalog, ids);
  for (const id of ids) needed.delete(id);
  const ended = [...needed.keys()].map((id) => caseOf(catalog, id)).filter(isUnderWay);
  return {
    count: ended.length,
    drops: ended.filter(({ state }) => state === "drop").length,
    assets: visibleAssets(catalog, ended.slice(0, ASSETS_NAMED)).map(
      ({ name, kind, dataset, shortName }) => ({
        name,
        kind,
        dataset,
        shortName,
      }),
    ),
  };
}

function visibleAssets(catalog: VisibleCatalog, rows: { assetId: number }[]): Asset[] {
  return rows.flatMap(({ assetId }) => assetById(catalog, assetId) ?? []);
}

export const isAskedOf = (caller: Caller, { owners }: AssetProfile, { asked }: Case): boolean =>
  isOwner(caller, { owners: [...owners, ...asked.map((it) => ({ ...it, title: it.name }))] });

export const mayAnswer = (caller: Caller, asset: AssetProfile, current: Case): boolean =>
  hasRole(caller, "steward") || (hasRole(caller, "viewer") && isAskedOf(caller, asset, current));

/** The log's entries that undoing this decision would take back, or the reason why it cannot be undone. */
export function planUndo(catalog: VisibleCatalog, batch: number) {
  const { db } = catalog;
  const entries = db
    .select()
    .from(cleanupLog)
    .where(and(eq(cleanupLog.batch, batch), isNotNull(cleanupLog.before)))
    .all();
  const decided = entries.filter(({ action }) => isDecision(action) || action === "amend");
  const names = visibleAssets(catalog, decided).map(({ name }) => name);
  if (decided.length === 0 || names.length < decided.length)
    return new HeliosError("not-found", "There is no such decision.");
  const isItsReview = eq(reviewSessions.id, decided[0]?.sessionId ?? 0);
  if (db.select().from(reviewSessions).where(isItsReview).get()?.closedAt)
    return new HeliosError("conflict", "Its review is finished. Make a new decision instead.");

  const steps = stepsOf(catalog, assetIdsOf(entries));
  const isNewest = ({ id, assetId }: { id: number; assetId: number }) =>
    steps.get(assetId)?.at(-1)?.id === id;
  const moved = decided.findIndex((entry) => !isNewest(entry));
  if (moved >= 0)
    return new HeliosError("stale", `The decision on ${names[moved]} has changed since. Nothing was undone.`);
  return { names, entries: entries.filter(isNewest) };
}

export const canUndo = (catalog: VisibleCatalog, batch: number): boolean =>
  hasRole(catalog.caller, "steward") && !(planUndo(catalog, batch) instanceof HeliosError);
