import type { ColumnsRead } from "#catalog/model/job-pattern.ts";
import { READ_ROUTES } from "#catalog/model/job-pattern.ts";
import type { Catalog } from "#catalog/store";
import { daysAgo, RECENT_DAYS } from "./totals.ts";

/** Enough to tell a busy table from a quiet one, however many queries read it. */
const READS_SAMPLED = 1_000;

/**
 * How many people and dashboards lately named an asset in a query, and how many used each column. Pipelines are no
 * audience, nor are the readers of a view over it.
 */
export function audienceOf(catalog: Catalog, id: number) {
  const reads = catalog.db
    .$prepare<[number, number], [reader: string, columns: string]>(`
      select distinct iif(readers.kind = 'person', account, tool || ' ' || origin), columns
      from lineage_nodes cross join usage_reads using (name_id)
      cross join usage_activity using (pattern_id)
      cross join usage_readers as readers on readers.id = reader_id
      where node = ? and last_at >= ? and route < ${READ_ROUTES.indexOf("view")}
        and readers.kind in ('person', 'dashboard')
      limit ${READS_SAMPLED}`)
    .raw()
    .all(id, daysAgo(catalog, RECENT_DAYS));
  const readersOf = new Map<string, Set<string>>();
  for (const [reader, columns] of reads) {
    for (const path of (JSON.parse(columns) as ColumnsRead).used)
      readersOf.set(path, (readersOf.get(path) ?? new Set<string>()).add(reader));
  }
  return {
    count: new Set(reads.map(([reader]) => reader)).size,
    byColumn: [...readersOf].map(([path, readers]) => [path, readers.size] as const),
  };
}
