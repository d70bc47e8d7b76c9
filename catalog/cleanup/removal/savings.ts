import { and, eq, gt, inArray, sql } from "drizzle-orm";
import { shownText, type VisibleCatalog } from "#catalog/access";
import { type Paging, sliceOf } from "#catalog/util/paging.ts";
import { backups, cleanupCases, verdictTotals } from "#db/schema/cleanup.ts";
import { assets } from "#db/schema/inventory.ts";
import { pendingRemovals } from "./readiness.ts";
import { auditChecker } from "./unseen-readers.ts";

const ROWS_SHOWN = 500;

/**
 * Drops under way, and the savings of those done. A saving is confirmed once a crawl has found the asset gone.
 * A snapshot is billed for the dropped table's data, so until it expires only the compute is saved.
 */
export function readRemovals(catalog: VisibleCatalog, paging: Paging = { limit: ROWS_SHOWN }) {
  const now = catalog.now();
  const pending = pendingRemovals(catalog).map(({ asset, decision, blockers, unacknowledged }) => {
    const { decidedBy, decidedAt, estimatedSaving } = decision;
    const reason = shownText(catalog, decision.reason);
    return { asset, decidedBy, decidedAt, reason, estimatedSaving, blockers, unacknowledged };
  });

  const { state, decidedBy, removedAt, confirmedAt, estimatedSaving, storageCost } = cleanupCases;
  const done = catalog.db
    .select({
      asset: { name: assets.name, kind: assets.kind, dataset: assets.dataset, shortName: assets.shortName },
      state,
      decidedBy,
      removedAt,
      confirmedAt,
      estimatedSaving,
      storageCost,
      restorableUntil: sql<
        number | null
      >`(select min(expires_at) from ${backups} where asset_id = ${assets.id} and step = 'dropped')`,
    })
    .from(cleanupCases)
    .innerJoin(assets, eq(assets.id, cleanupCases.assetId))
    .where(inArray(state, ["removed", "returned"]))
    .orderBy(sql`${state} = 'removed'`, sql`${removedAt} desc`)
    .all()
    .map(({ storageCost, ...row }) => {
      const isConfirmed = row.confirmedAt !== null;
      return {
        ...row,
        confirmedSaving: isConfirmed && row.state === "removed" ? row.estimatedSaving : 0,
        snapshotCost: isConfirmed && (row.restorableUntil ?? 0) > now ? storageCost : 0,
      };
    });

  const total = <Row>(rows: Row[], field: (row: Row) => number) =>
    rows.reduce((sum, row) => sum + field(row), 0);
  const confirmed = total(done, (row) => row.confirmedSaving);
  const snapshots = total(done, (row) => row.snapshotCost);
  return {
    currency: catalog.settings.cleanup.prices.currency,
    savings: {
      estimated: total([...pending, ...done], (row) => row.estimatedSaving),
      confirmed,
      snapshots,
      net: confirmed - snapshots,
    },
    /** Projects in which nothing can be dropped, since their audit log was not checked. */
    unaudited: unauditedProjects(catalog),
    pending: sliceOf(pending, paging),
    done: sliceOf(done, paging),
  };
}

function unauditedProjects(catalog: VisibleCatalog): string[] {
  const blindSpotIn = auditChecker(catalog);
  return catalog.db
    .selectDistinct({ project: assets.project })
    .from(verdictTotals)
    .innerJoin(assets, eq(assets.id, verdictTotals.datasetId))
    .where(and(gt(verdictTotals.assetCount, 0), eq(assets.status, "present")))
    .orderBy(assets.project)
    .all()
    .flatMap(({ project }) => (blindSpotIn(project).length > 0 ? project : []));
}
