// Restoring the catalog does not restore the warehouse. Tables dropped since the backup stay dropped, so their records
// are kept.
import { and, eq, getTableColumns, inArray, not } from "drizzle-orm";
import { union } from "drizzle-orm/sqlite-core";
import {
  addToLog,
  archiveBackup,
  archiveBackupsOf,
  type Case,
  caseOf,
  liftDeprecation,
  markRemoved,
  moveCase,
  saveBackup,
} from "#catalog/cleanup";
import type { Column, Facts } from "#catalog/model/facts.ts";
import type { DatasetRef } from "#catalog/model/names.ts";
import {
  assetById,
  type Catalog,
  contentOf,
  findRecord,
  identifyDataset,
  identifyTable,
  saveRecord,
  setRecordStatus,
  summariseAsset,
} from "#catalog/store";
import type { Database } from "#db/open.ts";
import { backups, cleanupCases, cleanupLog, earlierBackups } from "#db/schema/cleanup.ts";
import { assets, records, schemas } from "#db/schema/inventory.ts";

/** Each asset that has been removed or backed up, with all that it takes to show and restore it. */
export function readRemovalRecords(db: Database) {
  const concerned = union(
    db.select({ id: backups.assetId }).from(backups),
    db.select({ id: earlierBackups.assetId }).from(earlierBackups),
    db.select({ id: cleanupCases.assetId }).from(cleanupCases).where(eq(cleanupCases.state, "removed")),
  );
  const { namespace, project, dataset, datasetId } = assets;
  const found = db
    .select({ place: { namespace, project, dataset }, datasetId, decision: getTableColumns(cleanupCases) })
    .from(cleanupCases)
    .innerJoin(assets, eq(assets.id, cleanupCases.assetId))
    .where(inArray(cleanupCases.assetId, concerned))
    .orderBy(cleanupCases.revision)
    .all();

  return found.map(({ place, datasetId, decision }) => {
    const { assetId } = decision;
    return {
      place,
      decision,
      records: db
        .select({ ...getTableColumns(records), columns: schemas.columns })
        .from(records)
        .leftJoin(schemas, eq(schemas.hash, records.schemaHash))
        .where(and(inArray(records.assetId, [datasetId, assetId]), not(records.isDeclaration)))
        .orderBy(records.tableName)
        .all(),
      backups: db.select().from(backups).where(eq(backups.assetId, assetId)).all(),
      earlier: db.select().from(earlierBackups).where(eq(earlierBackups.assetId, assetId)).all(),
      log: db.select().from(cleanupLog).where(eq(cleanupLog.assetId, assetId)).orderBy(cleanupLog.id).all(),
    };
  });
}

type Removal = ReturnType<typeof readRemovalRecords>[number];

const lastMoveOf = ({ decidedAt, removedAt }: Case) => Math.max(decidedAt, removedAt ?? 0);

/** Returns how many removals the backup did not know of. They keep their order, which a restore reverses. */
export function keepRemovals(catalog: Catalog, removals: Removal[], madeAt: number): number {
  let kept = 0;
  for (const removal of removals) {
    const assetId = identify(catalog, removal.place, removal.records);
    if (assetId === undefined) continue;
    const current = caseOf(catalog, assetId);
    for (const { backup } of removal.earlier) archiveBackup(catalog, { ...backup, assetId });

    // The folder that is replaced may itself be an older backup.
    if (lastMoveOf(removal.decision) < lastMoveOf(current)) {
      for (const backup of removal.backups) archiveBackup(catalog, { ...backup, assetId });
      continue;
    }
    archiveBackupsOf(catalog, assetId);
    for (const backup of removal.backups) saveBackup(catalog, { ...backup, assetId });

    const { state, removedAt, decidedBy, reason, replacementId } = removal.decision;
    const later = {
      ...removal.decision,
      assetId,
      // The ids of later assets and edits will be given out again.
      replacementId: replacementId && assetById(catalog, replacementId) ? replacementId : null,
      deprecationEdit: current.deprecationEdit,
      confirmedAt: null,
    };
    if (state === "removed" && removedAt && removedAt !== current.removedAt) {
      if (current.state !== "drop" || current.decidedAt !== later.decidedAt)
        moveCase(catalog, { ...later, state: "drop" }, { action: "drop", actor: decidedBy, note: reason });
      for (const { action, actor, note, at } of removal.log) {
        if (action === "acknowledge" && at >= madeAt) addToLog(catalog, assetId, { action, actor, note });
      }
      const remover = removal.log.findLast(({ action }) => action === "remove")?.actor ?? decidedBy;
      markRemoved(catalog, later, remover, removedAt);
      kept++;
    } else if (state === "keep" && current.state === "removed") {
      liftDeprecation(catalog, current, decidedBy);
      moveCase(catalog, { ...later, deprecationEdit: null }, { action: "restore", actor: decidedBy });
    }
  }
  return kept;
}

/** Finds the asset by its tables' names. Those that the backup never saw are added, as no crawl will find them. */
function identify(catalog: Catalog, place: DatasetRef, laterRecords: Removal["records"]): number | undefined {
  const datasetId = identifyDataset(catalog, place);
  const touched = new Set<number>();
  let found: number | undefined;
  for (const { source, tableName, kind, status, facts, columns } of laterRecords) {
    const key = { source, datasetId, tableName };
    let assetId = findRecord(catalog, key)?.assetId;
    if (assetId === undefined) {
      assetId = tableName
        ? identifyTable(catalog, datasetId, { ...place, table: tableName }, kind)
        : datasetId;
      const content = contentOf(facts as Facts, (columns ?? []) as Column[]);
      setRecordStatus(catalog, saveRecord(catalog, key, assetId, content), status);
      touched.add(assetId);
    }
    if (tableName) found = assetId;
  }
  for (const id of touched) summariseAsset(catalog, id, 0);
  return found;
}
