// Jobs and their runs. A job shows only to those who may see every table that it has touched.

import { and, desc, eq, inArray, sql } from "drizzle-orm";
import { z } from "zod";
import { shownFailure, type VisibleCatalog } from "#catalog/access";
import { describeNodes, LineageGraph, type NodeColumn } from "#catalog/lineage";
import type { Failure } from "#catalog/model/failure.ts";
import type { RunOutcome } from "#catalog/model/health.ts";
import type { ReportingTool } from "#catalog/model/tools/registry.ts";
import { type LineageName, nodesOfName, tablesOfRun } from "#catalog/store";
import { counted, type Paging, rangeOf } from "#catalog/util/paging.ts";
import { filterParam } from "#catalog/util/validation.ts";
import { containsText, keyedBy, listOf, preparedFor } from "#db/queries.ts";
import { pipelineJobs, pipelineRuns } from "#db/schema/health.ts";
import { jobsVisibleTo } from "./job-places.ts";
import { type LoggedPipeline, loggedPipelines, readOnlyUserOf } from "./logged-pipelines.ts";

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

/** By name, and as many as are `shown`. */
function describeTables(graph: LineageGraph, nodes: number[], shown: number) {
  const all = [...describeNodes(graph, nodes).values()].sort((a, b) => a.name.localeCompare(b.name));
  return { total: all.length, items: all.slice(0, shown) };
}

type Tables = ReturnType<typeof describeTables>;

export interface PipelineJob {
  id: number;
  /** For one from the job log, its tool or label. */
  namespace: string;
  name: string;
  tool: ReportingTool | "job-log";
  inputs: Tables;
  outputs: Tables;
  /** Newest first. From the job log, each is a day. */
  runs: {
    runId: string;
    outcome: RunOutcome;
    attempt: number;
    startedAt: number | null;
    at: number;
    failure: Failure | null;
  }[];
  /** The job log's last 30 days, with the tables whose last write failed. Null for a job that reports its runs. */
  logged: (LoggedPipeline["totals"] & { failedOutputs: Tables }) | null;
}

/** The tables are the last that a run named. */
function describeReported(
  graph: LineageGraph,
  job: typeof pipelineJobs.$inferSelect,
  shown: number,
): PipelineJob {
  const { id, namespace, name, tool } = job;
  const runs = latestRuns(graph.catalog.db).all({ jobId: id });
  const tables = runs.map((run) => tablesOfRun(graph.catalog, run.id));
  const { inputs = [], outputs = [] } = tables.find((it) => it.inputs.length + it.outputs.length > 0) ?? {};
  const describe = (names: LineageName[]) =>
    describeTables(
      graph,
      names.flatMap(({ id }) => nodesOfName(graph.catalog, id).slice(0, 1)),
      shown,
    );
  return {
    id,
    namespace,
    name,
    tool: tool as ReportingTool,
    inputs: describe(inputs),
    outputs: describe(outputs),
    runs: runs.map(({ key, outcome, attempt, startedAt, at, failure }) => ({
      runId: key,
      outcome,
      attempt,
      startedAt,
      at,
      failure: shownFailure(graph.catalog, failure),
    })),
    logged: null,
  };
}

function describeLogged(graph: LineageGraph, pipeline: LoggedPipeline, shown: number): PipelineJob {
  const { id, namespace, name, inputs, outputs, failedOutputs, runs, totals } = pipeline;
  return {
    id,
    namespace,
    name,
    tool: "job-log",
    inputs: describeTables(graph, inputs, shown),
    outputs: describeTables(graph, outputs, shown),
    runs: runs
      .slice(0, HISTORY_SHOWN)
      .map((run) => ({ ...run, failure: shownFailure(graph.catalog, run.failure) })),
    logged: { ...totals, failedOutputs: describeTables(graph, failedOutputs, shown) },
  };
}

export const pipelineQuery = z.object({
  filter: filterParam,
  id: z.coerce.number().int().optional().describe("Only this one, with all its tables"),
});

interface Selection extends Paging {
  filter?: string;
  /** Only this job, with all its tables. */
  id?: number;
  /** Only the jobs that write this asset. */
  assetId?: number;
}

