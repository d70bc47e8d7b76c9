import { hash as digest } from "node:crypto";
import { LRUCache } from "lru-cache";
import { KINDS_THAT_WRITE_NOTHING } from "#catalog/model/job-pattern.ts";
import type { CoveredSpan } from "#catalog/model/jobs.ts";
import { fullName, type TableRef } from "#catalog/model/names.ts";
import { type Catalog, identifyName, progressOf, storeDerivation } from "#catalog/store";
import { write, writeInBatches } from "#db/write.ts";
import { addCoverage, readLogCoverage, saveLogVersion } from "../coverage.ts";
import type { JobStep } from "./job-plan.ts";
import { COST_COLUMNS, type Stage } from "./stage.ts";
import { type Activity, storeDay } from "./store-day.ts";
import { noteExistence, storePattern, storeReader } from "./store-pattern.ts";

const PAGE = 5000;
const NAMES_REMEMBERED = 10_000;

export const timesLogStored = progressOf("usage: times stored", 0);

interface StagedTimes {
  id: number;
  readerId: number;
  firstAt: number;
  lastAt: number;
}

interface Checkpoint {
  source: string;
  covered: CoveredSpan[];
  version?: string;
  signal: AbortSignal;
}

/**
 * Moves the staged jobs into the catalog. Each day is one transaction and coverage is stored last, so a crash never
 * leaves a day half stored, or covered without its reads.
 */
export async function storeStage(catalog: Catalog, stage: Stage, checkpoint: Checkpoint): Promise<void> {
  const { source, covered, version, signal } = checkpoint;
  await write(catalog.db, () => timesLogStored.save(catalog, timesLogStored.read(catalog) + 1));
  const storeEach = async <Row>(query: string, store: (row: Row) => void) => {
    for (const page of pagesOf<Row>(stage, query)) {
      await writeInBatches(catalog.db, page, (row) => {
        signal.throwIfAborted();
        store(row);
      });
    }
  };

  const keepReader = stage.scratch.prepare("insert or replace into stored_readers values (?, ?)");
  await storeEach<StagedTimes>(
    "select reader_id as id, max(last_at) as lastAt from jobs group by reader_id",
    (seen) => keepReader.run(seen.id, storeReader(catalog, stage.readers.get(seen.id), seen.lastAt)),
  );

  const nameIds = new LRUCache<string, number, TableRef>({
    max: NAMES_REMEMBERED,
    memoMethod: (_, __, { context: table }) => identifyName(catalog, table),
  });
  const idOfName = (table: TableRef) =>
    nameIds.memo(`${table.project}\n${table.dataset}\n${table.table}`, { context: table });
  const keepPattern = stage.scratch.prepare("insert or replace into stored_patterns values (?, ?, ?)");
  await storeEach<StagedTimes>(PLANS, (seen) => {
    const steps = stepsWorthKeeping(stage.plans.get(seen.id).steps);
    // A script has one bill, which goes to the last table that it builds.
    const billed = steps.findLast(({ target }) => target) ?? steps[0];
    for (const step of steps) {
      const patternId = storePattern(catalog, step, idOfName);
      keepPattern.run(seen.id, patternId, Number(step === billed));
      if (step.outcome === "done") noteExistence(catalog, patternId, seen.firstAt);
      handToLineage(catalog, step, { ...seen, source, actor: stage.readers.get(seen.readerId).account });
    }
  });

  const coverage = { stored: readLogCoverage(catalog), read: covered };
  const activity = stage.scratch.prepare<[object], Activity>(ACTIVITY).raw();
  const outside = stage.scratch.prepare<[object], number>(JOBS_OUTSIDE).pluck();
  await storeEach<StagedTimes & { jobCount: number }>(DAYS, ({ id, ...totals }) =>
    storeDay(
      catalog,
      {
        ...stage.days.get(id),
        ...totals,
        activity: (part, from, to) =>
          activity.iterate({ id, from, to, isBetween: Number(part === "between") }),
        jobsOutside: (from, to) => outside.get({ id, from, to }) ?? 0,
      },
      coverage,
    ),
  );

  await write(catalog.db, () => {
    for (const span of covered) addCoverage(catalog, span);
    saveLogVersion(catalog, source, version);
  });
}

/** Beside a single `max`, SQLite takes a bare column from the row that has it: here the latest reader. */
const PLANS = `
  select id, firstAt, max(lastAt) as lastAt, readerId from (
    select plan_id as id, reader_id as readerId, max(last_at) as lastAt,
      min(min(first_at)) over (partition by plan_id) as firstAt
    from jobs where not is_accounted_for group by plan_id, reader_id
  ) group by id`;

const DAYS = `
  select day_id as id, sum(runs) as jobCount, min(first_at) as firstAt, max(last_at) as lastAt
  from jobs group by day_id`;

/** The failure is likewise the latest job's. */
const ACTIVITY = `
  select patterns.stored_id, readers.stored_id, sum(runs), max(last_at), failure,
    ${COST_COLUMNS.map((cost) => `sum(iif(bears_cost, ${cost}, null))`)}
  from jobs
  cross join stored_patterns as patterns using (plan_id)
  cross join stored_readers as readers using (reader_id)
  where day_id = :id and not is_accounted_for and (last_at >= :from and first_at <= :to) = :isBetween
  group by 1, 2`;

const JOBS_OUTSIDE = "select sum(runs) from jobs where day_id = :id and (last_at < :from or first_at > :to)";

/** The scratch database cannot be written while one of its queries is open, so the rows are set aside first. */
function* pagesOf<Row>({ scratch }: Stage, query: string): Generator<Row[]> {
  scratch.exec(`drop table if exists pending; create table pending as ${query}`);
  const select = scratch.prepare<[number, number], Row>("select * from pending where rowid > ? limit ?");
  for (let done = 0; ; done += PAGE) {
    const page = select.all(done, PAGE);
    if (page.length === 0) return;
    yield page;
  }
}

/** Those that concern a table. A job that failed before it named any is still its pipeline's failure. */
function stepsWorthKeeping(steps: JobStep[]): JobStep[] {
  const kept = steps.filter(
    ({ reads, target, incomplete, strays }) => reads.length > 0 || target || incomplete || strays?.length,
  );
  return kept.length > 0 ? kept : steps.filter(({ outcome }) => outcome === "failed").slice(0, 1);
}

function handToLineage(
  catalog: Catalog,
  step: JobStep,
  seen: StagedTimes & { source: string; actor: string },
): void {
  const { kind, outcome, target, parents, replaces, query } = step;
  // A view's parents come from its present definition.
  if (!target || outcome !== "done" || kind === "create-view" || KINDS_THAT_WRITE_NOTHING.includes(kind))
    return;
  if (parents.length === 0 && !replaces) return;
  // Without SQL, or through temporary tables, jobs of one shape may have different parents.
  const identity = [query?.shape ?? kind, ...parents.map(({ table }) => fullName(table))];
  storeDerivation(catalog, {
    origin: "job",
    source: seen.source,
    key: digest("sha1", identity.join("\n"), "base64url"),
    sql: step.withLiterals ?? query?.sql,
    actor: seen.actor || undefined,
    firstSeenAt: seen.firstAt,
    lastSeenAt: seen.lastAt,
    target,
    parents,
    replaces,
  });
}
