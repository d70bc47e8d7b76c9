// Answers the job-log queries from `fake.jobRows`, which are shaped like an export's rows.
// The interop suite runs the same queries through Google's own SQL engine.
import { DAY, dayOf } from "#catalog/util/time.ts";
import { denied } from "./errors.ts";
import { MIN_BYTES_BILLED, projectOfRegionView } from "./region-queries.ts";

const timeOf = (row) => Date.parse(row.creation_time);

export function rowsWithin(rows, { query }) {
  const [from, to] = [...query.matchAll(/TIMESTAMP '([^']+)'/g)].map(([, time]) => Date.parse(time));
  // The log is partitioned by day, so a part of a day costs as much as the whole.
  const days = [];
  for (let start = from - (from % DAY); start < to; start += DAY) days.push(dayOf(start));
  return { days, rows: rows.filter((row) => timeOf(row) >= from && timeOf(row) < to) };
}

/** The answer to a query that reads this `share` of the bytes of some days. */
function billedFor(fake, days, rows, share = 1) {
  const { logBytesPerDay: bytes } = fake;
  const total = days.reduce((sum, day) => sum + share * (typeof bytes === "number" ? bytes : bytes(day)), 0);
  return { ...answerWith(rows, total), bytesEstimated: Math.ceil(total * fake.logOverestimate) };
}

const groupedJobs = (fake, { days, rows }) => ({
  ...billedFor(fake, days, grouped(rows)),
  failure: rows.length > fake.logLimit?.jobs && fake.logLimit.error,
});

export const listAfter = (words, { query }) =>
  [
    ...query
      .split(`${words} UNNEST(ARRAY<STRING>[`)[1]
      .split("]")[0]
      .matchAll(/'([^']*)'/g),
  ].map(([, item]) => item);

export const answerWith = (rows, bytesBilled = 0) => ({
  fields: [{ name: "json", type: "STRING" }],
  rows: rows.map((row) => ({ json: JSON.stringify(row) })),
  bytesBilled: Math.max(MIN_BYTES_BILLED, Math.ceil(bytesBilled)),
});

function grouped(rows) {
  const groups = new Map();
  for (const row of rows.toSorted((a, b) => timeOf(a) - timeOf(b))) {
    const { job_id, creation_time, total_bytes_billed, total_slot_ms, ...rest } = row;
    const isSingle =
      ["COPY", "EXTRACT"].includes(row.job_type) || row.statement_type === "SCRIPT" || row.parent_job_id;
    const key = JSON.stringify([creation_time.slice(0, 10), isSingle && job_id, rest]);
    const before = groups.get(key);
    groups.set(key, {
      ...row,
      job_count: (before?.job_count ?? 0) + 1,
      first_creation_time: before?.first_creation_time ?? creation_time,
      total_bytes_billed: (before?.total_bytes_billed ?? 0) + (total_bytes_billed ?? 0),
      total_slot_ms: total_slot_ms && (before?.total_slot_ms ?? 0) + total_slot_ms,
    });
  }
  return [...groups.values()].map(({ source_tables, location, ...row }) => row);
}

export function projectsJobs(fake, request) {
  const projectId = projectOfRegionView(request);
  if (fake.missingRoles.has("resourceViewer") || fake.missingRoles.has(`resourceViewer ${projectId}`)) {
    throw denied(`Table ${projectId}:INFORMATION_SCHEMA.JOBS`, "jobs.listAll");
  }
  return rowsWithin(
    jobsIn(fake, request).filter((row) => row.project_id === projectId),
    request,
  );
}

const jobsIn = (fake, { location }) =>
  fake.jobRows.filter((row) => row.location.toLowerCase() === location.toLowerCase());

/** Lets `jobs.get` find a copy or extract, with its sources. */
function register(
  fake,
  { project_id: projectId, job_id: jobId, job_type, source_tables, sourceModel },
  location,
) {
  if (!source_tables) return;
  const tables = source_tables.map((table) => ({
    projectId: table.project_id,
    datasetId: table.dataset_id,
    tableId: table.table_id,
  }));
  const configuration =
    job_type === "COPY"
      ? { copy: { sourceTables: tables } }
      : { extract: { sourceTable: tables[0], sourceModel } };
  const jobReference = { projectId, jobId, location };
  fake.jobs.set(jobId, { jobReference, resource: { jobReference, configuration } });
}

const dailyCounts = {
  matches: (sql) => sql.endsWith("GROUP BY DATE(creation_time)"),
  answer(fake, request) {
    const { rows, days } = projectsJobs(fake, request);
    const counts = grouped(rows.map(({ creation_time }) => ({ creation_time })));
    return billedFor(fake, days, counts, 1 / 16);
  },
};

const ownJobs = {
  matches: (sql) => sql.startsWith("WITH jobs") && sql.includes("INFORMATION_SCHEMA.JOBS\n"),
  answer(fake, request) {
    const { rows, days } = projectsJobs(fake, request);
    for (const row of rows) register(fake, row, request.location);
    return groupedJobs(fake, { rows, days });
  },
};

const organizationsJobs = {
  matches: (sql) => sql.includes("JOBS_BY_ORGANIZATION"),
  answer(fake, request) {
    if (!fake.showsOrganization)
      throw denied("Table INFORMATION_SCHEMA.JOBS_BY_ORGANIZATION", "jobs.listAll");
    const alreadyRead = listAfter("project_id NOT IN", request);
    const { rows, days } = rowsWithin(jobsIn(fake, request), request);
    const others = rows.filter((row) => !alreadyRead.includes(row.project_id));
    return groupedJobs(fake, { days, rows: others.map(({ query, ...row }) => row) });
  },
};

export const jobLogQueries = [dailyCounts, ownJobs, organizationsJobs];
