import { desc, lt } from "drizzle-orm";
import { requireRole } from "#catalog/model/caller.ts";
import { wholeOf } from "#catalog/store";
import { accessChanges } from "#db/schema/access.ts";
import { write } from "#db/write.ts";
import type { VisibleCatalog } from "./visibility.ts";

/** Makes a change to who may do what, and logs it in the same transaction. */
export function changeAccess(visible: VisibleCatalog, summary: string, change: () => void) {
  const catalog = wholeOf(visible);
  return write(catalog.db, () => {
    change();
    catalog.db.insert(accessChanges).values({ at: catalog.now(), author: visible.caller.id, summary }).run();
  });
}

export function listAccessChanges(
  catalog: VisibleCatalog,
  { before, limit }: { before?: number; limit: number },
) {
  const { db } = catalog;
  requireRole(catalog.caller, "admin", "read the log of access changes");
  return db
    .select()
    .from(accessChanges)
    .where(before ? lt(accessChanges.id, before) : undefined)
    .orderBy(desc(accessChanges.id))
    .limit(limit)
    .all();
}
