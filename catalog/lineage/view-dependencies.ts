// The parents of views, for usage and cleanup.
import { and, eq, isNotNull, isNull, ne, or, sql } from "drizzle-orm";
import type { Edge } from "#catalog/model/graph.ts";
import type { DatasetRef, TableRef } from "#catalog/model/names.ts";
import { type Catalog, IS_CURRENT, JOINS, jobsSince, type TraceGap } from "#catalog/store";
import { groupBy } from "#catalog/util/group-by.ts";
import { assets } from "#db/schema/inventory.ts";
import { traces } from "#db/schema/lineage.ts";

/** Every edge from an asset to a view or materialized view that reads it and is not missing. */
export function viewDependencies(catalog: Catalog): Edge[] {
  return catalog.db
    .$prepare<{ jobsSince: number }, Edge>(`
      select distinct parent.node as "from", child.node as "to" from ${JOINS.up}
      where d.origin = 'view' and parent.node > 0 and parent.node <> child.node and ${IS_CURRENT}`)
    .all({ jobsSince: jobsSince(catalog) });
}

type ViewParent = TableRef & { viewId: number };

function parentsOfViews(catalog: Catalog, condition: string): ViewParent[] {
  return catalog.db
    .$prepare<{ jobsSince: number }, ViewParent>(`
      select distinct child.node as viewId, far.namespace, far.project, far.dataset, far.table_name as "table"
      from ${JOINS.up} cross join lineage_names far on far.id = parent.name_id
      where d.origin = 'view' and ${IS_CURRENT} and ${condition}`)
    .all({ jobsSince: jobsSince(catalog) });
}

/** The tables that views name and no crawl has ever seen. A tool may declare them. */
export const unseenUnderViews = (catalog: Catalog): ViewParent[] =>
  parentsOfViews(
    catalog,
    "not exists (select 1 from records where asset_id = parent.node and not is_declaration)",
  );

/** The datasets that views read from and the last crawl did not see, by the view's id. */
export function uncrawledUnderViews(catalog: Catalog): Map<number, DatasetRef[]> {
  const parents = parentsOfViews(
    catalog,
    `(far.project, far.dataset) not in (
      select project, dataset from assets where kind = 'dataset' and status in ('present', 'missing'))`,
  );
  return groupBy(
    parents.map(({ viewId, namespace, project, dataset }) => [viewId, { namespace, project, dataset }]),
  );
}

/** Views that may read more than `viewDependencies` says, by id. One that awaits tracing is `untraced`. */
export function viewsWithIncompleteParents({ db }: Catalog): Map<number, TraceGap | "untraced"> {
  const rows = db
    .select({ id: assets.id, gap: traces.gap })
    .from(assets)
    .leftJoin(traces, eq(traces.assetId, assets.id))
    .where(
      and(
        sql`${assets.kind} in ('view', 'materialized-view')`,
        ne(assets.status, "missing"),
        or(isNull(traces.assetId), eq(traces.pending, true), isNotNull(traces.gap)),
      ),
    )
    .all();
  return new Map(rows.map(({ id, gap }) => [id, gap ?? "untraced"]));
}
