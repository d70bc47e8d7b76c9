// Jobs and their runs. A job shows only to those who may see every table that it has touched.
import { desc, eq } from "drizzle-orm";
import { inList, param, preparedFor } from "#db/queries.ts";
import { pipelineJobs, pipelineRuns } from "#db/schema/health.ts";
import type { Caller } from "../access/caller.ts";
import { isShutOut } from "../access/visibility.ts";
import type { Catalog } from "../catalog.ts";
import { LineageGraph } from "../lineage/graph.ts";
import { type Name, nodesOfName } from "../lineage/names.ts";
import { describeNodes } from "../lineage/nodes.ts";
import { placeGuard } from "./alerts/places.ts";
import { placesOfJob } from "./reports/job-places.ts";
import { tablesOfRun } from "./reports/run-tables.ts";

export const HISTORY_SHOWN = 20;
const TABLES_SHOWN = 3;

const statements = preparedFor((db) => ({
  failedFirst: db.$client
    .prepare<[filter: string], number>(`
      select jobs.id from pipeline_jobs as jobs
      cross join pipeline_runs as last on last.id =
        (select id from pipeline_runs where job_id = jobs.id order by at desc, key desc limit 1)
      where instr(lower(namespace || ' ' || name), lower(?)) > 0
      order by last.outcome = 'failed' desc, last.at desc, jobs.id`)
    .pluck(),
  runs: db
    .select()
    .from(pipelineRuns)
    .where(eq(pipelineRuns.jobId, param("jobId")))
    .orderBy(desc(pipelineRuns.at), desc(pipelineRuns.key))
    .limit(HISTORY_SHOWN)
    .prepare(),
}));

export function visibleJobs(catalog: Catalog, caller: Caller, ids: number[]): number[] {
  if (!isShutOut(catalog, caller)) return ids;
  const maySee = placeGuard(catalog, caller);
  return ids.filter((id) => maySee(placesOfJob(catalog, id)));
}

function describeTables(graph: LineageGraph, names: Name[]) {
  const nodes = names.slice(0, TABLES_SHOWN).flatMap(({ id }) => nodesOfName(graph.catalog, id).slice(0, 1));
  return { total: names.length, items: [...describeNodes(graph, nodes).values()] };
}

/** For visible jobs, in the order given. Runs are newest first, and the tables are the last that a run named. */
export function describeJobs(catalog: Catalog, caller: Caller, ids: number[]) {
  const { db } = catalog;
  const graph = new LineageGraph(catalog, caller);
  const jobs = db.select().from(pipelineJobs).where(inList(pipelineJobs.id, ids)).all();
  return jobs
    .sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id))
    .map(({ id, namespace, name, tool }) => {
      const runs = statements(db).runs.all({ jobId: id });
      const naming = runs.find((run) => Object.values(tablesOfRun(catalog, run.id)).flat().length > 0);
      const { inputs, outputs } = tablesOfRun(catalog, naming?.id ?? 0);
      return {
        id,
        namespace,
        name,
        tool,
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
    });
}

export type PipelineJob = ReturnType<typeof describeJobs>[number];

/** Those whose last run failed come first, and then the latest. */
export function listPipelines(
  catalog: Catalog,
  caller: Caller,
  { filter = "", offset, limit }: { filter?: string; offset: number; limit: number },
) {
  const ids = visibleJobs(catalog, caller, statements(catalog.db).failedFirst.all(filter));
  return { total: ids.length, items: describeJobs(catalog, caller, ids.slice(offset, offset + limit)) };
}
