// What the job log shows of each dashboard: which columns it reads, for whom, and when.

import type { ColumnEdge, Parent } from "#catalog/model/derivation.ts";
import {
  type ColumnsRead,
  KINDS_THAT_WRITE_NOTHING,
  READ_ROUTES,
  type Reader,
} from "#catalog/model/job-pattern.ts";
import type { TableRef } from "#catalog/model/names.ts";
import { dashboardToolOf } from "#catalog/model/tools/registry.ts";
import type { Catalog } from "#catalog/store";
import { dayOf } from "#catalog/util/time.ts";
import { listOf, preparedFor } from "#db/queries.ts";
import { columnsNamedBy } from "./column-usage.ts";
import { Tally } from "./tally.ts";
import { daysAgo, RECENT_DAYS } from "./totals.ts";

interface Seen {
  firstSeenAt: number;
  lastSeenAt: number;
}

export interface TableUse extends Seen {
  table: TableRef;
  used: Set<string>;
  filtered: Set<string>;
  named: Set<string>;
  complete: boolean;
}

export interface DashboardJobs {
  tool: string;
  /** Empty for all of a tool's jobs that name no dashboard. */
  origin: string;
  lastUsedAt: number;
  /** The last 30 days' queries, by account. */
  viewers: Tally<string>;
  /** The datasets that it touched, even through a view, as JSON pairs of project and dataset. */
  places: Set<string>;
  /** It may have read tables that the log leaves out. */
  isIncomplete: boolean;
  /** Those that its queries name, by the id of the name. */
  tables: Map<number, TableUse>;
}

interface Activity extends Reader, Seen {
  patternId: number;
  recentRuns: number;
  incomplete: number;
}

const statements = preparedFor((db) => ({
  any: db.$prepare<[number]>("select 1 from usage_readers where kind = 'dashboard' and last_seen_at >= ?"),
  activity: db.$prepare<{ day: string; since: number; recent: number; idle: string }, Activity>(`
    select account, tool, origin, pattern_id as patternId, firstSeenAt, lastSeenAt, recentRuns, incomplete
    from (
      select account, tool, origin, pattern_id, min(activity.last_at) as firstSeenAt,
        max(activity.last_at) as lastSeenAt, sum(iif(activity.last_at >= :recent, runs, 0)) as recentRuns
      from usage_days cross join usage_activity as activity on day_id = usage_days.id
      cross join usage_readers as readers on readers.id = reader_id
      where day >= :day and activity.last_at >= :since and readers.kind = 'dashboard'
      group by reader_id, pattern_id)
    cross join usage_patterns as patterns on patterns.id = pattern_id
    where patterns.kind not in (select value from json_each(:idle))`),
  // The log lists the table that DML changes among those that it reads.
  reads: db.$prepare<[patternId: number], TableRef & { nameId: number; route: number; columns: string }>(`
    select name_id as nameId, namespace, project, dataset, table_name as "table", route, columns
    from usage_patterns cross join usage_reads on pattern_id = usage_patterns.id
    cross join lineage_names on lineage_names.id = name_id
    where usage_patterns.id = ? and name_id is not target_id`),
}));

function addReads(catalog: Catalog, { places, tables }: DashboardJobs, activity: Activity): void {
  const { patternId, firstSeenAt, lastSeenAt } = activity;
  for (const { nameId, route, columns, ...table } of statements(catalog.db).reads.all(patternId)) {
    places.add(JSON.stringify([table.project, table.dataset]));
    if (READ_ROUTES[route] === "view") continue;
    const none = () => ({ used: new Set<string>(), filtered: new Set<string>(), named: new Set<string>() });
    const use = tables.get(nameId) ?? { table, ...none(), complete: true, firstSeenAt, lastSeenAt };
    tables.set(nameId, use);
    const { used, filtered, complete }: ColumnsRead = JSON.parse(columns);
    const unnamed = used.filter((path) => !use.named.has(path));
    for (const path of used) use.used.add(path);
    for (const path of filtered) use.filtered.add(path);
    for (const path of columnsNamedBy(catalog, patternId, unnamed)) use.named.add(path);
    use.complete &&= complete;
    use.firstSeenAt = Math.min(use.firstSeenAt, firstSeenAt);
    use.lastSeenAt = Math.max(use.lastSeenAt, lastSeenAt);
  }
}

/** The dashboards with a job since then, the latest used first. */
export function readDashboardJobs(catalog: Catalog, since: number): DashboardJobs[] {
  const run = statements(catalog.db);
  if (!run.any.get(since)) return [];
  const found = new Map<string, DashboardJobs>();
  const [recent, idle] = [daysAgo(catalog, RECENT_DAYS), listOf(KINDS_THAT_WRITE_NOTHING)];
  for (const activity of run.activity.iterate({ day: dayOf(since), since, recent, idle })) {
    const { account, origin, lastSeenAt, recentRuns } = activity;
    const tool = dashboardToolOf(activity);
    if (!tool) continue;
    const key = JSON.stringify([tool, origin]);
    const jobs: DashboardJobs = found.get(key) ?? {
      ...{ tool, origin, lastUsedAt: 0, isIncomplete: false },
      ...{ viewers: new Tally(), places: new Set(), tables: new Map() },
    };
    found.set(key, jobs);
    jobs.lastUsedAt = Math.max(jobs.lastUsedAt, lastSeenAt);
    jobs.isIncomplete ||= activity.incomplete === 1;
    if (recentRuns > 0) jobs.viewers.add(account, { count: recentRuns, at: lastSeenAt });
    addReads(catalog, jobs, activity);
  }
  return [...found.values()].sort((a, b) => b.lastUsedAt - a.lastUsedAt);
}

/** A dashboard has no schema, so in lineage each column that it reads arrives under its own name. */
export function parentOf({ table, used, filtered, named, complete }: TableUse): Parent {
  const edges = [...used].sort().map((path): ColumnEdge => [path, path, path ? "computed" : "copied"]);
  return { table, edges, conditions: [...filtered].sort(), required: [...named].sort(), complete };
}
