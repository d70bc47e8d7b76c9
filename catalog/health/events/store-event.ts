import { hash as digest } from "node:crypto";
import { eq } from "drizzle-orm";
import type { Parent } from "#catalog/model/derivation.ts";
import type { JobName } from "#catalog/model/health.ts";
import type { EventColumnLink, JobDetails, LineageEvent } from "#catalog/model/lineage-event.ts";
import { fullName, type TableRef } from "#catalog/model/names.ts";
import {
  type Catalog,
  removeDerivation,
  storeDerivation,
  storeRunReport,
  storeTestResult,
  tablesOfRun,
  upsertJob,
} from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { formatNumber } from "#catalog/util/format.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { keyedBy, params, preparedFor } from "#db/queries.ts";
import { pipelineRuns, runDetails } from "#db/schema/health.ts";

const detailStatements = preparedFor((db) => ({
  read: db
    .select({ details: runDetails.details })
    .from(pipelineRuns)
    .innerJoin(runDetails, eq(runDetails.hash, pipelineRuns.detailsHash))
    .where(keyedBy(pipelineRuns, "id")),
  save: db.insert(runDetails).values(params("hash", "details")).onConflictDoNothing(),
  point: db.$prepare<[string, number]>("update pipeline_runs set details_hash = ? where id = ?"),
}));

function detailsOfRun({ db }: Catalog, runId: number): JobDetails {
  return (detailStatements(db).read.get({ id: runId })?.details ?? { links: [] }) as JobDetails;
}

/** The result is the same in whichever order they come. */
function mergeDetails(...parts: JobDetails[]): JobDetails {
  const links = new Set(parts.flatMap((part) => part.links.map((link) => JSON.stringify(link))));
  const texts = parts.flatMap(({ sql }) => sql ?? []);
  return { links: [...links].sort().map((link) => JSON.parse(link)), sql: texts.sort().at(-1) };
}

function addRunDetails(catalog: Catalog, runId: number, added: JobDetails): void {
  if (added.links.length === 0 && added.sql === undefined) return;
  const details = mergeDetails(detailsOfRun(catalog, runId), added);
  const hash = digest("sha1", JSON.stringify(details), "base64url");
  detailStatements(catalog.db).save.run({ hash, details });
  detailStatements(catalog.db).point.run(hash, runId);
}

const keyOf = (table: TableRef) => `${table.namespace} ${fullName(table)}`;

/** Returns a function that gives the parents of each of a job's outputs. */
function parentFinder(stated: TableRef[], links: EventColumnLink[]): (output: TableRef) => Parent[] {
  const inputs = new Map(
    (stated.length > 0 ? stated : links.map(({ from }) => from)).map((it) => [keyOf(it), it]),
  );
  // Column lineage may spell an input in another case, or without its database.
  const inAnyCase = groupBy(
    [...inputs].flatMap(([key, table]) => {
      const spellings = [table, { ...table, project: "" }, { ...table, project: "", dataset: "" }];
      return [...new Set(spellings.map((it) => keyOf(it).toLowerCase()))].map((it) => [it, key] as const);
    }),
  );
  function inputOf({ from }: EventColumnLink): string | undefined {
    if (inputs.has(keyOf(from))) return keyOf(from);
    const [input, rival] = inAnyCase.get(keyOf(from).toLowerCase()) ?? [];
    return rival ? undefined : input;
  }
  const traced = new Set(links.map(inputOf));
  const byOutput = groupBy(links.map((link) => [keyOf(link.to), link]));

  return (output) => {
    const own = groupBy((byOutput.get(keyOf(output)) ?? []).map((link) => [inputOf(link), link]));
    // An input that is traced only to the job's other outputs is no parent of this one.
    return [...inputs]
      .filter(([key]) => own.size === 0 || own.has(key) || !traced.has(key))
      .map(([key, table]) => parentOf(table, own.get(key) ?? []));
  };
}

function parentOf(table: TableRef, links: EventColumnLink[]): Parent {
  return {
    table,
    edges: links
      .filter(({ flow }) => flow !== "condition")
      .map(({ fromColumn, toColumn, flow }) => [
        fromColumn,
        toColumn,
        flow === "copied" || flow === "masked" ? flow : "computed",
      ]),
    conditions: links.filter(({ flow }) => flow === "condition").map(({ fromColumn }) => fromColumn),
    // A producer that does not say how columns are used leaves out those that only filter or join.
    complete: links.length > 0 && links.every(({ flow }) => flow !== "unstated"),
  };
}

