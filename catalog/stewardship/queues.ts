import { and, desc, eq, inArray, sql } from "drizzle-orm";
import type { VisibleCatalog } from "#catalog/access";
import { LISTED, NOBODY } from "#catalog/inventory";
import { counted, type Paging, rangeOf } from "#catalog/util/paging.ts";
import { inList, unindexed } from "#db/queries.ts";
import { assets } from "#db/schema/inventory.ts";
import { holdings } from "#db/schema/stewardship.ts";
import { type Coverage, type CoverageScope, readCoverage } from "./coverage.ts";
import { forEditing } from "./editable.ts";
import { EVERYONE } from "./holdings.ts";

export const QUEUES = ["undescribed", "unowned", "columns", "changed", "all"] as const;
export type Queue = (typeof QUEUES)[number];

// Must match the partial indexes' conditions exactly, or SQLite would not use the indexes.
const CONDITIONS = {
  undescribed: sql`undescribed > 0`,
  unowned: sql`unowned > 0`,
  columns: sql`undescribed_columns > 0`,
  changed: sql`source_changes > 0`,
  all: sql`${holdings.assets} > 0`,
};

export function queueLengths(coverage: Coverage): Record<Queue, number> {
  const { undescribed, unowned, withColumnGaps, withSourceChanges, assets } = coverage;
  return { undescribed, unowned, columns: withColumnGaps, changed: withSourceChanges, all: assets };
}

function mostUsed({ db }: VisibleCatalog, queue: Queue, scope: CoverageScope, limit: number, offset = 0) {
  const holder = scope.holder ?? (queue === "unowned" ? NOBODY : EVERYONE);
  const { datasetIds } = scope;
  const inDataset =
    datasetIds &&
    inArray(
      holdings.assetId,
      db.select({ id: assets.id }).from(assets).where(inList(assets.datasetId, datasetIds)),
    );
  return db
    .select()
    .from(holdings)
    .where(
      and(
        inDataset ? and(inDataset, eq(unindexed(holdings.holder), holder)) : eq(holdings.holder, holder),
        CONDITIONS[queue],
      ),
    )
    .orderBy(desc(holdings.reads), desc(holdings.assetId))
    .limit(limit)
    .offset(offset)
    .all();
}

function withProfiles(catalog: VisibleCatalog, rows: (typeof holdings.$inferSelect)[]) {
  const byId = new Map(rows.map((row) => [row.assetId, row]));
  return forEditing(catalog, [...byId.keys()]).map((asset) => ({
    ...asset,
    undescribedColumns: byId.get(asset.id)?.undescribedColumns ?? 0,
    sourceChanges: byId.get(asset.id)?.sourceChanges ?? 0,
  }));
}

export type QueueItem = ReturnType<typeof withProfiles>[number];

/** One page of the assets that lack something, the most read first. */
export function listQueue(catalog: VisibleCatalog, queue: Queue, scope: CoverageScope, paging: Paging) {
  const total = queueLengths(readCoverage(catalog, scope))[queue];
  const { offset, limit } = rangeOf(paging);
  const rows = offset < total ? mostUsed(catalog, queue, scope, limit, offset) : [];
  return {
    queue,
    ...counted(total, paging),
    items: withProfiles(catalog, rows),
  };
}

/** The head of a queue over several owners, such as a person and their teams. */
export function headOfQueue(catalog: VisibleCatalog, queue: Queue, holders: string[], limit: number) {
  const rows = holders.flatMap((holder) => mostUsed(catalog, queue, { holder }, limit));
  const distinct = new Map(rows.sort((a, b) => b.reads - a.reads).map((row) => [row.assetId, row]));
  return withProfiles(catalog, [...distinct.values()].slice(0, limit));
}

export function datasetsHeldBy({ db }: VisibleCatalog, holders: string[]) {
  const isHeld = and(eq(holdings.assetId, assets.id), inList(unindexed(holdings.holder), holders));
  return db
    .select({ name: assets.name, kind: assets.kind, dataset: assets.dataset, shortName: assets.shortName })
    .from(assets)
    .where(
      and(
        sql`${assets.kind} = 'dataset'`,
        inArray(assets.status, LISTED),
        sql`exists ${db.select().from(holdings).where(isHeld)}`,
      ),
    )
    .orderBy(assets.name)
    .all();
}
