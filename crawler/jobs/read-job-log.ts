import { hash as digest } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Problem } from "#catalog/model/crawl.ts";
import type { Checkpoint, Job, JobLog, JobLogContext } from "#catalog/model/jobs.ts";
import { JobTimes, verifiedCoverage } from "#catalog/model/log-gaps.ts";
import { fullName, type TableRef } from "#catalog/model/names.ts";
import type { UsageSettings } from "#catalog/model/settings/usage.ts";
import { type Catalog, inSnapshot } from "#catalog/store";
import {
  countUnloggedStatements,
  datasetPlaces,
  explainedForScratch,
  oldestKept,
  readLogCoverage,
  retractFuture,
  Stage,
  storedJobTimes,
  storeStage,
} from "#catalog/usage";
import { countOf, formatDuration } from "#catalog/util/format.ts";
import { CLOCK_TOLERANCE } from "#catalog/util/time.ts";
import type { RunLog } from "../run-log.ts";
import { shapeOf } from "../sql/redact.ts";
import { planWithLiterals } from "./kept-literals.ts";
import { KnownTables } from "./known-tables.ts";
import { jobPlanOf } from "./plan.ts";
import { readerHints, readerOf } from "./readers.ts";
import { temporariesOf, traceTemporaryTables } from "./temporary-tables.ts";

const TEXTS_REMEMBERED = 50_000;
const JOBS_PER_SNAPSHOT = 200;

/** Returns a function that cleans a job and puts it on the stage. Jobs that do the same are analysed once. */
function jobStager(stage: Stage, known: KnownTables, settings: UsageSettings): (job: Job) => void {
  // A dashboard sends the very same text all day, and a pipeline every night.
  const shapes = new LRUCache<string, string, string>({
    max: TEXTS_REMEMBERED,
    memoMethod: (_, __, { context: sql }) => shapeOf(sql),
  });
  // Each run of a script has a dataset of its own for its temporary tables, and each query a result of its own.
  const sourceName = (table: TableRef) => (known.isAnonymous(table) ? table.table : fullName(table));
  const destinationName = (table?: TableRef) => table && (known.isAnonymous(table) ? "_" : fullName(table));

  return (job) => {
    const { project, type, statementType, outcome, sql, destination, reads, materializedViews } = job;
    const shape =
      sql === undefined ? undefined : shapes.memo(digest("sha256", sql, "base64url"), { context: sql });
    const action = [
      shape,
      project,
      type,
      statementType,
      outcome,
      destinationName(destination),
      materializedViews?.map(fullName).sort(),
      ...reads.map(sourceName).sort(),
    ];
    const planId = stage.plans.idOf(digest("sha1", action.join("\n"), "base64url"), () =>
      jobPlanOf(job, known, { shape }),
    );
    const temporaries = temporariesOf(job, known, () => stage.plans.get(planId));
    stage.add(job, readerOf(job, settings), planWithLiterals(stage, planId, job, settings), temporaries);
  };
}