/** Events belong to no configured source. */
export const EVENTS = { source: "openlineage", origin: "openlineage" } as const;

const MAX_EDGES = 20_000;

/** A job has two derivations of each table: one from its run events, and one from its job events. */
export const derivationKeys = ({ namespace, name }: JobName) => ({
  ran: JSON.stringify([namespace, name]),
  stated: JSON.stringify([namespace, name, "stated"]),
});

const statements = preparedFor((db) => ({
  lineageRun: db.$prepare<{ runId: number; nameId: number }, { id: number; at: number; firstAt: number }>(`
    select runs.id, at, min(first_at) over () as firstAt
    from pipeline_runs as runs
    cross join run_tables on run_id = runs.id and role = 'output' and name_id = :nameId
    where job_id = (select job_id from pipeline_runs where id = :runId)
    order by outcome = 'succeeded' desc, at desc, key desc limit 1`),
  seenAfter: db.$prepare<[string, string, string, number, number], { id: number; targetId: number }>(`
    select id, target_id as targetId from derivations
    where source = ? and origin = ? and key = ? and target_id = ? and last_seen_at > ?`),
}));

/** Call inside a transaction. */
export function storeLineageEvent(catalog: Catalog, event: LineageEvent): void {
  const { at, job, run, inputs, outputs } = event;
  for (const test of event.tests) storeTestResult(catalog, EVENTS.source, test);
  if (job && !run) storeStatedLineage(catalog, job, event);
  if (!job || !run) return;

  const report = { type: "run", tool: "openlineage", ...run, job, at, inputs, outputs } as const;
  const runId = storeRunReport(catalog, EVENTS.source, report);
  addRunDetails(catalog, runId, event);
  deriveFromRuns(catalog, job, runId);
}

function checkSize({ inputs, outputs }: { inputs: TableRef[]; outputs: TableRef[] }): void {
  if (inputs.length * outputs.length <= MAX_EDGES) return;
  throw new HeliosError(
    "too-large",
    `A run's inputs times its outputs may be at most ${formatNumber(MAX_EDGES)}.`,
  );
}

function storeStatedLineage(catalog: Catalog, job: JobName, event: LineageEvent): void {
  checkSize(event);
  upsertJob(catalog, EVENTS.source, { job, tool: "openlineage" });
  const { links, sql } = mergeDetails(event);
  const parentsOf = parentFinder(event.inputs, links);
  const evidence = {
    ...EVENTS,
    key: derivationKeys(job).stated,
    sql,
    firstSeenAt: event.at,
    lastSeenAt: event.at,
  };
  for (const target of event.outputs)
    storeDerivation(catalog, { ...evidence, target, parents: parentsOf(target) });
}

/** Each output's lineage comes from the job's latest successful run, or from its latest run if none has succeeded. */
function deriveFromRuns(catalog: Catalog, job: JobName, runId: number): void {
  const { lineageRun, seenAfter } = statements(catalog.db);
  const key = derivationKeys(job).ran;
  const tables = tablesOfRun(catalog, runId);
  checkSize(tables);
  const accountOf = (id: number) => {
    const { links, sql } = detailsOfRun(catalog, id);
    return { sql, parentsOf: parentFinder(tablesOfRun(catalog, id).inputs.map(withoutId), links) };
  };
  const accounts = new Map<number, ReturnType<typeof accountOf>>();

  for (const output of tables.outputs) {
    const run = lineageRun.get({ runId, nameId: output.id });
    if (!run) continue;
    const account = accounts.get(run.id) ?? accountOf(run.id);
    accounts.set(run.id, account);
    // The newer derivation came from a run that has since turned out not to count, such as one that failed.
    const outdated = seenAfter.get(EVENTS.source, EVENTS.origin, key, output.id, run.at);
    if (outdated) removeDerivation(catalog, outdated);
    storeDerivation(catalog, {
      ...EVENTS,
      key,
      sql: account.sql,
      target: withoutId(output),
      parents: account.parentsOf(output),
      firstSeenAt: run.firstAt,
      lastSeenAt: run.at,
    });
  }
}

const withoutId = ({ namespace, project, dataset, table }: TableRef): TableRef => ({
  namespace,
  project,
  dataset,
  table,
});
