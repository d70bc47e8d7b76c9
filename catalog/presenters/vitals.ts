import { statfsSync, statSync } from "node:fs";
import { count, sql } from "drizzle-orm";
import type { VisibleCatalog } from "#catalog/access";
import { readOverview } from "#catalog/inventory";
import { servingIndex } from "#catalog/search";
import { listSources, type SourceControls } from "#catalog/sources";
import { lastFinishedRun, latestChange } from "#catalog/store";
import { lastBackupAt } from "#db/backup/names.ts";
import { databaseIn } from "#db/connection.ts";
import { outbox } from "#db/schema/notifications.ts";

/** The figures for monitoring. Assets are counted as the caller sees them, and none is named. */
export function readMetrics(catalog: VisibleCatalog, controls: SourceControls) {
  const { db, dataFolder } = catalog;
  const { assetCount, datasetCount } = readOverview(catalog);
  const waiting = db.select({ count: count() }).from(outbox).where(sql`status = 'waiting'`).get();
  const sizeOf = (file: string) => statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  const { bavail, bsize } = statfsSync(dataFolder);
  return {
    assetCount,
    datasetCount,
    sources: listSources(catalog, controls).map((source) => ({
      ...source,
      lastFinished: lastFinishedRun(catalog, source.name),
    })),
    searchBacklog: latestChange(catalog) - (servingIndex(catalog)?.position ?? 0),
    waitingMessages: waiting?.count ?? 0,
    databaseBytes: sizeOf(databaseIn(dataFolder)) + sizeOf(`${databaseIn(dataFolder)}-wal`),
    freeBytes: bavail * bsize,
    lastBackupAt: lastBackupAt(dataFolder),
  };
}

export type CatalogMetrics = ReturnType<typeof readMetrics>;
