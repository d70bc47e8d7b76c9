import { and, eq, inArray, sql } from "drizzle-orm";
import { uncrawledUnderViews } from "#catalog/lineage";
import type { Asset } from "#catalog/model/asset.ts";
import { type DatasetRef, fullName, type TableRef } from "#catalog/model/names.ts";
import { type Catalog, crawledFacts, layerOf } from "#catalog/store";
import { groupBy } from "#catalog/util/group-by.ts";
import { DAY } from "#catalog/util/time.ts";
import { upsert } from "#db/queries.ts";
import { backups, earlierBackups } from "#db/schema/cleanup.ts";
import { assets } from "#db/schema/inventory.ts";
import { locationOf } from "../evidence.ts";
import { observer } from "../observation.ts";
import { canBeRebuilt } from "../rebuild.ts";
import { type PhysicalTable, tableRefOf } from "./tables.ts";

/**
 * Finds the datasets that may authorize a view: those whose access list names it, and those under it whose
 * list the last crawl did not see. An authorization ends with the view, and is no part of the view's own definition.
 */
export function authorizersFinder(catalog: Catalog): (asset: Asset) => DatasetRef[] {
  const { id, namespace, project, dataset } = assets;
  const datasets = catalog.db
    .select({ id, namespace, project, dataset })
    .from(assets)
    .where(sql`kind = 'dataset' and status <> 'missing'`)
    .all();
  const named = groupBy(
    datasets.flatMap(({ id, ...ref }) =>
      (crawledFacts(catalog, id).grants ?? [])
        .filter(({ type }) => type === "view")
        .map(({ principal }) => [principal, ref] as const),
    ),
  );
  const uncrawled = uncrawledUnderViews(catalog);
  return (asset) => {
    const all = [...(named.get(asset.name) ?? []), ...(uncrawled.get(asset.id) ?? [])];
    return [...new Map(all.map((ref) => [fullName(ref), ref])).values()];
  };
}

export type Backup = typeof backups.$inferSelect;

export function backupsOf({ db }: Catalog, assetId: number): Backup[] {
  return db.select().from(backups).where(eq(backups.assetId, assetId)).orderBy(backups.tableName).all();
}

/** Those whose snapshots have not expired, and are not the present backup. */
export function earlierBackupsOf(catalog: Catalog, assetId: number): Backup[] {
  const present = new Set(backupsOf(catalog, assetId).map(({ snapshotTable }) => snapshotTable));
  return catalog.db
    .select()
    .from(earlierBackups)
    .where(eq(earlierBackups.assetId, assetId))
    .all()
    .map(({ backup }) => backup)
    .filter(
      ({ snapshotTable, expiresAt }) => !present.has(snapshotTable) && (expiresAt ?? 0) > catalog.now(),
    );
}

/** Keeps the record of a snapshot that is no longer the latest. */
export function archiveBackup({ db }: Catalog, backup: Backup): void {
  const { assetId, snapshotTable } = backup;
  if (!snapshotTable) return;
  upsert(db, earlierBackups, ["assetId", "snapshotTable"], { assetId, snapshotTable, backup });
}

/** Call inside a transaction. The record of another snapshot of the table is kept, as it may hold other rows. */
export function saveBackup(catalog: Catalog, backup: Backup): void {
  const { db } = catalog;
  const before = db
    .select()
    .from(backups)
    .where(and(eq(backups.assetId, backup.assetId), eq(backups.tableName, backup.tableName)))
    .get();
  if (before && before.snapshotTable !== backup.snapshotTable) archiveBackup(catalog, before);
  upsert(db, backups, ["assetId", "tableName"], backup);
}

export function backupRow(
  assetId: number,
  { ref, source }: PhysicalTable,
  snapshot: TableRef | undefined,
  expiresAt: number,
) {
  return {
    assetId,
    source,
    tableName: ref.table,
    snapshotDataset: snapshot?.dataset ?? null,
    snapshotTable: snapshot?.table ?? null,
    expiresAt: snapshot ? expiresAt : null,
  };
}

/**
 * For an asset that a crawl found gone: marks as dropped each table whose backup was ready, or was left to a script.
 */
export function markBackupsDropped({ db }: Catalog, assetId: number): void {
  db.update(backups)
    .set({ step: "dropped" })
    .where(and(eq(backups.assetId, assetId), inArray(backups.step, ["scripted", "backed-up"])))
    .run();
}

export function snapshotOf(asset: Asset, { snapshotDataset, snapshotTable }: Backup): TableRef | undefined {
  return snapshotDataset && snapshotTable
    ? { ...tableRefOf(asset, snapshotTable), dataset: snapshotDataset }
    : undefined;
}

/**
 * If the log is too short to show a yearly reader, a table that cannot be rebuilt is kept until after such a reader's
 * next visit.
 */
export function backupExpiry(catalog: Catalog, asset: Asset): number {
  const { backupDays, longBackupDays, scratchLayers } = catalog.settings.cleanup;
  const isSafeToForget =
    scratchLayers.includes(layerOf(catalog, asset, { byNameOnly: true }) ?? "") ||
    canBeRebuilt(catalog, asset) ||
    observer(catalog)(asset.project, locationOf(catalog, asset)).showsYearlyReaders;
  return catalog.now() + (isSafeToForget ? backupDays : Math.max(backupDays, longBackupDays)) * DAY;
}

/** For an asset that is back. Its snapshots stay until they expire, and so do their records. */
export function archiveBackupsOf(catalog: Catalog, assetId: number): void {
  for (const backup of backupsOf(catalog, assetId)) archiveBackup(catalog, backup);
  catalog.db.delete(backups).where(eq(backups.assetId, assetId)).run();
}
