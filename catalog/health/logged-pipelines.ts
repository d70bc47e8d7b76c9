// The pipelines that report nothing, as the last 30 days of the job log show them: DAGs, Dataform repositories,
// scheduled queries, and those that a company's own label names.

import { hash } from "node:crypto";
import { hiddenByName, isRestrictedFromAny, type VisibleCatalog } from "#catalog/access";
import { isWithin, type NodeColumn } from "#catalog/lineage";
import type { RunOutcome } from "#catalog/model/health.ts";
import {
  type ColumnsRead,
  KINDS_THAT_WRITE_NOTHING,
  type PatternKind,
  READ_ROUTES,
} from "#catalog/model/job-pattern.ts";
import type { JobOutcome } from "#catalog/model/jobs.ts";
import { fullName } from "#catalog/model/names.ts";
import { familyNameOf } from "#catalog/model/shards.ts";
import { TOOLS } from "#catalog/model/tools/registry.ts";
import type { Tool } from "#catalog/model/tools/tool.ts";
import { type Catalog, nodesOfName, stateOf, wholeOf } from "#catalog/store";
import {
  columnsNamedBy,
  computeCost,
  daysAgo,
  RECENT_DAYS,
  ratesIn,
  usageVersion,
  type Work,
} from "#catalog/usage";
import { groupBy } from "#catalog/util/group-by.ts";
import { dayOf } from "#catalog/util/time.ts";
import { listOf, preparedFor } from "#db/queries.ts";

/** These tell of their own runs, and their jobs name a model and not a pipeline. */
const REPORTING = Object.values<Tool>(TOOLS).flatMap(({ title, reportsRuns }) => (reportsRuns ? title : []));

/** Of jobs with neither a pipeline's name nor a table to go by. */
const UNNAMED = "Other jobs";

/** Who ran a job, and the table that it set out to write. */
interface Author {
  tool: string;
  origin: string;
  project: string | null;
  dataset: string;
  table: string;
}

/** One day's jobs of one pattern. */
interface Activity extends Author, Work {
  patternId: number;
  targetId: number | null;
  kind: PatternKind;
  outcome: JobOutcome;
  location: string;
  jobs: number;
  at: number;
  isPriced: number;
  failure: string | null;
}

const AUTHOR = `tool, origin, target.project, target.dataset, target.table_name as "table"`;
const BY_A_PIPELINE = `readers.kind = 'pipeline' and tool <> '' and tool not in (select value from json_each(:reporting))`;
const NAMING_ROUTES = [READ_ROUTES.indexOf("direct"), READ_ROUTES.indexOf("wildcard")];

const statements = preparedFor((db) => ({
  // As for spend, audit logs are left out: they give no destinations, and their jobs may be another company's.
  activity: db.$prepare<{ reporting: string; from: string }, Activity>(`
    select ${AUTHOR}, pattern_id as patternId, target_id as targetId, patterns.kind, outcome, location, failure,
      runs as jobs, usage_activity.last_at as at, coalesce(bytes_billed, reserved_slot_ms) is not null as isPriced,
      coalesce(bytes_billed, 0) as bytesBilled, coalesce(reserved_bytes, 0) as reservedBytes,
      coalesce(reserved_slot_ms, 0) as reservedSlotMs
    from usage_days cross join usage_activity on day_id = usage_days.id
    cross join usage_readers as readers on readers.id = reader_id
    cross join usage_patterns as patterns on patterns.id = pattern_id
    left join lineage_names as target on target.id = target_id
    where day >= :from and log <> 'audit' and ${BY_A_PIPELINE}`),
  // The log lists the table that DML changes among those that it reads.
  namesRead: db
    .$prepare<[patternIds: string], number>(`
      select distinct name_id from usage_patterns cross join usage_reads on pattern_id = id
      where id in (select value from json_each(?)) and route in (${NAMING_ROUTES}) and name_id is not target_id`)
    .pluck(),
  columnsRead: db.$prepare<[node: number], { patternId: number; columns: string }>(`
    select pattern_id as patternId, columns from lineage_nodes cross join usage_reads using (name_id)
    where node = ? and route in (${NAMING_ROUTES})`),
  datasets: db.$prepare<[], { project: string; dataset: string }>(
    "select distinct project, dataset from lineage_names",
  ),
  authorsTouching: db.$prepare<{ reporting: string; datasets: string }, Author>(`
    with names as materialized (
      select id from lineage_names where project || ' ' || dataset in (select value from json_each(:datasets))),
    touching as (
      select pattern_id from usage_reads where name_id in names
      union select id from usage_patterns where incomplete or target_id in names)
    select distinct ${AUTHOR}
    from (select distinct pattern_id, reader_id from touching cross join usage_activity using (pattern_id))
    cross join usage_readers as readers on readers.id = reader_id
    cross join usage_patterns as patterns on patterns.id = pattern_id
    left join lineage_names as target on target.id = target_id
    where ${BY_A_PIPELINE}`),
}));

