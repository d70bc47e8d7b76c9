import { and, eq, exists, gt, lt, lte, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import type { Asset, AssetStatus } from "#catalog/model/asset.ts";
import { DAY, dayOf, HISTORY_DAYS } from "#catalog/util/time.ts";
import { params, preparedFor } from "#db/queries.ts";
import { assetEvents, sizeHistory } from "#db/schema/inventory.ts";
import { write } from "#db/write.ts";
import type { Catalog } from "./catalog.ts";
import { latestNow, retentionTime } from "./clock.ts";
import type { ColumnChange } from "./schema-diff.ts";

export type AssetEvent =
  | { type: "schema"; changes: ColumnChange[] }
  | { type: "status"; from: AssetStatus; to: AssetStatus }
  | { type: "deprecated"; label: string }
  | { type: "renamed"; from: string };

const statements = preparedFor((db) => ({
  addEvent: db.insert(assetEvents).values(params("assetId", "at", "event")),
  setSize: db
    .insert(sizeHistory)
    .values(params("assetId", "day", "rowCount", "sizeBytes"))
    .onConflictDoUpdate({
      target: [sizeHistory.assetId, sizeHistory.day],
      set: { rowCount: sql`excluded.row_count`, sizeBytes: sql`excluded.size_bytes` },
    }),
}));

export function recordEvent(catalog: Catalog, assetId: number, event: AssetEvent): void {
  statements(catalog.db).addEvent.run({ assetId, at: latestNow(catalog), event });
}

export function recordSize(catalog: Catalog, assetId: number, size: Pick<Asset, "rowCount" | "sizeBytes">) {
  statements(catalog.db).setSize.run({ ...size, assetId, day: dayOf(latestNow(catalog)) });
}

/** An old size stays while it is the one that held when the kept history begins. */
export async function pruneHistory(catalog: Catalog): Promise<void> {
  const { db } = catalog;
  const cutOff = retentionTime(catalog) - HISTORY_DAYS * DAY;
  const later = alias(sizeHistory, "later");
  const replacement = db
    .select()
    .from(later)
    .where(
      and(
        eq(later.assetId, sizeHistory.assetId),
        gt(later.day, sizeHistory.day),
        lte(later.day, dayOf(cutOff)),
      ),
    );
  await write(db, () => {
    db.delete(sizeHistory)
      .where(and(lt(sizeHistory.day, dayOf(cutOff)), exists(replacement)))
      .run();
    db.delete(assetEvents).where(lt(assetEvents.at, cutOff)).run();
  });
}
