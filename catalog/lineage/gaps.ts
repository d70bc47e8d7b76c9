import { and, count, eq, isNotNull, ne, sql } from "drizzle-orm";
import type { VisibleCatalog } from "#catalog/access";
import { requireRole } from "#catalog/model/caller.ts";
import type { Catalog, TraceGap } from "#catalog/store";
import { counted, type Paging, rangeOf } from "#catalog/util/paging.ts";
import { inList } from "#db/queries.ts";
import { assets } from "#db/schema/inventory.ts";
import { traces } from "#db/schema/lineage.ts";

const VIEWS_SHOWN = 100;

const isLive = and(isNotNull(traces.gap), eq(assets.id, traces.assetId), ne(assets.status, "missing"));
const reason = sql<TraceGap>`${traces.gap}`;

/** How many views that are not missing have each kind of gap. */
export function countGaps({ db }: Catalog): Partial<Record<TraceGap, number>> {
  const rows = db
    .select({ reason, views: count() })
    .from(traces)
    .crossJoin(assets)
    .where(isLive)
    .groupBy(traces.gap)
    .all();
  return Object.fromEntries(rows.map(({ reason, views }) => [reason, views]));
}

/** The views whose parents may be incomplete, those that did not parse first. */
export function listGaps(catalog: VisibleCatalog, paging: Paging = { limit: VIEWS_SHOWN }) {
  const { offset, limit } = rangeOf(paging);
  requireRole(catalog.caller, "admin", "list the views that could not be traced");
  const { name, kind, dataset, shortName } = assets;
  const items = catalog.db
    .select({ name, kind, dataset, shortName, reason, detail: traces.detail })
    .from(traces)
    .crossJoin(assets)
    .where(isLive)
    .orderBy(sql`${traces.gap} <> 'unparsed'`, name)
    .limit(limit)
    .offset(offset)
    .all();
  const counts = countGaps(catalog);
  const total = Object.values(counts).reduce((sum, views) => sum + views, 0);
  return { counts, ...counted(total, paging), items };
}

export type Gaps = ReturnType<typeof listGaps>;

/** Without the details, which may name a routine in a hidden dataset. */
export function gapsOf({ db }: Catalog, ids: Iterable<number>): Map<number, TraceGap | null> {
  const rows = db.select().from(traces).where(inList(traces.assetId, ids)).all();
  return new Map(rows.map(({ assetId, gap }) => [assetId, gap]));
}
