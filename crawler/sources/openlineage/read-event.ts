import { classifyError, type Failure } from "#catalog/model/failure.ts";
import type { JobName, RunOutcome, TestResult } from "#catalog/model/health.ts";
import type { EventColumnLink, LineageEvent } from "#catalog/model/lineage-event.ts";
import type { TableRef } from "#catalog/model/names.ts";
import { parseTableName, SQL_DIALECTS, sqlDialectOf } from "#catalog/model/systems.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { parseInput } from "#catalog/util/validation.ts";
import { redactSql } from "#crawler/sql/redact.ts";
import { type Dataset, type DatasetName, eventSchema, type InputField, type Run } from "./schema.ts";

// https://openlineage.io/docs/spec/naming

const FILE_STORES = /^(file|gs|s3[an]?|hdfs|abfss?|wasbs?|dbfs|s?ftp|https?)(:|$)/;

const isPath = ({ namespace, name }: DatasetName) => FILE_STORES.test(namespace) || name.startsWith("/");

/** A file has no dataset, and is known by its whole address. */
export function tableOf(dataset: DatasetName): TableRef {
  // A connection string or a signed address may carry a secret.
  const namespace = dataset.namespace.replace(/\/\/[^/@:]*:[^/]*@/, "//").replace(/[?;].*/s, "");
  if (isPath(dataset)) {
    const store = namespace.includes(":") ? namespace.replace(/\/$/, "") : `${namespace}:`;
    const path = dataset.name.replace(/^\//, "").replace(/\?.*=.*/s, "");
    return { namespace, project: "", dataset: "", table: `${store}/${path}` };
  }
  return parseTableName(namespace, dataset.name);
}

/** Spark names a table by the folder that holds its files, and gives the table as a symlink. */
function linkedTableOf(dataset: Dataset): TableRef {
  const link = dataset.facets?.symlinks?.identifiers.find(({ type }) => type?.toUpperCase() === "TABLE");
  return tableOf(link && isPath(dataset) ? link : dataset);
}

const LONGEST_SQL = 100_000;

const ENDINGS = new Map<string | undefined, RunOutcome>([
  ["COMPLETE", "succeeded"],
  ["FAIL", "failed"],
  ["ABORT", "aborted"],
]);

/** What Airflow puts in the address of a task's log. Any other parameter could be a secret. */
const LOG_PARAMETER = /^(dag_id|dag_run_id|task_id|map_index|try_number|tab|(base|execution|logical)_date)$/;

function logLinkOf(address = ""): string | null {
  const url = URL.parse(address);
  if (url?.protocol !== "https:" && url?.protocol !== "http:") return null;
  const query = new URLSearchParams([...url.searchParams].filter(([key]) => LOG_PARAMETER.test(key)));
  return `${url.origin}${url.pathname}${query.size > 0 ? `?${query}` : ""}`;
}

function failureOf({ runId, facets }: Run): Failure {
  const { message, stackTrace = "" } = facets?.errorMessage ?? {};
  // Java names the exception on a trace's first line, and Python on its last.
  const lines = stackTrace.trim().split("\n");
  return {
    error: classifyError([message, lines[0], lines.at(-1)].join("\n")),
    runId,
    url: logLinkOf(facets?.airflow?.taskInstance.log_url),
  };
}

/** Reads a run, job or dataset event. */
export function readLineageEvent(json: unknown): LineageEvent {
  if (Array.isArray(json)) {
    throw new HeliosError("invalid", "That is a list. Send one event, or send the list to /lineage/batch.");
  }
  const { eventTime: at, run, ...event } = parseInput(eventSchema, json);
  if (!event.job && (run || !event.dataset)) {
    throw new HeliosError("invalid", "An OpenLineage event needs a job, or else a dataset and no run.");
  }
  const [inputs, outputs] = [event.inputs ?? [], event.outputs ?? []];
  const datasets = [...inputs, ...outputs, ...(event.dataset ? [event.dataset] : [])];
  if (inputs.length === 0 && [event.job, ...datasets].some((it) => it?.facets?.lineage)) {
    throw new HeliosError("invalid", "Helios does not read the lineage facet. Send inputs and outputs too.");
  }
  const job = event.job ? { namespace: event.job.namespace, name: event.job.name } : undefined;
  const type = event.eventType?.toUpperCase();
  return {
    at,
    job,
    run: run
      ? {
          runId: run.runId,
          parentRunId: run.facets?.parent?.run.runId,
          startedAt: type === "START" ? at : undefined,
          outcome: ENDINGS.get(type) ?? "running",
          attempt: run.facets?.airflow?.taskInstance.try_number,
          failure: type === "FAIL" ? failureOf(run) : undefined,
        }
      : undefined,
    inputs: inputs.map(linkedTableOf),
    outputs: outputs.map(linkedTableOf),
    links: columnLinks(inputs, outputs),
    sql: redacted(event.job?.facets?.sql, datasets),
    tests: datasets.flatMap((dataset) => testsOn(dataset, job, at, run?.runId)),
  };
}

/**
 * Where the producer names no dialect, the tables' own is likely, but an engine such as Spark has its own quoting. So
 * that dialect is taken only if nothing depends on it: no backslash, and only the event's own names in double quotes.
 */
function redacted(
  facet: { query: string; dialect?: string | null } | null | undefined,
  datasets: Dataset[],
): string | undefined {
  const sql = facet?.query;
  if (!sql || sql.length > LONGEST_SQL) return undefined;
  const stated = SQL_DIALECTS.find(
    (it) => it === facet.dialect?.toLowerCase().replace("postgresql", "postgres"),
  );
  if (stated) return redactSql(sql, stated);
  const tables = datasets.map(tableOf);
  const [likely, ...others] = new Set(tables.map(({ namespace }) => sqlDialectOf(namespace)));
  if (tables.length === 0 || (likely === "bigquery" && others.length === 0)) return redactSql(sql);
  if (sql.includes("\\")) return undefined;
  const names = new Set([
    ...tables.flatMap(({ project, dataset, table }) => [project, dataset, table]),
    ...datasets.flatMap(({ facets }) => facets?.schema?.fields.map(({ name }) => name) ?? []),
  ]);
  const quotesOnlyNames = sql.split('"').every((piece, index) => index % 2 === 0 || names.has(piece));
  if (likely && others.length === 0 && quotesOnlyNames) return redactSql(sql, likely);
  return sql.includes("$") ? undefined : redactSql(sql);
}

function testsOn(dataset: Dataset, job: JobName | undefined, at: number, runId?: string): TestResult[] {
  const facet = dataset.inputFacets?.dataQualityAssertions ?? dataset.facets?.dataQualityAssertions;
  return (facet?.assertions ?? [])
    .filter((assertion) => assertion !== undefined)
    .map(({ assertion, name = assertion, column, success, severity }) => ({
      type: "test-result",
      tool: "openlineage",
      table: linkedTableOf(dataset),
      key: JSON.stringify([job?.namespace, job?.name, name, column]),
      name,
      column,
      at,
      outcome: success ? "passed" : severity?.toLowerCase().startsWith("warn") ? "warned" : "failed",
      // No link, since it names the job, which may be hidden from those who see the table.
      failure: success || !runId ? undefined : { error: null, runId, url: null },
    }));
}

function columnLinks(inputs: Dataset[], outputs: Dataset[]): EventColumnLink[] {
  const keyOf = ({ namespace, name }: DatasetName) => `${namespace} ${name}`;
  const linked = new Map(inputs.map((input) => [keyOf(input), linkedTableOf(input)]));
  const link = (
    input: InputField,
    to: TableRef,
    column: string,
    flow: EventColumnLink["flow"],
  ): EventColumnLink => ({
    from: linked.get(keyOf(input)) ?? tableOf(input),
    fromColumn: input.field,
    to,
    toColumn: flow === "condition" ? "" : column,
    flow,
  });

  return outputs.flatMap((output) => {
    const to = linkedTableOf(output);
    const { fields, dataset: conditions } = output.facets?.columnLineage ?? {};
    return [
      ...Object.entries(fields ?? {}).flatMap(([column, { inputFields, transformationType }]) =>
        inputFields.flatMap((input) =>
          flowsOf(input, transformationType).map((flow) => link(input, to, column, flow)),
        ),
      ),
      ...(conditions ?? []).map((input) => link(input, to, "", "condition")),
    ];
  });
}

/** Older producers give one type for the whole output column. */
function flowsOf({ transformations }: InputField, olderType?: string | null): EventColumnLink["flow"][] {
  if (!transformations?.length)
    return [olderType === "IDENTITY" ? "copied" : olderType === "MASKED" ? "masked" : "unstated"];
  return transformations.map(({ type, subtype, masking }) => {
    // The test of a CASE, and the keys of a window, shape one column's values and no rows.
    if (type === "INDIRECT" && subtype !== "CONDITIONAL" && subtype !== "WINDOW") return "condition";
    if (masking || type === "INDIRECT") return "masked";
    return subtype === "IDENTITY" ? "copied" : "computed";
  });
}