/** Streams a source's jobs into the catalog: their reads and writes, and the lineage that they show. */
export async function readJobLog(
  catalog: Catalog,
  jobLog: JobLog,
  log: RunLog,
  { signal, knownVersion, operator }: Pick<JobLogContext, "signal" | "knownVersion" | "operator">,
): Promise<void> {
  const { source } = log.run;
  const now = await warehouseTime(catalog, jobLog, log, signal);
  const wasRetracted = await retractFuture(catalog, now);
  const kept = { from: oldestKept(catalog), to: now };
  const records = jobLog.read({
    knownVersion: wasRetracted ? undefined : knownVersion,
    coverage: readLogCoverage(catalog),
    datasets: datasetPlaces(catalog).flatMap(({ location, ...place }) =>
      location && place.source === source ? { ...place, location } : [],
    ),
    readerHints: readerHints(catalog.settings.usage),
    keepLiteralsFor: catalog.settings.usage.keepLiteralsFor,
    isSweep: log.run.fullSweep || operator !== undefined,
    operator,
    now,
    meter: log.run,
    signal,
  });

  const known = new KnownTables(catalog);
  const stage = new Stage();
  const stageJob = jobStager(stage, known, catalog.settings.usage);
  const waiting: Job[] = [];
  const stageWaiting = () =>
    inSnapshot(catalog, () => {
      for (const job of waiting.splice(0)) stageJob(job);
    });
  const fallbacks = new Map<string, number>();
  let jobCount = 0;
  let read = new JobTimes();
  try {
    await log.update({ activity: "Reading the job log" });
    for await (const record of records) {
      signal.throwIfAborted();
      if (record.type === "problem") log.addProblem(record.problem);
      else if (record.type === "job") {
        if (record.job.lastAt >= kept.from && waiting.push(record.job) === JOBS_PER_SNAPSHOT) stageWaiting();
        read.add(record.job);
        jobCount += record.job.runs;
        if (log.isDue) await log.update({ activity: `Reading the job log: ${countOf(jobCount, "job")}` });
      } else {
        stageWaiting();
        stage.settle();
        traceTemporaryTables(stage, known);
        countUnloggedStatements(stage);
        for (const { error, runs } of stage.fallbacks())
          fallbacks.set(error, runs + (fallbacks.get(error) ?? 0));
        const believed = believedAt(catalog, record, read);
        for (const problem of believed.problems) log.addProblem(problem);
        const covered = believed.covered
          .map((span) => ({ ...span, from: Math.max(span.from, kept.from), to: Math.min(span.to, kept.to) }))
          .filter(({ from, to }) => from < to);
        // Storing no version makes the next crawl read a truncated log again, and report it again.
        const version = believed.problems.every(({ notice }) => notice) ? record.version : undefined;
        await storeStage(catalog, stage, { source, covered, version, signal });
        stage.clear();
        read = new JobTimes();
      }
    }
  } catch (error) {
    throw explainedForScratch(error);
  } finally {
    stage.close();
  }
  if (fallbacks.size > 0) log.addProblem(noticeOfFallbacks(fallbacks, jobCount));
}

async function warehouseTime(catalog: Catalog, jobLog: JobLog, log: RunLog, signal: AbortSignal) {
  const own = catalog.now();
  const now = (await jobLog.now?.({ now: own, meter: log.run, signal })) ?? own;
  if (Math.abs(own - now) > CLOCK_TOLERANCE) {
    const message = `It is ${formatDuration(Math.abs(own - now))} ${own > now ? "ahead of" : "behind"} the warehouse's. No table can be removed until it is set right.`;
    log.addProblem({ subject: "This machine's clock", message });
  }
  return now;
}

function believedAt(catalog: Catalog, checkpoint: Checkpoint, read: JobTimes) {
  const { covered, claimed = [] } = checkpoint;
  // Claimed coverage is checked against the log's past activity. A live log claims none, so its many checkpoints skip
  // loading that.
  const since =
    claimed.length > 0
      ? 0
      : covered.reduce((first, { from }) => Math.min(first, from), Number.MAX_SAFE_INTEGER);
  const jobs = storedJobTimes(catalog, [...covered, ...claimed], since);
  return verifiedCoverage(checkpoint, { read, stored: { jobs, coverage: readLogCoverage(catalog) } });
}

function noticeOfFallbacks(fallbacks: Map<string, number>, jobCount: number): Problem {
  const total = [...fallbacks.values()].reduce((sum, runs) => sum + runs);
  const [reason] = [...fallbacks].reduce((most, other) => (other[1] > most[1] ? other : most));
  return {
    subject: "Job log",
    message:
      `The text of ${countOf(total, "job")}, out of ${countOf(jobCount, "job")}, was read at table level only. ` +
      `The reads count, but have no columns and no stored SQL. The commonest reason: ${reason}`,
    notice: true,
  };
}
