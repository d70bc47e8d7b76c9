import { eq } from "drizzle-orm";
import { z } from "zod";
import { resolveAsset } from "#catalog/access";
import { type Caller, requireRole } from "#catalog/model/caller.ts";
import { type Catalog, commitEdits } from "#catalog/store";
import { legalHolds } from "#db/schema/cleanup.ts";
import { addToLog } from "./cases.ts";
import { reopenWhatIsNeeded } from "./removal/follow-up.ts";

export const holdInput = z.strictObject({ reason: z.string().trim().min(1).max(2_000) });

/** A hold on a dataset covers everything in it. It lasts until it is released. */
export function placeHold(
  catalog: Catalog,
  caller: Caller,
  name: string,
  { reason }: z.output<typeof holdInput>,
) {
  requireRole(caller, "steward", "place legal holds");
  return commitEdits(catalog, () => {
    const hold = {
      assetId: resolveAsset(catalog, caller, name).id,
      reason,
      placedBy: caller.id,
      placedAt: catalog.now(),
    };
    catalog.db
      .insert(legalHolds)
      .values(hold)
      .onConflictDoUpdate({ target: legalHolds.assetId, set: hold })
      .run();
    addToLog(catalog, hold.assetId, { action: "hold", actor: caller.id, note: reason });
    reopenWhatIsNeeded(catalog);
  });
}

export function releaseHold(catalog: Catalog, caller: Caller, name: string) {
  requireRole(caller, "steward", "release legal holds");
  return commitEdits(catalog, () => {
    const { id } = resolveAsset(catalog, caller, name);
    const { changes } = catalog.db.delete(legalHolds).where(eq(legalHolds.assetId, id)).run();
    if (changes > 0) addToLog(catalog, id, { action: "release", actor: caller.id });
  });
}
