import { DAY, dayOf, MINUTE } from "#catalog/util/time.ts";
import { COMPANY } from "../company.ts";
import { Random } from "../random.ts";
import type { DemoTable, Warehouse } from "../warehouse.ts";
import { isWrittenOn, lastWriteTime, writeFails, writeTime } from "../write-schedule.ts";
import { freshnessOf, idOf, Project } from "./project.ts";

/** The tests that do not pass, by name. */
const FAILING_TESTS: Record<string, { status: string; failures: number }> = {
  unique_fct_shipments_shipment_id: { status: "fail", failures: 14 },
  not_null_fct_reviews_review_id: { status: "warn", failures: 3 },
};

const iso = (time: number) => new Date(time).toISOString();

/** By file name, what last night's `dbt source freshness` and `dbt build` left behind. */
export function dbtArtifacts(warehouse: Warehouse, today: number, seed: number): Record<string, object> {
  const project = new Project(warehouse);
  const lastNight = today - DAY;
  const finishedAt = today - 30 * MINUTE;
  const metadata = (schema: string) => ({
    dbt_schema_version: `https://schemas.getdbt.com/dbt/${schema}.json`,
    dbt_version: "1.9.4",
    generated_at: iso(finishedAt),
    invocation_id: new Random(seed, dayOf(lastNight), "dbt").uuid(),
  });

  function resultsOf(model: DemoTable) {
    const start = writeTime(model, lastNight);
    const timing = [{ name: "execute", started_at: iso(start), completed_at: iso(start + 25_000) }];
    const isBuilt = isWrittenOn(model, lastNight);
    const fails = isBuilt && writeFails(model, lastNight, seed);
    const tests = project.testsOf(model).map(({ unique_id, name }) => ({
      unique_id,
      timing,
      ...(fails ? { status: "skipped" } : (FAILING_TESTS[name] ?? { status: "pass", failures: 0 })),
    }));
    return isBuilt
      ? [{ unique_id: idOf(model), timing, status: fails ? "error" : "success" }, ...tests]
      : tests;
  }

  function checkOf(source: DemoTable) {
    const limits = freshnessOf(source);
    if (!limits) return [];
    const loadedAt = Math.min(lastWriteTime(source, today, seed), finishedAt);
    const age = (finishedAt - loadedAt) / DAY;
    const status = age > limits.error ? "error" : age > limits.warn ? "warn" : "pass";
    return { unique_id: idOf(source), status, max_loaded_at: iso(loadedAt), snapshotted_at: iso(finishedAt) };
  }

  return {
    "manifest.json": {
      metadata: { ...metadata("manifest/v12"), project_name: COMPANY.dbtProject, adapter_type: "bigquery" },
      ...project.collections(),
    },
    "run_results.json": {
      metadata: metadata("run-results/v6"),
      args: { which: "build" },
      results: project.models.flatMap(resultsOf),
    },
    "sources.json": { metadata: metadata("sources/v3"), results: project.sources.flatMap(checkOf) },
  };
}
