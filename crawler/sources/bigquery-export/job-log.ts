import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Problem } from "#catalog/model/crawl.ts";
import {
  ANY,
  type CoveredSpan,
  type JobLog,
  type JobLogContext,
  type JobLogRecord,
  LOG_KINDS,
} from "#catalog/model/jobs.ts";
import { JobTimes, verifiedCoverage } from "#catalog/model/log-gaps.ts";
import type { Diagnosis } from "#catalog/model/source.ts";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import { countOf, formatInstant } from "#catalog/util/format.ts";
import { CLOCK_TOLERANCE, DAY } from "#catalog/util/time.ts";
import { parseInput } from "#catalog/util/validation.ts";
import { jobOf, locationOf, timeOf } from "../bigquery/job-log/rows.ts";
import { type JsonObject, text } from "../shared/json.ts";
import { COVERAGE_FILE, JOBS_FILE, ROUTINES_FILE } from "./format.ts";
import { readExportedJson } from "./manifest.ts";
import { NdjsonFile } from "./ndjson.ts";

const NOT_COVERED = "The jobs that were read count, but no day is taken as fully covered by this export.";
const EMPTY = "The file holds no job, which is what a failed export leaves.";

/**
 * If the log has jobs up to this far in the future, the log is taken to be right and this machine's clock to be behind.
 */
const NEAR_FUTURE = 30 * DAY;

const time = z
  .string()
  .transform(timeOf)
  .pipe(z.number({ error: "must be a time such as 2026-01-31T00:00:00Z" }));
const coverageFormat = z
  .array(
    z
      .object({
        log: z.enum(LOG_KINDS).default("jobs"),
        project: z.string().min(1),
        location: z.string().transform(locationOf).pipe(z.string()),
        from: time,
        to: time,
        proven: z.boolean().default(false),
        idle: z.boolean().default(false),
      })
      .refine(({ from, to }) => from <= to, { error: "ends before it starts" }),
  )
  .transform((spans) =>
    // An audit log can miss reads silently, so its span counts only if it contains reads that are known from the job
    // log.
    spans.flatMap(({ proven, ...span }) => (proven || span.log !== "audit" ? span : [])),
  );

export function exportedJobLog(folder: string): JobLog {
  return {
    async expected() {
      const { spans, problem } = await readSpans(folder);
      if (problem) return undefined;
      return {
        projects: [...new Set(spans.flatMap(({ log, project }) => (log === "jobs" ? project : [])))],
        organization: spans.some(({ log }) => log === "organization"),
      };
    },
    read: (context) => readJobs(folder, context),
  };
}

async function readSpans(
  folder: string,
): Promise<{ spans: z.output<typeof coverageFormat>; problem?: Problem }> {
  const failed = (message: string) => ({
    spans: [],
    problem: { subject: join(folder, COVERAGE_FILE), message: message.replace(/\.?$/, ".") },
  });
  let json: unknown;
  try {
    json = await readExportedJson(folder, COVERAGE_FILE);
    return json === undefined
      ? failed("The file does not exist")
      : { spans: parseInput(coverageFormat, json) };
  } catch (error) {
    const shape = json === undefined ? "" : 'It is not a list of {"project", "location", "from", "to"}: ';
    return failed(shape + messageOf(error));
  }
}

