import { gt, max } from "drizzle-orm";
import { assetIdsOf } from "#catalog/model/asset.ts";
import { param, preparedFor } from "#db/queries.ts";
import { assetChanges } from "#db/schema/inventory.ts";
import { stepTimer, writeInSteps } from "#db/write.ts";
import type { Catalog } from "./catalog.ts";
import { progressOf } from "./progress.ts";

const statements = preparedFor((db) => ({
  moveToEnd: db.$prepare<[number]>("insert or replace into asset_changes (asset_id) values (?)"),
  after: db
    .select()
    .from(assetChanges)
    .where(gt(assetChanges.position, param("position")))
    .orderBy(assetChanges.position)
    .limit(param("limit")),
  latest: db.select({ position: max(assetChanges.position) }).from(assetChanges),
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

interface Reading {
  /** How many assets `take` gets at once. */
  size: number;
  /** How long to go on. Without it, `take` is called once. */
  forMs?: number;
  take(catalog: Catalog, assetIds: number[]): void;
}

/** Hands over the assets that changed after `position`, and returns the position reached. */
export function takeChanges(catalog: Catalog, position: number, { size, forMs = 0, take }: Reading): number {
  const hasTime = stepTimer(catalog.db, forMs);
  let reached = position;
  do {
    const changes = changesAfter(catalog, reached, size);
    const last = changes.at(-1);
    if (!last) break;
    take(catalog, assetIdsOf(changes));
    reached = last.position;
  } while (hasTime());
  return reached;
}

/** Declares a reader of the feed. Its work and its cursor are stored together, so it resumes after a crash. */
export function feedConsumer(name: string, reading: Reading & { onCaughtUp?(catalog: Catalog): void }) {
  const cursor = progressOf(name, 0);
  const isBehind = (catalog: Catalog) => cursor.read(catalog) < latestChange(catalog);
  function step(catalog: Catalog): boolean {
    cursor.save(catalog, takeChanges(catalog, cursor.read(catalog), reading));
    if (isBehind(catalog)) return true;
    reading.onCaughtUp?.(catalog);
    return false;
  }
  return {
    isBehind,
    /** Reads to the end of the feed, in short transactions. */
    async catchUp(catalog: Catalog, signal?: AbortSignal): Promise<void> {
      if (isBehind(catalog)) await writeInSteps(catalog.db, () => step(catalog), signal);
    },
    /** Makes it visit the whole catalog again. Call inside a transaction. */
    rewind: (catalog: Catalog) => cursor.save(catalog, 0),
    /** Spares it the changes that it makes itself. Call inside a transaction. */
    withoutEcho(catalog: Catalog, change: () => void): void {
      const wasBehind = isBehind(catalog);
      change();
      if (!wasBehind) cursor.save(catalog, latestChange(catalog));
    },
  };
}
