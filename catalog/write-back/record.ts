import { and, desc, eq, lt } from "drizzle-orm";
import type { VisibleCatalog } from "#catalog/access";
import { ownerNamed } from "#catalog/inventory";
import { requireRole } from "#catalog/model/caller.ts";
import { mapItems, type Paging, USUAL_LIMIT, uncounted } from "#catalog/util/paging.ts";
import { assets } from "#db/schema/inventory.ts";
import { descriptionWrites } from "#db/schema/write-back.ts";

/** What was written and what it replaced, newest first. */
export function listWrites(catalog: VisibleCatalog, { limit = USUAL_LIMIT, cursor }: Paging) {
  requireRole(catalog.caller, "steward", "read the record of write-back");
  const { name, kind, dataset, shortName } = assets;
  const rows = catalog.db
    .select({ entry: descriptionWrites, asset: { name, kind, dataset, shortName } })
    .from(descriptionWrites)
    .crossJoin(assets)
    .where(
      and(eq(assets.id, descriptionWrites.assetId), cursor ? lt(descriptionWrites.id, cursor) : undefined),
    )
    .orderBy(desc(descriptionWrites.id))
    .limit(limit + 1)
    .all();
  return mapItems(
    uncounted(rows, { limit }, ({ entry }) => entry.id),
    ({ entry: { assetId, ...entry }, asset }) => ({
      ...entry,
      asset,
      authorName: ownerNamed(catalog, entry.author).title,
    }),
  );
}
