import { desc, lt } from "drizzle-orm";
import { requireRole } from "#catalog/model/caller.ts";
import { wholeOf } from "#catalog/store";
import { type Paging, USUAL_LIMIT, uncounted } from "#catalog/util/paging.ts";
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

export function listAccessChanges(catalog: VisibleCatalog, { limit = USUAL_LIMIT, cursor }: Paging) {
  const { db } = catalog;
  requireRole(catalog.caller, "admin", "read the log of access changes");
  const rows = db
    .select()
    .from(accessChanges)
    .where(cursor ? lt(accessChanges.id, cursor) : undefined)
    .orderBy(desc(accessChanges.id))
    .limit(limit + 1)
    .all();
  return uncounted(rows, { limit }, ({ id }) => id);
}
