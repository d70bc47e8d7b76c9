import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Problem } from "#catalog/model/crawl.ts";
import { ANY, type CoveredSpan, type Job, type JobLogContext, type LogKind } from "#catalog/model/jobs.ts";
import type { DatasetRef } from "#catalog/model/names.ts";
import { DAY, dayOf, HISTORY_DAYS } from "#catalog/util/time.ts";
import { rowOf } from "../bigquery/job-log/rows.ts";
import type { BigQuerySource } from "../bigquery/source.ts";
import type { JsonObject } from "../shared/json.ts";
import { COVERAGE_FILE, JOBS_FILE } from "./format.ts";
import { readJobs } from "./job-log.ts";
import { writeLines } from "./ndjson.ts";

/** On each span of coverage, to tell this command's log from one that another tool keeps in the folder. */
const WRITER = "helios export";

/** What of a job may be written down. */
export interface JobPrivacy extends Pick<JobLogContext, "readerHints"> {
  cleanerFor(datasets: DatasetRef[]): (job: Job) => Job;
}

interface JobLogExport extends Pick<JobLogContext, "datasets" | "meter" | "signal"> {
  folder: string;
  staging: string;
  privacy: JobPrivacy;
  onProblem(problem: Problem): void;
}

/**
 * Reads the log from where the folder's earlier export ends, as a crawl does, and stages it with that export's
 * days. Returns how many jobs that makes, or null if it staged nothing.
 */
export async function writeJobLog(source: BigQuerySource, options: JobLogExport): Promise<number | null> {
  const { folder, staging, privacy, onProblem, datasets, meter, signal } = options;
  if (!source.settings.jobLog.enabled) return null;
  if (await holdsAnothersLog(folder)) {
    const message = `It was not written by this command, and stays as it is. Remove it and ${COVERAGE_FILE} to export the job log.`;
    onProblem({ subject: join(folder, JOBS_FILE), message, notice: true });
    return null;
  }

  const now = await source.jobLog.now({ now: Date.now(), meter, signal });
  const oldest = now - HISTORY_DAYS * DAY;
  const context = { knownVersion: undefined, readerHints: privacy.readerHints, now, datasets, meter, signal };
  const earlier: CoveredSpan[] = [];
  for await (const record of readJobs(folder, context)) {
    if (record.type === "checkpoint") earlier.push(...record.covered, ...(record.claimed ?? []));
  }
  const before = earlier.flatMap(({ log, project }) => (log === "jobs" ? project : []));
  const { projects = [], organization } = (await source.jobLog.expected(before, signal)) ?? {};

  const fresh: CoveredSpan[] = [];
  const freshAuditRows = new Set<string>();
  let jobCount = 0;
  const counted = (job: Job) => {
    jobCount += job.runs;
    return rowOf(job);
  };
  async function* rows(): AsyncGenerator<JsonObject> {
    const cleaned = privacy.cleanerFor(datasets);
    for await (const record of source.jobLog.read({ ...context, coverage: earlier, isSweep: true })) {
      if (record.type === "job") {
        if (record.job.log === "audit") freshAuditRows.add(keyOf(record.job));
        yield counted(cleaned(record.job));
      } else if (record.type === "checkpoint") fresh.push(...record.covered);
      else onProblem(record.problem);
    }
    for await (const record of readJobs(folder, context)) {
      if (record.type !== "job" || record.job.lastAt < oldest) continue;
      const { job } = record;
      const isReadAgain =
        job.log === "audit" ? freshAuditRows.has(keyOf(job)) : fresh.some((span) => holds(span, job));
      if (!isReadAgain) yield counted(job);
    }
  }
  await writeLines(join(staging, `${JOBS_FILE}.gz`), rows());

  const nothingOf = (log: LogKind) => (project: string) => ({
    log,
    project,
    location: ANY,
    from: now,
    to: now,
  });
  const spans = [
    ...joined([...earlier, ...fresh], oldest).filter(({ log, project }) =>
      log === "jobs" ? projects.includes(project) : log === "audit" || organization !== false,
    ),
    // Record the expected logs even if they could not be read, so that a crawl of this export knows that they are
    // missing.
    ...projects.map(nothingOf("jobs")),
    ...(organization ? (await source.resolveProjects()).projects.map(nothingOf("organization")) : []),
  ].map(({ from, to, ...place }) => ({
    ...place,
    ...(place.log === "audit" && { proven: true }),
    from: new Date(from).toISOString(),
    to: new Date(to).toISOString(),
    writer: WRITER,
  }));
  await writeFile(join(staging, COVERAGE_FILE), `${JSON.stringify(spans, null, 2)}\n`, { flush: true });
  return jobCount;
}

async function holdsAnothersLog(folder: string): Promise<boolean> {
  const has = (name: string) => existsSync(join(folder, name));
  if (has(JOBS_FILE)) return true;
  if (!has(COVERAGE_FILE)) return has(`${JOBS_FILE}.gz`);
  return !(await readFile(join(folder, COVERAGE_FILE), "utf8")).includes(JSON.stringify(WRITER));
}

/** An audit log is read also where it is not covered, so its rows are matched one by one. */
const keyOf = ({ lastAt, project, id }: Job) => `${dayOf(lastAt)} ${project} ${id}`;

const holds = ({ log, project, location, from, to }: CoveredSpan, job: Job) =>
  log === job.log &&
  from <= job.lastAt &&
  job.lastAt < to &&
  location === job.location &&
  (log === "organization" || project === job.project);

/** Joins the spans of one log that touch, and cuts off what lies before `oldest`. */
function joined(spans: CoveredSpan[], oldest: number): CoveredSpan[] {
  const all: CoveredSpan[] = [];
  for (const span of spans.filter(({ to }) => to > oldest).sort((a, b) => a.from - b.from)) {
    const touched = all.find(
      ({ log, project, location, to }) =>
        log === span.log && project === span.project && location === span.location && to >= span.from,
    );
    if (touched) touched.to = Math.max(touched.to, span.to);
    else all.push({ ...span, from: Math.max(span.from, oldest) });
  }
  return all;
}
