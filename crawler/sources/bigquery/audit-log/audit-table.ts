// The audit log as a BigQuery table: a sink's, or the `_AllLogs` view of Log Analytics.
import type { Span } from "#catalog/model/jobs.ts";
import { quoteName, quoteString } from "#catalog/model/quoting.ts";
import { inGroups } from "#catalog/util/pacing.ts";
import { dayOf } from "#catalog/util/time.ts";
import { text } from "../../shared/json.ts";
import type { BigQueryApi } from "../api/api.ts";
import { arrayOf, createdWithin } from "../job-log/queries.ts";
import { jsonRows, rowsInParts } from "../job-log/windows.ts";
import { type AuditEntries, IGNORED_REASONS, LOG_ID, OWN_JOBS, RESULT_TABLES } from "./entries.ts";

/** A query may be a million characters long. */
const JOBS_PER_QUERY = 5000;

const SINK = `resource.labels.project_id AS table_project, protopayload_auditlog.resourceName AS resource_name,
    protopayload_auditlog.authenticationInfo.principalEmail AS user_email, protopayload_auditlog.metadataJson AS event`;

const LOG_ANALYTICS = `JSON_VALUE(resource.labels.project_id) AS table_project,
    proto_payload.audit_log.resource_name AS resource_name,
    proto_payload.audit_log.authentication_info.principal_email AS user_email, proto_payload.audit_log.metadata AS event`;

export function auditTable(api: BigQueryApi, table: string): AuditEntries {
  const { projects } = api.settings;
  const rowsOf = (span: Span, select: string) =>
    rowsInParts(span, (part) =>
      jsonRows(api, { project: projects[0] as string }, `${withTableReads(table, part)}\n${select}`),
    );
  return {
    projects,
    advice: {
      denied: `Grant roles/bigquery.dataViewer on ${table}.`,
      incomplete: `${table} must take in every tableDataRead entry. Without jobLog.auditTable, Cloud Logging is asked instead.`,
    },
    reads: (span, alreadyRead) => rowsOf(span, selectReads(alreadyRead)),
    async *jobsAmong(span, jobNames) {
      for (const some of inGroups(jobNames, JOBS_PER_QUERY)) {
        const select = `SELECT DISTINCT TO_JSON_STRING(STRUCT(job_name)) AS json
FROM table_reads WHERE job_name IN UNNEST(${arrayOf(some)})`;
        for await (const row of rowsOf(span, select)) yield text(row.job_name) ?? "";
      }
    },
  };
}

function withTableReads(table: string, span: Span): string {
  const isLogAnalytics = table.endsWith("._AllLogs");
  const [first, last] = [span.from, span.to].map((time) => quoteString(dayOf(time).replaceAll("-", "")));
  const conditions = [
    createdWithin("timestamp", span),
    table.endsWith("*") && `_TABLE_SUFFIX BETWEEN ${first} AND ${last}`,
    isLogAnalytics && `log_id = ${quoteString(LOG_ID)}`,
  ];
  return `WITH entries AS (
  SELECT timestamp, ${isLogAnalytics ? LOG_ANALYTICS : SINK}
  FROM ${quoteName(table)} WHERE ${conditions.filter(Boolean).join(" AND ")}
),
table_reads AS (
  SELECT timestamp, table_project, resource_name, user_email,
    IFNULL(JSON_VALUE(event, '$.tableDataRead.reason'), '') AS reason,
    IFNULL(JSON_VALUE(event, '$.tableDataRead.jobName'), '') AS job_name
  FROM entries
  WHERE JSON_QUERY(event, '$.tableDataRead') IS NOT NULL
    AND NOT REGEXP_CONTAINS(resource_name, ${quoteString(RESULT_TABLES)})
)`;
}

const selectReads = (alreadyRead: string[]) => `SELECT TO_JSON_STRING(STRUCT(
  table_project, resource_name, project_id, user_email, reason,
  COUNT(*) AS job_count, MIN(timestamp) AS first_creation_time, MAX(timestamp) AS creation_time
)) AS json
FROM (SELECT *, IFNULL(REGEXP_EXTRACT(job_name, '^projects/([^/]+)/'), '') AS project_id FROM table_reads)
WHERE reason NOT IN UNNEST(${arrayOf(IGNORED_REASONS)}) AND STRPOS(job_name, ${quoteString(OWN_JOBS)}) = 0
  AND project_id NOT IN UNNEST(${arrayOf(alreadyRead)})
GROUP BY DATE(timestamp), table_project, resource_name, project_id, user_email, reason`;
