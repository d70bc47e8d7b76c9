// Follows rows from job to job through scripts' temporary tables and queries' anonymous results.
import { hash as digest } from "node:crypto";
import { hopsThrough } from "#catalog/lineage";
import {
  CLOSEST_FIRST,
  type ColumnEdge,
  flowOf,
  mergeUses,
  opaqueParent,
  type Parent,
  requiredBy,
} from "#catalog/model/derivation.ts";
import type { Job } from "#catalog/model/jobs.ts";
import { fullName } from "#catalog/model/names.ts";
import {
  type JobPlan,
  type JobStep,
  PRIVATE,
  type Stage,
  type Temporaries,
  TemporaryJobs,
  VARIABLES,
} from "#catalog/usage";
import { DAY } from "#catalog/util/time.ts";
import type { TableName } from "../sql/analysis.ts";
import { isDbtTemporary, isQueryResult, type KnownTables } from "./known-tables.ts";
import { jobPlanOf } from "./plan.ts";
import { ReadSet } from "./read-set.ts";

function keyOf(job: Job, name: TableName, known: KnownTables): string {
  const table = name.table.toLowerCase();
  const script = job.sessionId ?? job.parentId;
  const isScripts = name.dataset === "" || (known.isAnonymous(name) && !isQueryResult(name));
  if (script && isScripts) return `${PRIVATE} ${script}/${table}`;
  const place = `${name.project}.${name.dataset}/${table}`;
  // dbt uses the same name every day.
  return isDbtTemporary(name) ? `${PRIVATE} ${Math.floor(job.lastAt / DAY)} ${place}` : place;
}

const tableIn = (key: string) => key.slice(key.lastIndexOf("/") + 1);

/** `plan` is only called for a rename or a statement of a script, whose text may name what the log does not list. */
export function temporariesOf(job: Job, known: KnownTables, plan: () => JobPlan): Temporaries {
  const read: TableName[] = job.reads.filter((table) => known.isTemporary(table));
  const alters = job.statementType === "ALTER_TABLE";
  if (alters || (job.sessionId ?? job.parentId)) {
    for (const step of plan().steps) read.push(...step.temporaries.map(({ table }) => table));
  }
  const { destination, outcome } = job;
  const isFilled =
    !alters && destination && known.isTemporary(destination) && (outcome === "done" || outcome === "cached");
  return {
    consumes: [...new Set(read.map((name) => keyOf(job, name, known)))],
    produces: isFilled ? keyOf(job, destination, known) : undefined,
  };
}

/** Gives each staged job that reads a temporary table the reads and parents of the jobs that filled it. */
export function traceTemporaryTables(stage: Stage, known: KnownTables): void {
  const jobs = new TemporaryJobs(stage);
  for (const job of jobs.all()) {
    const plan = stage.plans.get(job.planId);
    const kind = plan.steps.at(-1)?.kind;
    // Dropping a temporary table does nothing with its rows.
    if (kind === "drop" || kind === "alter") continue;

    const fillers = job.consumes.map((key) => ({ key, plans: jobs.plansThatFilled(key) }));
    if (fillers.some(({ plans }) => plans.length > 0)) {
      const ids = fillers.map(({ key, plans }) => [tableIn(key), plans.map(({ id }) => id)]);
      const tracedId = stage.traced.idOf(JSON.stringify([job.planId, ids]), () => {
        const byTable = new Map(
          fillers.map(({ key, plans }) => [tableIn(key), plans.flatMap(({ plan }) => plan.steps)]),
        );
        const traced = { ...plan, steps: plan.steps.map((step) => traceStep(plan, step, byTable, known)) };
        // Keyed by content, so that a loop which adds nothing new reuses the same plan.
        return stage.plans.idOf(digest("sha1", JSON.stringify(traced), "base64url"), () => traced);
      });
      job.planId = stage.traced.get(tracedId);
      jobs.absorbFillers(job);
    }
    if (job.produces) {
      const replaces = kind === "create-table" || kind === "truncate" || job.produces.includes("/anon");
      jobs.fill(job.produces, job, {
        replaces,
        mayVanish:
          job.produces.startsWith(PRIVATE) && (kind !== "query" || tableIn(job.produces) === VARIABLES),
      });
    }
  }
}

