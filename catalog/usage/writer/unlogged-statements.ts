import type { Read } from "#catalog/model/job-pattern.ts";
import { fullName } from "#catalog/model/names.ts";
import type { JobPlan, JobStep } from "./job-plan.ts";
import { COST_COLUMNS, type Stage } from "./stage.ts";

const PAGE = 1000;

interface Script {
  job: number;
  planId: number;
  /** A JSON array. */
  statementPlanIds: string;
  isShort: number;
}

/**
 * Call once temporary tables are traced. Counts the reads in a script's text that none of its logged statements made:
 * the log may lack a statement, and a branch that did not run this time may run the next.
 */
export function countUnloggedStatements(stage: Stage): void {
  const { scratch, plans, traced } = stage;
  const page = scratch.prepare<[number, number], Script>(`
    select job, scripts.plan_id as planId, is_short as isShort, (
      select json_group_array(plan_id) from (
        select own_plan_id as plan_id from jobs where parent_id = scripts.id
        union select plan_id from jobs where parent_id = scripts.id
      )
    ) as statementPlanIds
    from scripts where job > ? order by job limit ?`);
  const count = scratch.prepare(
    `update jobs set plan_id = ?, is_accounted_for = 0, ${COST_COLUMNS.map((cost) => `${cost} = null`)} where rowid = ?`,
  );

  for (let rows = page.all(0, PAGE); rows.length > 0; rows = page.all(rows.at(-1)?.job ?? 0, PAGE)) {
    for (const { job, planId, statementPlanIds, isShort } of rows) {
      const key = `rest of ${planId} ${statementPlanIds} ${isShort}`;
      const restId = traced.get(
        traced.idOf(key, () => {
          const logged = JSON.parse(statementPlanIds).flatMap((id: number) => plans.get(id).steps);
          const rest = restOf(plans.get(planId), logged, isShort === 1);
          return rest.steps.length > 0 ? plans.idOf(key, () => rest) : planId;
        }),
      );
      if (restId !== planId) count.run(restId, job);
    }
  }
}

/** What becomes of a step's rows. Undefined if they are only held for a later step, or nothing tells. */
const purposeOf = ({ target, kind }: JobStep) =>
  target ? fullName(target) : kind === "query" || kind === "export" ? kind : undefined;

/** `isShort` says that the script's bill proves a statement to be missing. */
function restOf({ project, steps }: JobPlan, logged: JobStep[], isShort: boolean): JobPlan {
  const made = new Set(
    logged.flatMap((step) =>
      step.reads.flatMap(({ table }) =>
        [fullName(table), table.table].flatMap((name) => [name, `${name}\n${purposeOf(step)}`]),
      ),
    ),
  );
  const rest = steps.map((step): JobStep => {
    const purpose = purposeOf(step);
    const isMade = ({ table, route }: Read) => {
      // A statement's own row tells which of several namesakes was meant.
      const name = route === "guess" ? table.table : fullName(table);
      return purpose ? made.has(`${name}\n${purpose}`) : !isShort && made.has(name);
    };
    const reads = step.reads.filter((read) => !isMade(read));
    // Nothing shows that the statement finished, so it does not count as a write.
    return { ...step, outcome: step.outcome === "failed" ? "failed" : "running", reads, joins: [] };
  });
  return { project, steps: rest.filter(({ reads }) => reads.length > 0) };
}