/** A run for another date writes another shard, and is still the same step. */
const targetOf = ({ project, dataset, table }: Author): string | undefined =>
  project === null ? undefined : fullName({ project, dataset, table: familyNameOf(table) ?? table });

/** The log does not name a scheduled query, so it goes by the table that it writes. */
const nameOf = (author: Author): string => author.origin || (targetOf(author) ?? UNNAMED);

const keyOf = (author: Author): string => `${author.tool}\n${nameOf(author)}`;

const isWrite = ({ targetId, kind }: Activity) =>
  targetId !== null && !KINDS_THAT_WRITE_NOTHING.includes(kind);

/**
 * The failures that no retry made good. Writing the same table is a retry. A failed job often names no table, and then
 * any later success may be one.
 */
function lastingFailures(oldestFirst: Activity[]): Activity[] {
  const failures = new Map<string | undefined, Activity>();
  for (const each of oldestFirst) {
    const target = isWrite(each) ? targetOf(each) : undefined;
    if (each.outcome === "failed") failures.set(target, each);
    else if (each.outcome !== "running") for (const key of [target, undefined]) failures.delete(key);
  }
  return [...failures.values()];
}

/** The log does not say which jobs belong to one run, so each day (UTC) stands for a run. Newest first. */
function runsOf(oldestFirst: Activity[]) {
  const days = groupBy(oldestFirst.map((each) => [dayOf(each.at), each]));
  return [...days].reverse().map(([day, all]) => {
    const last = all.at(-1) as Activity;
    const unfailed: RunOutcome = last.outcome === "running" ? "running" : "succeeded";
    const failed = lastingFailures(all).at(-1);
    const outcome: RunOutcome = failed ? "failed" : unfailed;
    return {
      runId: day,
      outcome,
      attempt: 1,
      startedAt: null,
      at: last.at,
      failure: failed?.failure ?? null,
    };
  });
}

