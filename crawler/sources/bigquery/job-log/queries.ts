// Each query gives one JSON column, shaped like a row of an export, so that both are read by the same code.
import type { JobLogContext, Span } from "#catalog/model/jobs.ts";
import { quoteString } from "#catalog/model/quoting.ts";
import { regionView, timestamp } from "../api/query.ts";

export interface LogPlace {
  project: string;
  location: string;
}

type ReaderHints = JobLogContext["readerHints"];

export const arrayOf = (words: string[]) => `ARRAY<STRING>[${words.map(quoteString).join(", ")}]`;

/** Always on the column by which the log is partitioned, so that only these days are billed. */
export const createdWithin = (column: string, { from, to }: Span) =>
  `${column} >= ${timestamp(from)} AND ${column} < ${timestamp(to)}`;

interface JobGrouping {
  view: string;
  condition: string;
  /** Columns that only a project's own log has, or only it can make use of. */
  own: Record<string, string>;
  /** True for a job that must not be grouped with others. */
  isSingle: string;
}

/** Jobs of one day that differ only in their times, costs and anonymous results cross the wire once. */
function grouped({ view, condition, own, isSingle }: JobGrouping, readerHints: ReaderHints): string {
  const keys = [
    "project_id",
    "user_email",
    "job_type",
    "statement_type",
    "state",
    "cache_hit",
    "reservation_id",
    ...Object.keys(own),
  ];
  return `WITH jobs AS (
  SELECT creation_time, job_id, project_id, user_email, job_type, statement_type, state, cache_hit, reservation_id,
    ${Object.entries(own)
      .map(([name, value]) => `${value} AS ${name}, `)
      .join("")}
    error_result.reason AS error_reason, referenced_tables, destination_table, total_bytes_billed, total_slot_ms,
    ARRAY(
      SELECT AS STRUCT label.key, label.value FROM UNNEST(labels) AS label
      WHERE label.key IN UNNEST(${arrayOf(readerHints.labels)}) ORDER BY label.key
    ) AS labels,
    ARRAY(
      SELECT AS STRUCT considered.table_reference, considered.chosen
      FROM UNNEST(materialized_view_statistics.materialized_view) AS considered WHERE considered.chosen
    ) AS chosen_views,
    IF(${isSingle}, job_id, REGEXP_EXTRACT(job_id, ${quoteString(readerHints.idWords.join("|"))})) AS id_key,
    IF(STARTS_WITH(destination_table.dataset_id, '_') AND STARTS_WITH(destination_table.table_id, 'anon'),
      NULL, TO_JSON_STRING(destination_table)) AS destination_key
  FROM ${view}
  WHERE ${condition}
)
SELECT TO_JSON_STRING(STRUCT(
  ${keys.join(", ")},
  STRUCT(error_reason AS reason) AS error_result,
  COUNT(*) AS job_count, MIN(creation_time) AS first_creation_time, MAX(creation_time) AS creation_time,
  MAX(job_id) AS job_id, ANY_VALUE(labels) AS labels, ANY_VALUE(referenced_tables) AS referenced_tables,
  STRUCT(ANY_VALUE(chosen_views) AS materialized_view) AS materialized_view_statistics,
  ANY_VALUE(destination_table HAVING MAX creation_time) AS destination_table,
  SUM(total_bytes_billed) AS total_bytes_billed, SUM(total_slot_ms) AS total_slot_ms
)) AS json
FROM jobs
GROUP BY DATE(creation_time), ${keys.join(", ")},
  error_reason, id_key, destination_key, TO_JSON_STRING(labels), TO_JSON_STRING(referenced_tables),
  TO_JSON_STRING(chosen_views)`;
}

export function jobsQuery({ project, location }: LogPlace, span: Span, readerHints: ReaderHints): string {
  return grouped(
    {
      view: regionView(project, location, "JOBS"),
      condition: createdWithin("creation_time", span),
      own: { query: "query", parent_job_id: "parent_job_id", session_id: "session_info.session_id" },
      // Scripts are followed statement by statement, and the sources of the others are asked for by id.
      isSingle: `job_type IN ('COPY', 'EXTRACT') OR statement_type = 'SCRIPT'
      OR parent_job_id IS NOT NULL OR session_info.session_id IS NOT NULL`,
    },
    readerHints,
  );
}

/** Jobs of other projects that touch `ours`, or may have: this view gives no sources for a copy or extract. */
export function organizationQuery(
  { project, location }: LogPlace,
  span: Span,
  readerHints: ReaderHints,
  { ours, alreadyRead }: { ours: string[]; alreadyRead: string[] },
): string {
  const isOurs = `IN UNNEST(${arrayOf(ours)})`;
  const condition = `${createdWithin("creation_time", span)}
    AND project_id NOT IN UNNEST(${arrayOf(alreadyRead)}) AND statement_type IS DISTINCT FROM 'SCRIPT'
    AND (job_type IN ('COPY', 'EXTRACT') OR destination_table.project_id ${isOurs}
      OR EXISTS (SELECT 1 FROM UNNEST(referenced_tables) AS listed WHERE listed.project_id ${isOurs})
      OR EXISTS (SELECT 1 FROM UNNEST(materialized_view_statistics.materialized_view) AS considered
        WHERE considered.chosen AND considered.table_reference.project_id ${isOurs}))`;
  const view = regionView(project, location, "JOBS_BY_ORGANIZATION");
  return grouped({ view, condition, own: {}, isSingle: "FALSE" }, readerHints);
}

/** For each day, how many jobs other than Helios's own there are, and when. */
export function dailyCountsQuery({ project, location }: LogPlace, span: Span): string {
  return `SELECT TO_JSON_STRING(STRUCT(
  COUNT(*) AS job_count, MIN(creation_time) AS first_creation_time, MAX(creation_time) AS creation_time
)) AS json
FROM ${regionView(project, location, "JOBS")}
WHERE ${createdWithin("creation_time", span)}
  AND NOT EXISTS (SELECT 1 FROM UNNEST(labels) AS label WHERE label.key = 'helios')
GROUP BY DATE(creation_time)`;
}