/** The first so many, in the list's order. */
function reportedJobs(catalog: VisibleCatalog, { filter, id, assetId }: Selection, limit: number) {
  const lastRun = sql`(select id from pipeline_runs where job_id = ${pipelineJobs.id} order by at desc, key desc limit 1)`;
  const writers = sql`(
    select job_id from lineage_nodes cross join run_tables using (name_id)
    cross join pipeline_runs as runs on runs.id = run_id where node = ${assetId} and role = 'output')`;
  const { outcome, at } = pipelineRuns;
  return catalog.db
    .select({ job: pipelineJobs, outcome, at, total: sql<number>`count(*) over ()` })
    .from(pipelineJobs)
    .crossJoin(pipelineRuns)
    .where(
      and(
        eq(pipelineRuns.id, lastRun),
        id === undefined ? undefined : eq(pipelineJobs.id, id),
        assetId === undefined ? undefined : inArray(pipelineJobs.id, writers),
        filter
          ? containsText(sql`${pipelineJobs.namespace} || ' ' || ${pipelineJobs.name}`, filter)
          : undefined,
        jobsVisibleTo(catalog),
      ),
    )
    .orderBy(desc(eq(outcome, "failed")), desc(at), pipelineJobs.id)
    .limit(limit)
    .all();
}

function isSelected(pipeline: LoggedPipeline, { filter = "", id, assetId }: Selection): boolean {
  return (
    (id === undefined || pipeline.id === id) &&
    (assetId === undefined || pipeline.outputs.includes(assetId)) &&
    `${pipeline.namespace} ${pipeline.name}`.toLowerCase().includes(filter.toLowerCase())
  );
}

/** Those that report their runs, and those that the job log names. Failing ones come first, and then the latest. */
export function listPipelines(catalog: VisibleCatalog, selection: Selection) {
  const { offset, limit } = rangeOf(selection);
  const graph = new LineageGraph(catalog);
  const shown = selection.id === undefined ? TABLES_SHOWN : Number.POSITIVE_INFINITY;
  const reported = reportedJobs(catalog, selection, offset + limit);
  const logged = loggedPipelines(catalog).filter((pipeline) => isSelected(pipeline, selection));
  const entries = [
    ...reported.map(({ job, outcome, at }) => ({
      id: job.id,
      fails: outcome === "failed",
      at,
      describe: () => describeReported(graph, job, shown),
    })),
    ...logged.map((pipeline) => ({
      id: pipeline.id,
      fails: pipeline.runs[0]?.outcome === "failed" || pipeline.failedOutputs.length > 0,
      at: pipeline.runs[0]?.at ?? 0,
      describe: () => describeLogged(graph, pipeline, shown),
    })),
  ].sort((a, b) => Number(b.fails) - Number(a.fails) || b.at - a.at || a.id - b.id);
  return {
    ...counted((reported[0]?.total ?? 0) + logged.length, selection),
    items: entries.slice(offset, offset + limit).map(({ describe }) => describe()),
  };
}

/**
 * The pipelines that stop if a table or one of its columns is dropped, given the nodes that break with it. One that
 * reports its runs counts by the last run that named any table.
 */
export function pipelinesBrokenBy(catalog: VisibleCatalog, dropped: number | NodeColumn, broken: number[]) {
  const isTable = typeof dropped === "number";
  const [written, read] = [new Set(broken), new Set(isTable ? [dropped, ...broken] : broken)];
  const namesColumn = isTable ? () => false : readOnlyUserOf(catalog, dropped);
  const logged = loggedPipelines(catalog).filter(
    (it) =>
      it.inputs.some((id) => read.has(id)) || it.outputs.some((id) => written.has(id)) || namesColumn(it),
  );
  const among = (nodes: Set<number>) => sql`node in (select value from json_each(${listOf([...nodes])}))`;
  const touching = sql`(
    select job_id from lineage_nodes cross join run_tables using (name_id)
    cross join pipeline_runs as runs on runs.id = run_id
    where ${among(read)} and (role = 'input' or ${among(written)}) and runs.id = (
      select id from pipeline_runs as last where last.job_id = runs.job_id
        and exists (select 1 from run_tables where run_id = last.id) order by at desc, key desc limit 1))`;
  const reported = catalog.db
    .select()
    .from(pipelineJobs)
    .where(and(inArray(pipelineJobs.id, touching), jobsVisibleTo(catalog)))
    .all();
  return [...logged, ...reported]
    .map(({ id, namespace, name }) => ({ id, namespace, name }))
    .sort((a, b) => a.name.localeCompare(b.name));
}
