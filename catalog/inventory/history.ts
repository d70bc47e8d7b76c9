import { desc, eq } from "drizzle-orm";
import { resolveAsset, type VisibleCatalog } from "#catalog/access";
import type { AssetEvent } from "#catalog/store";
import { type Paging, rangeOf, uncounted } from "#catalog/util/paging.ts";
import { assetEvents, sizeHistory } from "#db/schema/inventory.ts";

const EVENTS_SHOWN = 200;

export function readHistory(catalog: VisibleCatalog, name: string, paging: Paging = { limit: EVENTS_SHOWN }) {
  const { offset, limit } = rangeOf(paging);
  const { db } = catalog;
  const { id, firstSeenAt } = resolveAsset(catalog, name);
  const events = db
    .select()
    .from(assetEvents)
    .where(eq(assetEvents.assetId, id))
    .orderBy(desc(assetEvents.id))
    .limit(limit + 1)
    .offset(offset)
    .all()
    .map(({ id, at, event }) => ({ id, at, ...(event as AssetEvent) }));
  const sizes = db
    .select({ day: sizeHistory.day, rowCount: sizeHistory.rowCount, sizeBytes: sizeHistory.sizeBytes })
    .from(sizeHistory)
    .where(eq(sizeHistory.assetId, id))
    .orderBy(sizeHistory.day)
    .all();
  return { firstSeenAt, events: uncounted(events, paging), sizes };
}
