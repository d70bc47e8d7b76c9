import { preparedFor } from "#db/queries.ts";
import type { Catalog } from "../catalog.ts";
import type { Reader } from "../usage/pattern.ts";

/** Without the job's name, which may tell of a restricted table. */
const REPORTER: Reader = {
  account: "",
  kind: "pipeline",
  tool: "OpenLineage",
  origin: "",
  trigger: "unknown",
};

// dbt's integration reports a model's tests as a job of their own, named so.
const statements = preparedFor(({ $client: sqlite }) => ({
  inputs: sqlite.prepare<[string], { assetId: number; at: number; built: number | null }>(`
    select distinct source.node as assetId, runs.at, iif(target.node > 0, target.node, null) as built
    from lineage_nodes as source
    cross join run_tables as input on input.name_id = source.name_id and input.role = 'input'
    cross join pipeline_runs as runs on runs.id = input.run_id
    cross join pipeline_jobs as jobs on jobs.id = runs.job_id
    left join run_tables as output on output.run_id = runs.id and output.role = 'output'
    left join lineage_nodes as target on target.name_id = output.name_id
    where source.node in (select value from json_each(?)) and target.node is not source.node
      and jobs.tool = 'openlineage' and jobs.name not like '%.test'`),
}));

/** What OpenLineage runs say that they read. Spark, for one, reads through an API that the job log does not show. */
export function reportedReads({ db }: Catalog, ids: readonly number[]) {
  return statements(db)
    .inputs.all(JSON.stringify(ids))
    .map((read) => ({ ...read, reader: REPORTER, queryId: null }));
}