export async function* readJobs(
  folder: string,
  context: Pick<JobLogContext, "knownVersion" | "readerHints" | "keepLiteralsFor" | "now"> & {
    signal?: AbortSignal;
  },
): AsyncGenerator<JobLogRecord> {
  const jobs = new NdjsonFile(folder, JOBS_FILE);
  const stamp = () => stampOf([...jobs.paths(), join(folder, COVERAGE_FILE)]);
  const before = stamp();
  // The labels are part of the version: different ones may identify different readers, so the log must be read again.
  // So are the routines, as the jobs' lineage runs through them.
  const routines = stampOf(new NdjsonFile(folder, ROUTINES_FILE).paths());
  const version = `${before} ${context.readerHints.labels}${routines}${context.keepLiteralsFor ?? ""}`;
  if (before === "" || version === context.knownVersion) return;

  const { spans, problem } = await readSpans(folder);
  const limit = context.now + CLOCK_TOLERANCE;
  let latest: number | undefined;
  let futureJobs = 0;
  for await (const job of jobs.read((row) => jobOf(row, placeOf(row)), context.signal)) {
    if (job.lastAt <= limit) {
      latest = Math.max(latest ?? 0, job.lastAt);
      yield { type: "job", job };
      continue;
    }
    // Continuing would claim coverage up to the present while missing the latest reads.
    if (job.lastAt < limit + NEAR_FUTURE && spans.some(({ to }) => to > job.lastAt))
      throw clockBehind(folder, job.lastAt, context.now);
    futureJobs += job.runs;
  }
  if (futureJobs > 0) {
    const message = `${countOf(futureJobs, "job is", "jobs are")} dated in the future, and left out. It is ${formatInstant(context.now)} by this machine's clock.`;
    yield { type: "problem", problem: { subject: join(folder, JOBS_FILE), message, notice: true } };
  }

  // Nothing tells which day a damaged line was of.
  const changed = stamp() !== before && {
    subject: folder,
    message: "The job log changed while it was read.",
  };
  const empty = latest === undefined &&
    futureJobs === 0 &&
    spans.length > 0 && { subject: join(folder, JOBS_FILE), message: EMPTY, notice: true };
  const problems = [problem, jobs.problem ?? empty, changed].filter((each) => !!each);
  for (const each of problems)
    yield { type: "problem", problem: { ...each, message: `${each.message} ${NOT_COVERED}` } };
  if (problems.length > 0) return yield { type: "checkpoint", covered: [] };

  const covered: CoveredSpan[] = [];
  const claimed: CoveredSpan[] = [];
  for (const { idle, ...span } of spans) {
    // A span that ends in the future is the range of a query, which ran at some earlier time.
    const to = span.to > context.now ? (latest ?? span.from) : span.to;
    if (span.from < to) (idle || jobs.isVerified ? covered : claimed).push({ ...span, to });
  }
  // Jobs that were cut off because the clock was behind must be read once the clock is right.
  const writtenAt = statSync(join(folder, COVERAGE_FILE)).mtimeMs;
  const isCutOff =
    futureJobs > 0 || spans.some(({ to }) => to > context.now && to < writtenAt + CLOCK_TOLERANCE);
  yield { type: "checkpoint", covered, claimed, version: isCutOff ? undefined : version };
}

function clockBehind(folder: string, jobAt: number, now: number): HeliosError {
  return new HeliosError(
    "invalid",
    `The job log in ${folder} covers a job of ${formatInstant(jobAt)}, but it is ${formatInstant(now)} by this machine's clock. Set the clock right, or correct that job's time.`,
  );
}

/** Reads the whole log, since damage can be anywhere in it. */
export async function diagnoseJobLog(folder: string): Promise<Diagnosis[]> {
  const problems: Problem[] = [];
  const evidence = { read: new JobTimes(), stored: { jobs: new JobTimes(), coverage: [] } };
  const context = { knownVersion: undefined, now: Date.now(), readerHints: { labels: [], idWords: [] } };
  let jobCount: number | undefined;
  try {
    for await (const record of readJobs(folder, context)) {
      jobCount = (jobCount ?? 0) + (record.type === "job" ? record.job.runs : 0);
      if (record.type === "job") evidence.read.add(record.job);
      else if (record.type === "problem") problems.push(record.problem);
      else problems.push(...verifiedCoverage(record, evidence).problems);
    }
  } catch (error) {
    if (!(error instanceof HeliosError)) throw error;
    problems.push({ subject: "Job log", message: error.message });
  }
  const faults = problems.map(
    ({ notice, ...fault }): Diagnosis => ({ ...fault, outcome: notice ? "warning" : "failed" }),
  );
  if (jobCount === undefined || faults.length > 0) return faults;
  return [{ subject: join(folder, JOBS_FILE), outcome: "ok", message: `Jobs: ${jobCount}.` }];
}

/** Differs whenever one of the files is written or replaced. Empty if none exists. */
function stampOf(paths: string[]): string {
  return paths
    .filter(existsSync)
    .map((path) => statSync(path))
    .map(({ size, mtimeMs, ctimeMs }) => `${size} ${mtimeMs} ${ctimeMs}`)
    .join(" ");
}

function placeOf(row: JsonObject) {
  const log = LOG_KINDS.find((kind) => kind === row.log) ?? "jobs";
  const project = text(row.project_id) ?? "";
  if (!project && log !== "audit") throw new HeliosError("invalid", "The job has no project_id.");
  // The JOBS view has no column for its location, so a row may lack one.
  return { log, project, location: locationOf(row.location) ?? ANY };
}
