import type { Catalog } from "#catalog/store";
import { formatInstant } from "#catalog/util/format.ts";
import { forEachPaced } from "#catalog/util/pacing.ts";
import { DAY } from "#catalog/util/time.ts";
import { preparedFor } from "#db/queries.ts";
import { placesOfJob } from "../job-places.ts";
import {
  type AlertTarget,
  alertNameOf,
  type HealthFinding,
  ignoredBefore,
  targetsOfName,
} from "./finding.ts";
import { checkLoggedWrites } from "./logged-writes.ts";

interface Job {
  id: number;
  name: string;
}

interface Run {
  id: number;
  outcome: "failed" | "succeeded";
  at: number;
  failure: string | null;
  /** JSON: the ids of their names. */
  outputs: string;
}

const statements = preparedFor((db) => ({
  jobsThatFailed: db.$prepare<[heardSince: number], Job>(`
    select id, name from pipeline_jobs
    where id in (select job_id from pipeline_runs where outcome = 'failed') and heard_at >= ?`),
  endedRuns: db.$prepare<[jobId: number], Run>(`
    select id, outcome, at, failure,
      (select json_group_array(name_id) from run_tables where run_id = runs.id and role = 'output') as outputs
    from pipeline_runs as runs where job_id = ? and outcome in ('failed', 'succeeded') order by at desc, key desc`),
  // A failed step, or a failed test that the run reported, has an alert of its own that says more.
  isExplained: db
    .$prepare<[runId: number], number>(`
      select exists (
          select 1 from pipeline_runs as step
          where step.source = runs.source and step.parent_key = runs.key and +step.outcome = 'failed')
        or exists (
          select 1 from run_tables cross join tests using (name_id) cross join test_results on test_id = tests.id
          where run_id = runs.id and role = 'input' and test_results.at = runs.at and test_results.outcome = 'failed')
      from pipeline_runs as runs where id = ?`)
    .pluck(),
}));

/** A table has one finding, however many jobs and logs say that writing it fails. */
export async function checkRuns(catalog: Catalog): Promise<HealthFinding[]> {
  const findings = new Map((await checkLoggedWrites(catalog)).map((finding) => [finding.key, finding]));
  await forEachPaced(statements(catalog.db).jobsThatFailed.all(ignoredBefore(catalog)), (job) => {
    for (const finding of checkJob(catalog, job)) {
      const since = Math.min(finding.since, findings.get(finding.key)?.since ?? finding.since);
      findings.set(finding.key, { ...finding, since });
    }
  });
  return [...findings.values()];
}

/** By asset, the runs that failed since it was last written. With no subject, it is the job as a whole. */
function failureStreaks(catalog: Catalog, newestFirst: Run[]) {
  const assetsOf = (run: Run): AlertTarget[] =>
    JSON.parse(run.outputs)
      .flatMap((nameId: number) => targetsOfName(catalog.db).all(nameId))
      .filter(({ node }: AlertTarget) => node > 0);
  // Airflow's FAIL event names no tables, so it applies to those that the job last named.
  const lastNaming = newestFirst.find(({ outputs }) => outputs !== "[]");
  const usual = lastNaming ? assetsOf(lastNaming) : [];
  const oldest = (newestFirst[0]?.at ?? 0) - catalog.settings.health.silentDays * DAY;

  const streaks = new Map<number | undefined, { subject?: AlertTarget; last: Run; runs: Run[] }>();
  const recovered = new Set<number | undefined>();
  for (const run of newestFirst) {
    const subjects = run.outputs === "[]" ? usual : assetsOf(run);
    if (run.outcome === "succeeded") {
      for (const node of [undefined, ...subjects.map(({ node }) => node)]) recovered.add(node);
      continue;
    }
    for (const subject of subjects.length > 0 ? subjects : [undefined]) {
      const streak = streaks.get(subject?.node) ?? { subject, last: run, runs: [] };
      if (recovered.has(subject?.node) || streak.last.at < oldest) continue;
      streak.runs.push(run);
      streaks.set(subject?.node, streak);
    }
  }
  return [...streaks.values()];
}

function checkJob(catalog: Catalog, job: Job): HealthFinding[] {
  const { endedRuns, isExplained } = statements(catalog.db);
  const streaks = failureStreaks(catalog, endedRuns.all(job.id)).filter(
    ({ subject, last }) => subject || !isExplained.get(last.id),
  );
  const alsoTellsOf = streaks.length > 0 ? placesOfJob(catalog, job.id) : [];
  return streaks.map(({ subject, last, runs }) => {
    const times = runs.length > 1 ? ` ${runs.length} times in a row, last` : "";
    return {
      key: subject ? `table ${subject.node}` : `job ${job.id}`,
      subject,
      alsoTellsOf,
      severity: "red",
      title: subject ? `Writing ${alertNameOf(subject)} fails` : `The job ${job.name} fails`,
      detail: `${subject ? `The job ${job.name}` : "It"} failed${times} at ${formatInstant(last.at)}.`,
      failure: last.failure,
      since: runs.at(-1)?.at ?? last.at,
    };
  });
}
