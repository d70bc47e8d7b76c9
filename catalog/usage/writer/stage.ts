import { LRUCache } from "lru-cache";
import { encodeFailure, type Failure } from "#catalog/model/failure.ts";
import type { Reader } from "#catalog/model/job-pattern.ts";
import type { Job } from "#catalog/model/jobs.ts";
import { DAY, dayOf } from "#catalog/util/time.ts";
import { openScratch, type Scratch } from "#db/scratch.ts";
import type { JobPlan } from "./job-plan.ts";

const IDS_IN_MEMORY = 20_000;

/** Numbers each distinct value, keeping the values on disk and only the latest keys in memory. */
class StagedValues<Value> {
  private readonly ids = new LRUCache<string, number>({ max: IDS_IN_MEMORY });
  private readonly find;
  private readonly insert;
  private readonly select;

  constructor(scratch: Scratch, table: string) {
    scratch.exec(`create table ${table} (id integer primary key, key text unique, value text)`);
    this.find = scratch.prepare<[string], number>(`select id from ${table} where key = ?`).pluck();
    this.insert = scratch.prepare(`insert into ${table} (key, value) values (?, ?)`);
    this.select = scratch.prepare<[number], string>(`select value from ${table} where id = ?`).pluck();
  }

  /** Calls `create` only for a key that is new. */
  idOf(key: string, create: () => Value): number {
    const recent = this.ids.get(key);
    if (recent !== undefined) return recent;
    const id = this.find.get(key) ?? Number(this.insert.run(key, JSON.stringify(create())).lastInsertRowid);
    this.ids.set(key, id);
    return id;
  }

  get(id: number): Value {
    return JSON.parse(this.select.get(id) as string);
  }
}

const SCHEMA = `
  create table jobs (
    day_id integer, id text, parent_id text, is_script integer, is_running integer,
    reader_id integer, own_plan_id integer, plan_id integer,
    runs integer, first_at integer, last_at integer, bytes_billed integer, slot_ms integer,
    reserved_bytes integer, reserved_slot_ms integer, consumes text, produces text, failure text,
    is_accounted_for integer default 0
  );
  create table stored_readers (reader_id integer primary key, stored_id integer);
  create table stored_patterns (plan_id integer, stored_id integer, bears_cost integer, primary key (plan_id, stored_id));
`;

/** The columns that say what a job used, here and in the catalog. */
export const COST_COLUMNS = ["bytes_billed", "slot_ms", "reserved_bytes", "reserved_slot_ms"];

export interface DayKey extends Pick<Job, "log" | "project" | "location"> {
  day: string;
}

/** Keys for the temporary tables that a job reads and fills. */
export interface Temporaries {
  consumes: string[];
  produces?: string;
}

/** The id of a person's job could tell who ran it, or hold their own words. */
function failureOf({ error, id, url }: Job, { kind }: Reader): Failure {
  const isKept = kind === "pipeline";
  return { error: error ?? null, runId: (isKept && id) || null, url: (isKept && url) || null };
}

/**
 * Holds a log's jobs on disk, already cleaned, until all of each day is there. A log comes in any order and
 * may be far larger than memory.
 */
export class Stage {
  readonly scratch = openScratch(SCHEMA);
  readonly plans = new StagedValues<JobPlan>(this.scratch, "plans");
  /**
   * The plan that results from combining a plan with those that filled its temporary tables, or with its script's
   * statements.
   */
  readonly traced = new StagedValues<number>(this.scratch, "traced");
  readonly readers = new StagedValues<Reader>(this.scratch, "readers");
  readonly days = new StagedValues<DayKey>(this.scratch, "days");
  private readonly dayNames = new LRUCache<number, string>({
    max: 1000,
    memoMethod: (day) => dayOf(day * DAY),
  });
  private readonly insert = this.scratch.prepare(
    "insert into jobs values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
  );

  add(job: Job, reader: Reader, planId: number, { consumes, produces }: Temporaries): void {
    const { log, project, location } = job;
    const day = this.dayNames.memo(Math.floor(job.lastAt / DAY));
    this.insert.run(
      this.days.idOf(`${day} ${log} ${location} ${project}`, () => ({ day, log, project, location })),
      job.id ?? null,
      job.parentId ?? null,
      Number(job.statementType === "SCRIPT"),
      Number(job.outcome === "running"),
      this.readers.idOf(Object.values(reader).join("\n"), () => reader),
      planId,
      planId,
      job.runs,
      job.firstAt,
      job.lastAt,
      job.bytesBilled,
      job.slotMs,
      job.reservation ? job.bytesBilled : null,
      job.reservation ? job.slotMs : null,
      consumes.length > 0 ? JSON.stringify(consumes) : null,
      produces ?? null,
      job.outcome === "failed" ? encodeFailure(failureOf(job, reader)) : null,
    );
  }

  /** Call once all jobs are staged. Drops duplicate rows, and replaces each script by its statements. */
  settle(): void {
    this.scratch.exec(`
      create index jobs_day on jobs (day_id, id);
      create index jobs_script on jobs (id) where is_script;
      create index jobs_parent on jobs (parent_id) where parent_id is not null;

      delete from jobs where rowid in (
        select job from (
          select jobs.rowid as job, row_number() over (partition by day_id, id order by is_running, jobs.rowid desc) as rank
          from (select day_id, id from jobs where id is not null group by day_id, id having count(*) > 1)
          join jobs using (day_id, id)
        ) where rank > 1
      );

      -- A tool signs the whole script, and its statements lack the signature.
      update jobs set reader_id = coalesce(
        (select reader_id from jobs as script where script.is_script and script.id = jobs.parent_id), reader_id
      ) where parent_id is not null;

      -- A script repeats its statements' totals. It counts whole only where the log has none of them.
      create table scripts (job integer primary key, id text, plan_id integer, is_short integer);
      insert into scripts
        select rowid, id, plan_id,
          coalesce(bytes_billed > (select total(bytes_billed) from jobs where parent_id = script.id), 0)
        from jobs as script where is_script and exists (select 1 from jobs where parent_id = script.id);
      update jobs set is_accounted_for = 1 where rowid in (select job from scripts);
    `);
  }

  /** Of the jobs that did not fail, those whose text was read at table level only, by the reason. */
  fallbacks(): { error: string; runs: number }[] {
    return this.scratch
      .prepare<[], { error: string; runs: number }>(`
        select value ->> 'error' as error, sum(runs) as runs
        from (select plan_id, sum(runs) as runs from jobs where not is_accounted_for group by plan_id)
        join plans on plans.id = plan_id
        where error is not null group by error order by runs desc`)
      .all();
  }

  /** Forgets the jobs. Plans stay, so that no shape is analysed again. */
  clear(): void {
    this.scratch.exec(
      "drop index jobs_day; drop index jobs_script; drop index jobs_parent; drop table scripts; delete from jobs",
    );
  }

  close(): void {
    this.scratch.close();
  }
}
