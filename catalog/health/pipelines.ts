// Jobs and their runs. A job shows only to those who may see every table that it has touched.

import { and, desc, eq, inArray, sql } from "drizzle-orm";
import type { VisibleCatalog } from "#catalog/access";
import { describeNodes, LineageGraph } from "#catalog/lineage";
import type { ReportingTool } from "#catalog/model/tools/registry.ts";
import { type LineageName, nodesOfName, tablesOfRun } from "#catalog/store";
import { counted, type Paging, rangeOf } from "#catalog/util/paging.ts";
import { containsText, keyedBy, preparedFor } from "#db/queries.ts";
import { pipelineJobs, pipelineRuns } from "#db/schema/health.ts";
import { jobsVisibleTo } from "./job-places.ts";

export const HISTORY_SHOWN = 20;
const TABLES_SHOWN = 3;

const latestRuns = preparedFor((db) =>
  db
    .select()
    .from(pipelineRuns)
    .where(keyedBy(pipelineRuns, "jobId"))
    .orderBy(desc(pipelineRuns.at), desc(pipelineRuns.key))
    .limit(HISTORY_SHOWN),
);

function describeTables(graph: LineageGraph, names: LineageName[]) {
  const nodes = names.slice(0, TABLES_SHOWN).flatMap(({ id }) => nodesOfName(graph.catalog, id).slice(0, 1));
  return { total: names.length, items: [...describeNodes(graph, nodes).values()] };
}

/** Runs are newest first, and the tables are the last that a run named. */
function describeJob(graph: LineageGraph, { id, namespace, name, tool }: typeof pipelineJobs.$inferSelect) {
  const runs = latestRuns(graph.catalog.db).all({ jobId: id });
  const tables = runs.map((run) => tablesOfRun(graph.catalog, run.id));
  const { inputs = [], outputs = [] } = tables.find((it) => it.inputs.length + it.outputs.length > 0) ?? {};
  return {
    id,
    namespace,
    name,
    tool: tool as ReportingTool,
    inputs: describeTables(graph, inputs),
    outputs: describeTables(graph, outputs),
    runs: runs.map(({ key, outcome, attempt, startedAt, at }) => ({
      runId: key,
      outcome,
      attempt,
      startedAt,
      at,
    })),
  };
}

export type PipelineJob = ReturnType<typeof describeJob>;

interface Selection extends Paging {
  filter?: string;
  /** Only the jobs that write this asset. */
  assetId?: number;
}

/** Those whose last run failed come first, and then the latest. */
export function listPipelines(catalog: VisibleCatalog, { filter, assetId, ...paging }: Selection) {
  const { offset, limit } = rangeOf(paging);
  const lastRun = sql`(select id from pipeline_runs where job_id = ${pipelineJobs.id} order by at desc, key desc limit 1)`;
  const writers = sql`(
    select job_id from lineage_nodes cross join run_tables using (name_id)
    cross join pipeline_runs as runs on runs.id = run_id where node = ${assetId} and role = 'output')`;
  const rows = catalog.db
    .select({ job: pipelineJobs, total: sql<number>`count(*) over ()` })
    .from(pipelineJobs)
    .crossJoin(pipelineRuns)
    .where(
      and(
        eq(pipelineRuns.id, lastRun),
        assetId === undefined ? undefined : inArray(pipelineJobs.id, writers),
        filter
          ? containsText(sql`${pipelineJobs.namespace} || ' ' || ${pipelineJobs.name}`, filter)
          : undefined,
        jobsVisibleTo(catalog),
      ),
    )
    .orderBy(desc(eq(pipelineRuns.outcome, "failed")), desc(pipelineRuns.at), pipelineJobs.id)
    .limit(limit)
    .offset(offset)
    .all();
  const graph = new LineageGraph(catalog);
  return { ...counted(rows[0]?.total ?? 0, paging), items: rows.map(({ job }) => describeJob(graph, job)) };
}
