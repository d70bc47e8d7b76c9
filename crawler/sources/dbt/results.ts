// run_results.json and sources.json. A result that names no node of the manifest is left out.
import type { DeclaredNode } from "#catalog/model/declared.ts";
import { classifyError, type Failure } from "#catalog/model/failure.ts";
import {
  type FreshnessResult,
  isFault,
  type RunReport,
  type TestOutcome,
  type TestResult,
} from "#catalog/model/health.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { count, instant, type JsonObject, object, objects, text } from "../shared/json.ts";

// `success` is absent on purpose: it is what a test that was only compiled says.
const TEST_OUTCOMES = new Map<string, TestOutcome>([
  ["pass", "passed"],
  ["warn", "warned"],
  ["fail", "failed"],
  ["error", "errored"],
  ["skipped", "skipped"],
]);

const FRESHNESS_OUTCOMES = new Map<string, TestOutcome>([
  ["pass", "passed"],
  ["warn", "warned"],
  ["error", "failed"],
  ["runtime error", "errored"],
]);

const RUN_OUTCOMES = new Map<string, RunReport["outcome"]>([
  ["success", "succeeded"],
  ["warn", "succeeded"],
  ["error", "failed"],
  ["partial success", "failed"],
  ["skipped", "skipped"],
]);

/** Other commands, such as `docs generate`, report success for nodes that they never ran. */
const EXECUTING = ["build", "run", "test", "seed", "snapshot", "retry"];

const PLACEHOLDER = /\{(\w+)\}/g;

/** dbt Fusion capitalises its statuses. */
const statusOf = (result: JsonObject) => String(result.status).toLowerCase();

/** dbt's times are in UTC, also where they name no zone. */
const timeOf = (value: unknown) => instant(value) ?? instant(`${value}Z`);

function spanOf(result: JsonObject, artifact: JsonObject) {
  const timing = objects(result.timing);
  const at = timeOf(timing.at(-1)?.completed_at) ?? timeOf(object(artifact.metadata).generated_at);
  return at === undefined ? undefined : { startedAt: timeOf(timing[0]?.started_at), at };
}

function executed(runResults: JsonObject): JsonObject[] {
  const { which, rpc_method } = object(runResults.args);
  const command = text(which) ?? text(rpc_method);
  return command === undefined || EXECUTING.includes(command) ? objects(runResults.results) : [];
}

/** `runUrl` with each `{name}` filled in from the artifact. Null if one of them is not there. */
function linkTo(metadata: JsonObject, runUrl: string): string | null {
  const values: JsonObject = { ...object(metadata.env), invocation_id: metadata.invocation_id };
  const names = [...runUrl.matchAll(PLACEHOLDER)].map(([, name = ""]) => name);
  if (names.some((name) => !text(values[name]))) return null;
  return runUrl.replace(PLACEHOLDER, (_, name) => encodeURIComponent(String(values[name]).toWellFormed()));
}

/** Only an error has a class. The message of a test that fails just counts its rows. */
function failureOf(artifact: JsonObject, runUrl: string | undefined, error?: unknown): Failure {
  const metadata = object(artifact.metadata);
  return {
    error: classifyError(text(error)),
    runId: text(metadata.invocation_id) ?? null,
    url: runUrl ? linkTo(metadata, runUrl) : null,
  };
}

type Nodes = Map<unknown, DeclaredNode>;

export function testResultsIn(runResults: JsonObject, nodes: Nodes, runUrl?: string): TestResult[] {
  const tests = groupBy(
    [...nodes.values()].flatMap(({ relation, tests }) =>
      relation ? tests.map((test) => [test.key as unknown, { test, table: relation.ref }] as const) : [],
    ),
  );
  return executed(runResults).flatMap((result) => {
    const outcome = TEST_OUTCOMES.get(statusOf(result));
    const at = spanOf(result, runResults)?.at;
    if (!outcome || !at) return [];
    const failure = isFault(outcome)
      ? failureOf(runResults, runUrl, outcome === "errored" && result.message)
      : undefined;
    return (tests.get(result.unique_id) ?? []).map(({ table, test: { key, name, column } }) => {
      const failingRows = count(result.failures);
      return {
        type: "test-result",
        tool: "dbt",
        table,
        key,
        name,
        column,
        at,
        outcome,
        failingRows,
        failure,
      } as const;
    });
  });
}

/** By the key of the node that was built. */
export function runsIn(runResults: JsonObject, nodes: Nodes, runUrl?: string): Map<string, RunReport> {
  const { invocation_id, generated_at } = object(runResults.metadata);
  const runs = new Map<string, RunReport>();
  for (const result of executed(runResults)) {
    const node = nodes.get(result.unique_id);
    const outcome = RUN_OUTCOMES.get(statusOf(result));
    const span = spanOf(result, runResults);
    if (!node?.relation || node.relation.kind === "dashboard" || !outcome || !span) continue;
    runs.set(node.key, {
      type: "run",
      tool: "dbt",
      runId: `${invocation_id ?? generated_at}:${node.key}`,
      // With its version, if it has one.
      job: { namespace: node.project, name: node.key.split(".").slice(2).join(".") || node.name },
      ...span,
      outcome,
      failure:
        outcome === "succeeded"
          ? undefined
          : failureOf(runResults, runUrl, outcome === "failed" && result.message),
      inputs: node.parents.flatMap((key) => nodes.get(key)?.relation?.ref ?? []),
      outputs: [node.relation.ref],
    });
  }
  return runs;
}

export function freshnessIn(sources: JsonObject, nodes: Nodes, runUrl?: string): FreshnessResult[] {
  return objects(sources.results).flatMap((result) => {
    const table = nodes.get(result.unique_id)?.relation?.ref;
    const outcome = FRESHNESS_OUTCOMES.get(statusOf(result));
    const at = timeOf(result.snapshotted_at) ?? spanOf(result, sources)?.at;
    if (!table || !outcome || !at) return [];
    const failure = isFault(outcome) ? failureOf(sources, runUrl, result.error) : undefined;
    return {
      type: "freshness-result",
      table,
      at,
      loadedAt: timeOf(result.max_loaded_at),
      outcome,
      failure,
    } as const;
  });
}
