import { eq } from "drizzle-orm";
import { decodeFailure, encodeFailure, type Failure } from "#catalog/model/failure.ts";
import type { RunOutcome, RunReport } from "#catalog/model/health.ts";
import { keyedBy, param, params, preparedFor } from "#db/queries.ts";
import { jobPlaces, pipelineJobs, pipelineRuns, runTables } from "#db/schema/health.ts";
import { lineageNames } from "#db/schema/lineage.ts";
import type { Catalog } from "../catalog.ts";
import { identifyName, type LineageName, nameFields } from "../edges/names.ts";

const ofRun = preparedFor((db) =>
  db
    .select({ role: runTables.role, name: nameFields })
    .from(runTables)
    .innerJoin(lineageNames, eq(lineageNames.id, runTables.nameId))
    .where(keyedBy(runTables, "runId"))
    .orderBy(lineageNames.project, lineageNames.dataset, lineageNames.tableName, lineageNames.namespace),
);

export function tablesOfRun(
  { db }: Catalog,
  runId: number,
): { inputs: LineageName[]; outputs: LineageName[] } {
  const rows = ofRun(db).all({ runId });
  const withRole = (role: string) => rows.filter((row) => row.role === role).map(({ name }) => name);
  return { inputs: withRole("input"), outputs: withRole("output") };
}

type Stored = typeof pipelineRuns.$inferSelect;
type Progress = Omit<Stored, "id" | "source" | "key" | "jobId" | "detailsHash">;

const PROGRESS = [
  "parentKey",
  "firstAt",
  "startedAt",
  "restartedAt",
  "attempt",
  "reported",
  "outcome",
  "at",
  "failure",
] as const;

const statements = preparedFor((db) => ({
  hearOfJob: db
    .insert(pipelineJobs)
    .values(params("source", "namespace", "name", "tool", "heardAt"))
    .onConflictDoUpdate({
      target: [pipelineJobs.source, pipelineJobs.namespace, pipelineJobs.name],
      set: Object.fromEntries([["heardAt", param("heardAt")]]),
    })
    .returning({ id: pipelineJobs.id }),
  find: db
    .select()
    .from(pipelineRuns)
    .where(keyedBy(pipelineRuns, "source", "key")),
  save: db
    .insert(pipelineRuns)
    .values(params("source", "key", "jobId", ...PROGRESS))
    .onConflictDoUpdate({
      target: [pipelineRuns.source, pipelineRuns.key],
      set: Object.fromEntries(["jobId", ...PROGRESS].map((name) => [name, param(name)])),
    })
    .returning({ id: pipelineRuns.id, jobId: pipelineRuns.jobId }),
  addTable: db
    .insert(runTables)
    .values(params("runId", "role", "nameId"))
    .onConflictDoNothing(),
  addPlace: db
    .insert(jobPlaces)
    .values(params("jobId", "project", "dataset"))
    .onConflictDoNothing(),
}));

/** Worst first: Spark reports a failed job's end as complete too. */
const ENDINGS: RunOutcome[] = ["failed", "aborted", "succeeded", "skipped"];

/** One report may give the class and another the link. Where two differ, the choice ignores their order. */
function mergeFailures(a: Failure | null, b: Failure | undefined): Failure | null {
  if (!a || !b) return a ?? b ?? null;
  const least = <Part>(...parts: (Part | null)[]) => parts.filter((part) => part !== null).sort()[0] ?? null;
  return { error: least(a.error, b.error), runId: least(a.runId, b.runId), url: least(a.url, b.url) };
}

/** Only minima and maxima are kept, so neither repeats nor order matter. */
function merge(stored: Progress | undefined, report: RunReport): Progress {
  const starts = [stored?.startedAt, stored?.restartedAt, report.startedAt].filter(
    (at) => typeof at === "number",
  );
  const [startedAt, restartedAt] =
    starts.length > 0 ? [Math.min(...starts), Math.max(...starts)] : [null, null];
  const isRetried = startedAt !== restartedAt;
  const reported = { ...stored?.reported };
  reported[report.outcome] = Math.max(report.at, reported[report.outcome] ?? report.at);

  // A retry under the same run id overrides how the earlier attempts ended.
  const counts = (at?: number) => at !== undefined && (!isRetried || at > (restartedAt ?? 0));
  const ending = ENDINGS.find((outcome) => counts(reported[outcome]));
  const parents = [stored?.parentKey, report.parentRunId].filter((key) => typeof key === "string");
  return {
    parentKey: parents.sort()[0] ?? null,
    firstAt: Math.min(report.startedAt ?? report.at, stored?.firstAt ?? report.at),
    startedAt,
    restartedAt,
    attempt: Math.max(stored?.attempt ?? 1, report.attempt ?? 1, isRetried ? 2 : 1),
    reported,
    outcome: ending ?? "running",
    at: (ending && reported[ending]) ?? Math.max(...Object.values(reported)),
    failure: encodeFailure(mergeFailures(decodeFailure(stored?.failure ?? null), report.failure)),
  };
}

/** Returns the job's id. */
export function upsertJob(
  catalog: Catalog,
  source: string,
  { job, tool }: Pick<RunReport, "job" | "tool">,
): number {
  return statements(catalog.db).hearOfJob.get({ source, ...job, tool, heardAt: catalog.now() }).id;
}

/** Adds a report to its run, and returns the run's id. */
export function storeRunReport(catalog: Catalog, source: string, report: RunReport): number {
  const run = statements(catalog.db);
  const key = report.runId;
  const stored = run.find.get({ source, key });
  const progress = merge(stored, report);
  const isNews = PROGRESS.some((name) => JSON.stringify(stored?.[name]) !== JSON.stringify(progress[name]));

  const { id: runId, jobId } =
    stored && !isNews
      ? stored
      : run.save.get({ source, key, jobId: upsertJob(catalog, source, report), ...progress });
  for (const [role, tables] of [
    ["input", report.inputs],
    ["output", report.outputs],
  ] as const) {
    for (const table of tables) {
      run.addTable.run({ runId, role, nameId: identifyName(catalog, table) });
      statements(catalog.db).addPlace.run({ jobId: jobId, project: table.project, dataset: table.dataset });
    }
  }
  return runId;
}
