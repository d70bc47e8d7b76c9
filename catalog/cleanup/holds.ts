import { eq } from "drizzle-orm";
import { z } from "zod";
import { resolveAsset, type VisibleCatalog } from "#catalog/access";
import { requireRole } from "#catalog/model/caller.ts";
import { labelText } from "#catalog/model/fact-labels.ts";
import { assetsLabelled, commitEdits, wholeOf } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { upsert } from "#db/queries.ts";
import { legalHolds } from "#db/schema/cleanup.ts";
import { addToLog } from "./cases.ts";
import { reopenNeededCases } from "./removal/follow-up.ts";

export const holdInput = z.strictObject({ reason: z.string().trim().min(1).max(2_000) });

/** A hold on a dataset covers everything in it. It lasts until it is released. */
export function placeHold(visible: VisibleCatalog, name: string, { reason }: z.output<typeof holdInput>) {
  const catalog = wholeOf(visible);
  const { caller } = visible;
  requireRole(caller, "steward", "place legal holds");
  return commitEdits(catalog, () => {
    const hold = {
      assetId: resolveAsset(visible, name).id,
      reason,
      placedBy: caller.id,
      placedAt: catalog.now(),
    };
    upsert(catalog.db, legalHolds, ["assetId"], hold);
    addToLog(catalog, hold.assetId, { action: "hold", actor: caller.id, note: reason });
    reopenNeededCases(catalog);
  });
}

export function releaseHold(visible: VisibleCatalog, name: string) {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, "steward", "release legal holds");
  return commitEdits(catalog, () => {
    const { id } = resolveAsset(visible, name);
    const { changes } = catalog.db.delete(legalHolds).where(eq(legalHolds.assetId, id)).run();
    const label = assetsLabelled(catalog, "hold").get(id);
    if (changes > 0) addToLog(catalog, id, { action: "release", actor: visible.caller.id });
    else if (label)
      throw new HeliosError(
        "invalid",
        `The label ${labelText(label)} holds it. Remove that in the warehouse.`,
      );
  });
}
