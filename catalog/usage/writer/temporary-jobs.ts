import { COST_COLUMNS, type Stage } from "./stage.ts";

const PAGE = 1000;

/** Starts the key of a table that only the jobs of one script, session or dbt model ever read. */
export const PRIVATE = "private";
/** Stands for a script's variables in a key, as if they were one more temporary table. */
export const VARIABLES = "@variables";

const KEY_OF_VARIABLES = `'${PRIVATE} ' || parent_id || '/${VARIABLES}'`;

/** dbt's scripts query only to set variables, such as the partitions to replace, for the writes that follow. */
const PASS_ON_DBTS_VARIABLES = `
  update jobs set produces = ${KEY_OF_VARIABLES}
  where parent_id is not null
    and reader_id in (select id from readers where value ->> 'tool' = 'dbt')
    and coalesce(produces, '') not in (select value from jobs, json_each(consumes) where consumes is not null)
    and (select value ->> '$.steps[0].kind' = 'query' and value ->> '$.steps[0].target' is null
         from plans where id = plan_id);
  update jobs set consumes = json_insert(coalesce(consumes, '[]'), '$[#]', ${KEY_OF_VARIABLES})
  where produces is null
    and parent_id in (select parent_id from jobs where produces = ${KEY_OF_VARIABLES});`;

interface TemporaryJob {
  job: number;
  dayId: number;
  planId: number;
  consumes: string[];
  produces: string | null;
}

/** The staged jobs that pass rows on through temporary tables, and which of them filled each such table. */
export class TemporaryJobs {
  private readonly run;

  constructor(private readonly stage: Stage) {
    const { scratch } = stage;
    scratch.exec(`
      ${PASS_ON_DBTS_VARIABLES}
      drop table if exists involved;
      drop table if exists fillers;
      create table involved as
        select rowid as job from jobs
        where not is_accounted_for and (
          consumes is not null
          or produces in (select value from jobs, json_each(consumes) where consumes is not null)
        )
        order by first_at, rowid;
      create table fillers (key text, job integer, day_id integer, plan_id integer, may_vanish integer);
      create index fillers_key on fillers (key);
    `);
    this.run = {
      page: scratch.prepare<[number, number], Omit<TemporaryJob, "consumes"> & { consumes: string | null }>(`
        select job, day_id as dayId, plan_id as planId, consumes, produces
        from involved join jobs on jobs.rowid = job where involved.rowid > ? order by involved.rowid limit ?`),
      empty: scratch.prepare("delete from fillers where key = ?"),
      fill: scratch.prepare("insert into fillers values (?, ?, ?, ?, ?)"),
      plans: scratch.prepare<[string], number>("select distinct plan_id from fillers where key = ?").pluck(),
      setPlan: scratch.prepare("update jobs set plan_id = ? where rowid = ?"),
      takeOverCost: scratch.prepare(`
        update jobs set
          ${COST_COLUMNS.map((cost) => `${cost} = coalesce(jobs.${cost} + earlier.${cost}, jobs.${cost}, earlier.${cost})`)}
        from (
          select ${COST_COLUMNS.map((cost) => `sum(${cost}) as ${cost}`)} from fillers join jobs on jobs.rowid = job
          where key = :key and may_vanish and fillers.day_id = :dayId and not is_accounted_for
        ) as earlier
        where jobs.rowid = :job`),
      accountFor: scratch.prepare(`
        update jobs set is_accounted_for = fillers.day_id = :dayId
        from fillers where key = :key and may_vanish and jobs.rowid = job`),
    };
  }

  /** In the order in which they ran. */
  *all(): Generator<TemporaryJob> {
    for (let done = 0; ; done += PAGE) {
      const page = this.run.page.all(done, PAGE);
      if (page.length === 0) return;
      for (const row of page) yield { ...row, consumes: JSON.parse(row.consumes ?? "[]") };
    }
  }

  /** `mayVanish` means that only the jobs which go on to read the result ever see it. */
  fill(
    key: string,
    { job, dayId, planId }: TemporaryJob,
    how: { replaces: boolean; mayVanish: boolean },
  ): void {
    if (how.replaces) this.run.empty.run(key);
    this.run.fill.run(key, job, dayId, planId, Number(how.mayVanish));
  }

  plansThatFilled(key: string) {
    return this.run.plans.all(key).map((id) => ({ id, plan: this.stage.plans.get(id) }));
  }

  /**
   * Saves a job's new plan, which includes the reads of the jobs that filled its temporary tables, and adds their cost
   * to it. A job from another day keeps its own reads too, since either day may later be read again without the other.
   */
  absorbFillers({ job, dayId, planId, consumes }: TemporaryJob): void {
    this.run.setPlan.run(planId, job);
    for (const key of consumes) {
      this.run.takeOverCost.run({ key, dayId, job });
      this.run.accountFor.run({ key, dayId });
    }
  }
}
