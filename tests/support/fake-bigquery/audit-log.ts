// The data-access audit log, through Cloud Logging and as a table. It has an entry for each table that a job
// of `fake.jobRows` read, and one for each of `fake.auditRows`.
import { DAY } from "#catalog/util/time.ts";
import { ApiError, notFound } from "./errors.ts";
import { answerWith, listAfter, projectsJobs, rowsWithin } from "./job-log.ts";
import { matcherOf } from "./logging-filter.ts";

const LONGEST_FILTER = 20_000;

const hasRun = (row) => !row.cache_hit && !row.error_result && row.statement_type !== "SCRIPT";
const tableProjectOf = (row) => row.resource_name.split("/", 2)[1];

/** A read that no job of `fake.jobRows` made. With a `project_id`, it is by a job that ran there. */
export const auditRow = (name, creation_time, facts = {}) => ({
  creation_time,
  resource_name: name.replace(/(.+)\.(.+)\.(.+)/, "projects/$1/datasets/$2/tables/$3"),
  user_email: "spark@elsewhere.iam.gserviceaccount.com",
  reason: facts.project_id ? "JOB" : "CREATE_READ_SESSION",
  ...facts,
});

function readsIn(fake) {
  const ofJobs = fake.jobRows.filter(hasRun).flatMap(({ project_id, job_id, user_email, ...row }) =>
    [...(row.referenced_tables ?? []), ...(row.source_tables ?? [])].map((table) =>
      auditRow(`${table.project_id}.${table.dataset_id}.${table.table_id}`, row.creation_time, {
        project_id,
        job_id,
        user_email,
      }),
    ),
  );
  return [...ofJobs, ...fake.auditRows]
    .filter(fake.auditKeeps)
    .map(({ creation_time, resource_name, user_email, reason, job_id = "other", project_id = "" }) => ({
      creation_time,
      resource_name,
      user_email,
      reason,
      project_id,
      job_name: project_id && `projects/${project_id}/jobs/${job_id}`,
    }));
}

const entryOf = (row, index) => ({
  insertId: String(index),
  logName: `projects/${tableProjectOf(row)}/logs/cloudaudit.googleapis.com%2Fdata_access`,
  timestamp: row.creation_time,
  resource: { type: "bigquery_dataset" },
  protoPayload: {
    resourceName: row.resource_name,
    authenticationInfo: { principalEmail: row.user_email },
    metadata: { tableDataRead: { reason: row.reason, jobName: row.job_name || undefined } },
  },
});

export const loggingRoutes = [
  {
    method: "entries.list",
    verb: "POST",
    path: "/v2/entries:list",
    handle(fake, { body: { resourceNames, filter, orderBy, pageSize = 50, pageToken } }) {
      if (!fake.loggingRole) throw new ApiError(403, "", "Permission denied for all log views");
      if (filter.length > LONGEST_FILTER) throw new ApiError(400, "", "The filter is too long");
      // A search that runs out of time answers with a token alone.
      if (!pageToken && fake.loggingIsSlow) return { nextPageToken: "0" };
      const matches = matcherOf(filter);
      const oldest = fake.now() - 30 * DAY;
      const entries = (fake.loggingRole === "privateLogViewer" ? readsIn(fake) : [])
        .map(entryOf)
        .filter((entry) => resourceNames.some((name) => entry.logName.startsWith(`${name}/`)))
        .filter((entry) => Date.parse(entry.timestamp) >= oldest && matches(entry))
        .sort((a, b) => Date.parse(a.timestamp) - Date.parse(b.timestamp));
      if (orderBy === "timestamp desc") entries.reverse();
      const [start, end] = [0, pageSize].map((offset) => Number(pageToken ?? 0) + offset);
      return {
        entries: start < entries.length ? entries.slice(start, end) : undefined,
        nextPageToken: end < entries.length ? String(end) : undefined,
      };
    },
  },
];

function groupsOf(rows, keyOf) {
  const groups = new Map();
  for (const row of rows.toSorted((a, b) => a.creation_time.localeCompare(b.creation_time))) {
    const key = JSON.stringify([row.creation_time.slice(0, 10), keyOf(row)]);
    groups.set(key, [...(groups.get(key) ?? []), row]);
  }
  return [...groups.values()];
}

const knownReads = {
  matches: (sql) => sql.startsWith("WITH known_reads"),
  answer(fake, request) {
    const endedBy = /end_time < TIMESTAMP '([^']+)'/.exec(request.query)[1];
    const rows = projectsJobs(fake, request).rows.flatMap((row) => {
      const [table_project, other] = new Set(row.referenced_tables?.map((table) => table.project_id));
      const isRead = ["SELECT", "CREATE_TABLE_AS_SELECT"].includes(row.statement_type) && hasRun(row);
      const isOurs = !other && listAfter("table_project IN", request).includes(table_project);
      return isRead && isOurs && row.creation_time < endedBy ? { ...row, table_project } : [];
    });
    const jobOf = ({ job_id, creation_time }) => ({ job_id, creation_time });
    return answerWith(
      groupsOf(rows, (row) => [row.table_project, row.user_email]).map((group) => ({
        table_project: group[0].table_project,
        user_email: group[0].user_email,
        job_count: group.length,
        first_job: jobOf(group[0]),
        last_job: jobOf(group.at(-1)),
      })),
    );
  },
};

const auditTable = {
  matches: (sql) => sql.includes("tableDataRead"),
  answer(fake, request) {
    if (!fake.hasAuditTable) throw notFound("Table cloudaudit_googleapis_com_data_access");
    const { rows } = rowsWithin(readsIn(fake), request);
    if (request.query.includes("job_name IN")) {
      const wanted = listAfter("job_name IN", request);
      return answerWith(rows.filter(({ job_name }) => wanted.includes(job_name)));
    }
    const [reasons, projects] = ["reason", "project_id"].map((column) =>
      listAfter(`${column} NOT IN`, request),
    );
    const reads = rows.filter((row) => !reasons.includes(row.reason) && !projects.includes(row.project_id));
    return answerWith(
      groupsOf(reads, (row) => [row.resource_name, row.project_id, row.user_email, row.reason]).map(
        (group) => ({
          ...group.at(-1),
          job_count: group.length,
          first_creation_time: group[0].creation_time,
        }),
      ),
    );
  },
};

export const auditQueries = [knownReads, auditTable];
