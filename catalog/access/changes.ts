import { desc, lt } from "drizzle-orm";
import { type Caller, requireRole } from "#catalog/model/caller.ts";
import type { Catalog } from "#catalog/store";
import { accessChanges } from "#db/schema/access.ts";
import { write } from "#db/write.ts";

/** Makes a change to who may do what, and logs it in the same transaction. */
export function changeAccess(catalog: Catalog, caller: Caller, summary: string, change: () => void) {
  return write(catalog.db, () => {
    change();
    catalog.db.insert(accessChanges).values({ at: catalog.now(), author: caller.id, summary }).run();
  });
}

export function listAccessChanges(
  { db }: Catalog,
  caller: Caller,
  { before, limit }: { before?: number; limit: number },
) {
  requireRole(caller, "admin", "read the log of access changes");
  return db
    .select()
    .from(accessChanges)
    .where(before ? lt(accessChanges.id, before) : undefined)
    .orderBy(desc(accessChanges.id))
    .limit(limit)
    .all();
}
