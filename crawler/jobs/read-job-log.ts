import type { Catalog } from "#catalog/catalog.ts";
import { countOf } from "#catalog/model/format.ts";
import type { JobLog, JobLogContext } from "#catalog/model/jobs.ts";
import type { Problem } from "#catalog/model/source.ts";
import { readCoverage } from "#catalog/usage/coverage.ts";
import { datasetPlaces } from "#catalog/usage/places.ts";
import { oldestKept } from "#catalog/usage/prune.ts";
import { Stage } from "#catalog/usage/writer/stage.ts";
import { storeStage } from "#catalog/usage/writer/store-stage.ts";
import { countUnloggedStatements } from "#catalog/usage/writer/unlogged-statements.ts";
import type { RunLog } from "../run-log.ts";
import { KnownTables } from "./known-tables.ts";
import { tellingParts } from "./readers.ts";
import { jobStager } from "./stage-job.ts";
import { traceTemporaryTables } from "./temporary-tables.ts";

/** Streams a source's jobs into the catalog: their reads and writes, and the lineage that they show. */
export async function readJobLog(
  catalog: Catalog,
  jobLog: JobLog,
  log: RunLog,
  { signal, knownVersion, operator }: Pick<JobLogContext, "signal" | "knownVersion" | "operator">,
): Promise<void> {
  const { source } = log.run;
  const kept = { from: oldestKept(catalog), to: catalog.now() };
  const records = jobLog.read({
    knownVersion,
    coverage: readCoverage(catalog),
    datasets: datasetPlaces(catalog).flatMap(({ location, ...place }) =>
      location && place.source === source ? { ...place, location } : [],
    ),
    telling: tellingParts(catalog.settings.usage),
    isSweep: log.run.fullSweep || operator !== undefined,
    operator,
    now: kept.to,
    meter: log.run,
    signal,
  });

  const known = new KnownTables(catalog);
  const stage = new Stage();
  const stageJob = jobStager(stage, known, catalog.settings.usage);
  const fallbacks = new Map<string, number>();
  let jobCount = 0;
  try {
    await log.update({ activity: "Reading the job log" });
    for await (const record of records) {
      signal.throwIfAborted();
      if (record.type === "problem") log.addProblem(record.problem);
      else if (record.type === "job") {
        if (record.job.lastAt >= kept.from) stageJob(record.job);
        jobCount += record.job.runs;
        if (log.isDue) await log.update({ activity: `Reading the job log: ${countOf(jobCount, "job")}` });
      } else {
        stage.settle();
        traceTemporaryTables(stage, known);
        countUnloggedStatements(stage);
        for (const { error, runs } of stage.fallbacks())
          fallbacks.set(error, runs + (fallbacks.get(error) ?? 0));
        const covered = record.covered
          .map((span) => ({ ...span, from: Math.max(span.from, kept.from), to: Math.min(span.to, kept.to) }))
          .filter(({ from, to }) => from < to);
        await storeStage(catalog, stage, { source, covered, version: record.version, signal });
        stage.clear();
      }
    }
  } finally {
    stage.close();
  }
  if (fallbacks.size > 0) log.addProblem(noticeOfFallbacks(fallbacks, jobCount));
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