function traceStep(
  plan: JobPlan,
  step: JobStep,
  fillers: Map<string, JobStep[]>,
  known: KnownTables,
): JobStep {
  const informed = withSchemas(plan, step, fillers, known) ?? step;
  const reads = new ReadSet(known);
  const parents = [...informed.parents];
  const steps = [step, ...[...fillers.values()].flat()];
  for (const read of steps.flatMap((each) => each.reads)) reads.merge(read);

  for (const [table, filling] of fillers) {
    if (table === VARIABLES) continue;
    const use = informed.temporaries.find((parent) => parent.table.table.toLowerCase() === table);
    for (const parent of filling.flatMap((filler) => filler.parents)) {
      parents.push(use ? through(parent, use) : opaqueParent(parent.table));
    }
  }
  const joins = steps.flatMap((each) => each.joins);
  const isFilled = (table: string) => Boolean(fillers.get(table)?.length);
  return {
    ...step,
    // A temporary table that takes a lasting name replaces the table of that name.
    ...(step.kind === "rename" && { kind: "create-table", replaces: true }),
    reads: reads.all(),
    joins: [...new Map(joins.map((join) => [JSON.stringify(join), join])).values()],
    incomplete: steps.some(({ incomplete }) => incomplete),
    through: [
      ...new Set([...(step.strays ?? []).filter(isFilled), ...steps.flatMap((each) => each.through ?? [])]),
    ].sort(),
    strays: [...new Set(steps.flatMap((each) => each.strays ?? []))]
      .filter((table) => !isFilled(table))
      .sort(),
    parents: mergeParents(parents),
    columns: informed.columns,
  };
}

/** Analyses the cleaned text again, now that the temporary tables' columns are known. */
function withSchemas(plan: JobPlan, step: JobStep, fillers: Map<string, JobStep[]>, known: KnownTables) {
  if (!step.query || plan.steps.length > 1) return undefined;
  const reads = [...step.reads, ...step.temporaries]
    .map(({ table }) => table)
    .filter(({ dataset }) => dataset);
  const job = { project: plan.project, type: "query", outcome: "done", sql: step.query.sql, reads } as const;
  const temporaryColumns = new Map([...fillers].map(([table, [first]]) => [table, first?.columns]));
  const again = jobPlanOf({ ...job, destination: step.target }, known, { temporaryColumns });
  return again.error ? undefined : again.steps.at(-1);
}

/**
 * Lineage through a temporary table: turns one of its parents into a parent of the statement that reads it, as `use`
 * says.
 */
function through(parent: Parent, use: Parent): Parent {
  const passagesOfColumn = hopsThrough(parent.edges, "up");
  const passagesOf = (path: string) =>
    path === "" ? parent.edges.map(([far, near, flow]) => ({ near, far, flow })) : passagesOfColumn(path);
  const edges = use.edges.flatMap(([taken, to, second]) =>
    passagesOf(taken).map(({ near, far, flow: first }): ColumnEdge => {
      // Where a whole struct or row is taken, each of its fields goes on under its own name.
      const field = flowOf(second) === "computed" ? "" : near.slice(taken === "" ? 0 : taken.length + 1);
      const flow = CLOSEST_FIRST.indexOf(first) > CLOSEST_FIRST.indexOf(second) ? first : second;
      return [far, [to, field].filter(Boolean).join("."), flow];
    }),
  );
  const behind = (paths: string[] = []) => paths.flatMap(passagesOf).map(({ far }) => far);
  return {
    table: parent.table,
    edges,
    conditions: [...parent.conditions, ...behind(use.conditions)],
    mentions: [...(parent.mentions ?? []), ...behind(use.mentions)],
    required: [...requiredBy(parent), ...behind(requiredBy(use))],
    complete: parent.complete && use.complete,
  };
}

function mergeParents(parents: Parent[]): Parent[] {
  const byName = new Map<string, Parent>();
  for (const parent of parents) {
    const before = byName.get(fullName(parent.table));
    byName.set(fullName(parent.table), { table: parent.table, ...mergeUses(before ?? parent, parent) });
  }
  return [...byName.values()];
}
