import { eq, gt, max } from "drizzle-orm";
import { param, preparedFor } from "#db/queries.ts";
import { assetChanges, changeCursors } from "#db/schema/inventory.ts";
import type { Catalog } from "./catalog.ts";

const statements = preparedFor((db) => ({
  moveToEnd: db.$prepare<[number]>("insert or replace into asset_changes (asset_id) values (?)"),
  after: db
    .select()
    .from(assetChanges)
    .where(gt(assetChanges.position, param("position")))
    .orderBy(assetChanges.position)
    .limit(param("limit"))
    .prepare(),
  latest: db
    .select({ position: max(assetChanges.position) })
    .from(assetChanges)
    .prepare(),
  cursor: db
    .select()
    .from(changeCursors)
    .where(eq(changeCursors.consumer, param("consumer")))
    .prepare(),
}));

/** Call inside the transaction that changes the asset. A dataset's change does not list its tables. */
export function markChanged({ db }: Catalog, assetId: number): void {
  statements(db).moveToEnd.run(assetId);
}

/** Every asset is in the feed exactly once, so reading from position 0 visits the whole catalog. */
export function changesAfter({ db }: Catalog, position: number, limit: number) {
  return statements(db).after.all({ position, limit });
}

export function latestChange({ db }: Catalog): number {
  return statements(db).latest.get()?.position ?? 0;
}

export function readCursor({ db }: Catalog, consumer: string): number {
  return statements(db).cursor.get({ consumer })?.position ?? 0;
}

/** Call inside the transaction that stores the consumer's work. */
export function saveCursor({ db }: Catalog, consumer: string, position: number): void {
  db.insert(changeCursors)
    .values({ consumer, position })
    .onConflictDoUpdate({ target: changeCursors.consumer, set: { position } })
    .run();
}