function pipelineOf(catalog: Catalog, key: string, oldestFirst: Activity[]) {
  const { cleanup } = catalog.settings;
  const last = oldestFirst.at(-1) as Activity;
  const nodesOf = (nameIds: number[]) => [
    ...new Set([...new Set(nameIds)].flatMap((id) => nodesOfName(catalog, id))),
  ];
  const writtenBy = (some: Activity[]) =>
    nodesOf(some.filter(isWrite).flatMap(({ targetId }) => targetId ?? []));
  const total = (figure: (each: Activity) => number) =>
    oldestFirst.reduce((sum, each) => sum + figure(each), 0);
  const isPriced = oldestFirst.some((each) => each.isPriced);
  const patternIds = listOf([...new Set(oldestFirst.map(({ patternId }) => patternId))]);
  return {
    // Negative, so that it is no reported job's, and the same after every crawl.
    id: -Number.parseInt(hash("sha1", key).slice(0, 12), 16),
    namespace: last.tool,
    name: nameOf(last),
    inputs: nodesOf(statements(catalog.db).namesRead.all(patternIds)),
    outputs: writtenBy(oldestFirst),
    /** Its queries that write no table, such as exports and checks. Lineage knows nothing of them. */
    readOnlyPatterns: new Set(oldestFirst.flatMap((each) => (isWrite(each) ? [] : each.patternId))),
    failedOutputs: writtenBy(lastingFailures(oldestFirst)),
    runs: runsOf(oldestFirst),
    totals: {
      jobs: total(({ jobs }) => jobs),
      failedJobs: total(({ jobs, outcome }) => (outcome === "failed" ? jobs : 0)),
      bytesBilled: isPriced ? total(({ bytesBilled }) => bytesBilled) : null,
      cost: isPriced ? total((each) => computeCost(each, ratesIn(cleanup, each.location))) : null,
      currency: cleanup.prices.currency,
    },
  };
}

/** Its tables are lineage nodes. */
export type LoggedPipeline = ReturnType<typeof pipelineOf>;

const everyPipeline = stateOf(
  "logged pipelines",
  (catalog) => {
    const from = dayOf(daysAgo(catalog, RECENT_DAYS));
    const activity = statements(catalog.db)
      .activity.all({ reporting: listOf(REPORTING), from })
      // Of two at the same instant, the failure counts as the later.
      .sort((a, b) => a.at - b.at || Number(a.outcome === "failed") - Number(b.outcome === "failed"));
    const byKey = groupBy(activity.map((each) => [keyOf(each), each]));
    return [...byKey].map(([key, own]) => ({ key, pipeline: pipelineOf(catalog, key, own) }));
  },
  usageVersion,
);

const hiddenByRestrictions = stateOf("hidden pipelines", () => new Map<string, Set<string>>(), usageVersion);

/** Judged by all the stored history, since a name outlasts the jobs that it was chosen for. */
function hiddenKeys(catalog: VisibleCatalog): Set<string> {
  const { datasets, authorsTouching } = statements(wholeOf(catalog).db);
  const hidden = datasets.all().filter(hiddenByName(catalog));
  const names = listOf(hidden.map(({ project, dataset }) => `${project} ${dataset}`));
  const known = hiddenByRestrictions(catalog);
  if (!known.has(names))
    known.set(
      names,
      new Set(authorsTouching.all({ reporting: listOf(REPORTING), datasets: names }).map(keyOf)),
    );
  return known.get(names) as Set<string>;
}

/**
 * A pipeline's name may reveal any dataset that it has touched. One that names no table, or that may have read tables
 * which the log leaves out, could concern any dataset.
 */
export function loggedPipelines(catalog: VisibleCatalog): LoggedPipeline[] {
  const all = everyPipeline(wholeOf(catalog));
  if (all.length === 0 || !isRestrictedFromAny(catalog)) return all.map(({ pipeline }) => pipeline);
  const hidden = hiddenKeys(catalog);
  return all.flatMap(({ key, pipeline }) =>
    hidden.has(key) || pipeline.inputs.length + pipeline.outputs.length === 0 ? [] : pipeline,
  );
}

/** Returns a test for whether a pipeline has a query that names the column and writes no table. */
export function readOnlyUserOf(catalog: Catalog, { node, path }: NodeColumn) {
  const reads = statements(catalog.db).columnsRead.all(node);
  return ({ inputs, readOnlyPatterns }: LoggedPipeline): boolean =>
    inputs.includes(node) &&
    reads.some(({ patternId, columns }) => {
      if (!readOnlyPatterns.has(patternId)) return false;
      const { used }: ColumnsRead = JSON.parse(columns);
      return (
        columnsNamedBy(
          catalog,
          patternId,
          used.filter((it) => isWithin(it, path)),
        ).length > 0
      );
    });
}
