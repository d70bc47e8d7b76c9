// Log filters and exclusions drop entries silently. So "no reads" in an audit log is trusted only between two reads
// that the job log knows of and that the audit log shows too.

import { gapsIn, type Span } from "#catalog/model/jobs.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { DAY, dayOf } from "#catalog/util/time.ts";
import { count, object, text } from "../../shared/json.ts";
import type { BigQueryApi } from "../api/api.ts";
import { regionView, timestamp } from "../api/query.ts";
import { arrayOf, createdWithin, type LogPlace } from "../job-log/queries.ts";
import { timeOf } from "../job-log/rows.ts";
import { jsonRows, rowsInParts } from "../job-log/windows.ts";

/** The busiest, since those are what people exclude to save money. */
const ACCOUNTS_PER_DAY = 10;

/** How long the audit log is trusted after the last known read that it showed. */
export const PROOF_VALID_MS = 7 * DAY;

export interface KnownRead {
  /** The table's. */
  project: string;
  account: string;
  jobName: string;
  at: number;
}

/** Only jobs that surely leave an entry, and in one project's log. DML lists its target without reading it. */
function knownReadsQuery(
  { project, location }: LogPlace,
  span: Span,
  endedBy: number,
  ours: string[],
): string {
  return `WITH known_reads AS (
  SELECT STRUCT(job_id, creation_time) AS job, user_email, ARRAY(
    SELECT DISTINCT listed.project_id FROM UNNEST(referenced_tables) AS listed
    WHERE NOT REGEXP_CONTAINS(CONCAT(listed.dataset_id, '.', listed.table_id), '^_|^region-|INFORMATION_SCHEMA|[.]__')
  ) AS table_projects
  FROM ${regionView(project, location, "JOBS")}
  WHERE ${createdWithin("creation_time", span)} AND end_time < ${timestamp(endedBy)}
    AND statement_type IN ('SELECT', 'CREATE_TABLE_AS_SELECT') AND error_result.reason IS NULL
    AND cache_hit IS NOT TRUE AND total_bytes_processed > 0
)
SELECT TO_JSON_STRING(STRUCT(
  table_project, user_email, COUNT(*) AS job_count,
  ANY_VALUE(job HAVING MIN job.creation_time) AS first_job, ANY_VALUE(job HAVING MAX job.creation_time) AS last_job
)) AS json
FROM known_reads, UNNEST(table_projects) AS table_project
WHERE ARRAY_LENGTH(table_projects) = 1 AND table_project IN UNNEST(${arrayOf(ours)})
GROUP BY DATE(job.creation_time), table_project, user_email`;
}

/** Of each day and project, the first and last read by each of its busiest accounts. */
export async function knownReads(
  api: BigQueryApi,
  places: LogPlace[],
  span: Span,
  endedBy: number,
): Promise<KnownRead[]> {
  const readers: [string, { jobCount: number; reads: KnownRead[] }][] = [];
  for (const place of places) {
    const query = (part: Span) => knownReadsQuery(place, part, endedBy, api.settings.projects);
    for await (const row of rowsInParts(span, (part) => jsonRows(api, place, query(part)))) {
      const project = text(row.table_project) ?? "";
      const reads = [row.first_job, row.last_job].map(object).map((job) => ({
        project,
        account: text(row.user_email) ?? "",
        jobName: `projects/${place.project}/jobs/${text(job.job_id)}`,
        at: timeOf(job.creation_time) ?? span.from,
      }));
      readers.push([
        `${project} ${dayOf(reads[0]?.at ?? 0)}`,
        { jobCount: count(row.job_count) ?? 0, reads },
      ]);
    }
  }
  return [...groupBy(readers).values()].flatMap((ofDay) =>
    ofDay
      .sort((a, b) => b.jobCount - a.jobCount)
      .slice(0, ACCOUNTS_PER_DAY)
      .flatMap(({ reads }) => reads),
  );
}

export interface CheckedRead extends Pick<KnownRead, "account" | "at"> {
  isShown: boolean;
}

/**
 * Google drops an entry now and then. That is not a gap if the log has the same account's other read, and a later one.
 */
export function withoutIsolatedLosses(reads: CheckedRead[]): CheckedRead[] {
  const keyOf = ({ account, at }: CheckedRead) => `${account} ${dayOf(at)}`;
  const shown = reads.filter(({ isShown }) => isShown);
  const logged = new Set(shown.map(keyOf));
  const lastShown = shown.reduce((last, { at }) => Math.max(last, at), 0);
  return reads.filter((read) => read.isShown || read.at > lastShown || !logged.has(keyOf(read)));
}

/** The parts of `whole` in which the log is shown to work. `reads` are all that are known in it, outside `proven`. */
export function provenIn(whole: Span, reads: CheckedRead[], proven: Span[]): Span[] {
  const last = reads.reduce<CheckedRead | undefined>((a, b) => (a && a.at > b.at ? a : b), undefined);
  const marks = [
    ...reads,
    ...proven.filter(({ to }) => to >= whole.from).map(({ from }) => ({ at: from, isShown: true })),
    { at: whole.to, isShown: last?.isShown === true && whole.to - last.at <= PROOF_VALID_MS },
  ].sort((a, b) => a.at - b.at);
  const spans = marks.flatMap(({ at, isShown }, index) => {
    const next = marks[index + 1];
    return isShown && next?.isShown ? { from: at, to: next.at } : [];
  });
  return gapsIn(whole, gapsIn(whole, spans));
}
