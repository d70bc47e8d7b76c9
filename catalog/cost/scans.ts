import { type ColumnsRead, READ_ROUTES } from "#catalog/model/job-pattern.ts";
import type { Rates } from "#catalog/model/settings/cleanup.ts";
import type { Catalog } from "#catalog/store";
import {
  COLUMNS_BY_PATTERN,
  computeCost,
  daysAgo,
  OF_ASSETS,
  RECENT_DAYS,
  type Work,
  withReads,
} from "#catalog/usage";

/** One shape of query that scanned a table in the last 30 days. */
export interface TableScan {
  queryId: number;
  runs: number;
  /** The table's part of what the query was billed, taken in proportion to the sizes of the tables it read. */
  bytes: number;
  /** Its part of the cost, likewise. */
  cost: number;
  /** Lower-case paths. */
  filtered: Set<string>;
  /** It names the table itself, so no view's filter can be at work. */
  isDirect: boolean;
}

interface Row extends Pick<TableScan, "queryId" | "runs">, Work {
  /** Null where no size is known. */
  share: number | null;
  route: number;
  columns: string;
}

export function scansOf(catalog: Catalog, assetId: number, rates: Rates): TableScan[] {
  const rows = catalog.db
    .$prepare<object, Row>(`${withReads(OF_ASSETS)},
      patterns as (
        select pattern_id, query_id, min(route) as route from reads
        where query_id is not null and outcome = 'done' and not unexplained group by pattern_id
      )
      select query_id as queryId, route, columns, sum(runs) as runs,
        total(bytes_billed) as bytesBilled, total(reserved_bytes) as reservedBytes,
        total(reserved_slot_ms) as reservedSlotMs,
        (select size_bytes from assets where id = :id) / (
          select total(size_bytes) from assets where id in (
            select node from usage_reads cross join lineage_nodes using (name_id) where pattern_id = patterns.pattern_id)
        ) as share
      from patterns join (${COLUMNS_BY_PATTERN}) using (pattern_id) cross join usage_activity using (pattern_id)
      where last_at >= :since group by pattern_id`)
    .all({ id: assetId, ids: `[${assetId}]`, since: daysAgo(catalog, RECENT_DAYS) });

  return rows.map(({ queryId, runs, route, columns, share, ...work }) => ({
    queryId,
    runs,
    bytes: work.bytesBilled * (share ?? 0),
    cost: computeCost(work, rates) * (share ?? 0),
    filtered: new Set(
      (JSON.parse(columns) as ColumnsRead[]).flatMap(({ filtered }) =>
        filtered.map((path) => path.toLowerCase()),
      ),
    ),
    isDirect: READ_ROUTES[route] === "direct",
  }));
}
