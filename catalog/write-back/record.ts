import { and, desc, eq, lt } from "drizzle-orm";
import type { VisibleCatalog } from "#catalog/access";
import { ownerNamed } from "#catalog/inventory";
import { requireRole } from "#catalog/model/caller.ts";
import { assets } from "#db/schema/inventory.ts";
import { descriptionWrites } from "#db/schema/write-back.ts";

/** What was written and what it replaced, newest first. `cursor` is the `next` of the page before. */
export function listWrites(catalog: VisibleCatalog, { limit, cursor }: { limit: number; cursor?: number }) {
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
  const items = rows.slice(0, limit).map(({ entry: { assetId, ...entry }, asset }) => ({
    ...entry,
    asset,
    authorName: ownerNamed(catalog, entry.author).title,
  }));
  return { items, next: rows.length > limit ? String(items.at(-1)?.id) : null };
}
