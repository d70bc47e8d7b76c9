import { ApiError, invalidQuery, notFound } from "./errors.ts";
import { pageOf } from "./metadata-routes.ts";

/** A value as the wire spells it. Timestamps are given as epoch milliseconds, and sent as microseconds. */
function cellOf(field, value) {
  if (field.mode === "REPEATED")
    return { v: (value ?? []).map((item) => cellOf({ ...field, mode: "" }, item)) };
  if (value === undefined || value === null) return { v: null };
  if (field.type === "RECORD") return { v: rowOf(field.fields, value) };
  return { v: field.type === "TIMESTAMP" ? `${value}000` : String(value) };
}

const rowOf = (fields, row) => ({ f: fields.map((field) => cellOf(field, row[field.name])) });

function resultPage(fake, job, paging) {
  const { jobReference, fields, rows } = job;
  if (job.pollsLeft-- > 0) return { jobReference, jobComplete: false };
  const { items, token } = pageOf(rows, paging, fake.rowsPerPage);
  return {
    jobReference,
    jobComplete: true,
    schema: { fields },
    totalRows: String(rows.length),
    rows: items?.map((row) => rowOf(fields, row)),
    pageToken: token,
  };
}

function runQuery(fake, { params: { projectId }, body }) {
  if (fake.missingRoles.has("jobUser")) {
    const fault = `User does not have bigquery.jobs.create permission in project ${projectId}.`;
    throw new ApiError(403, "accessDenied", `Access Denied: Project ${projectId}: ${fault}`);
  }
  if (body.useLegacySql !== false) throw invalidQuery("The query is not legacy SQL");
  const answerer = fake.queryAnswerers.find(({ matches }) => matches(body.query));
  if (!answerer) throw invalidQuery(`The fake server cannot answer this query: ${body.query}`);

  const location = body.location ?? "US";
  const answer = answerer.answer(fake, { ...body, location });
  const { fields, rows, bytesBilled, bytesEstimated = bytesBilled, failure } = answer;
  if (body.dryRun) {
    return {
      jobReference: { projectId, location },
      jobComplete: true,
      totalBytesProcessed: String(bytesEstimated),
    };
  }
  if (bytesEstimated > Number(body.maximumBytesBilled ?? Number.POSITIVE_INFINITY)) {
    const message = `Query exceeded limit for bytes billed: ${body.maximumBytesBilled}. ${bytesEstimated} or higher required.`;
    throw new ApiError(400, "bytesBilledLimitExceeded", message);
  }
  if (failure) throw failure;
  const jobReference = { projectId, jobId: `job_${fake.jobs.size}`, location };
  const resource = {
    jobReference,
    status: { state: "DONE" },
    statistics: { query: { totalBytesBilled: String(bytesBilled) } },
  };
  const job = { jobReference, resource, fields, rows, pollsLeft: fake.pollsPerQuery };
  fake.jobs.set(jobReference.jobId, job);
  const page = resultPage(fake, job, body);
  return {
    kind: "bigquery#queryResponse",
    ...page,
    totalBytesBilled: page.jobComplete ? String(bytesBilled) : undefined,
  };
}

function jobAt(fake, { params: { projectId, jobId }, query }) {
  const job = fake.jobs.get(jobId);
  const isThere =
    job?.jobReference.projectId === projectId && job.jobReference.location === (query.location ?? "US");
  if (!isThere) throw notFound(`Job ${projectId}:${jobId}`);
  return job;
}

export const queryRoutes = [
  { method: "jobs.query", verb: "POST", path: "queries", handle: runQuery },
  {
    method: "jobs.getQueryResults",
    verb: "GET",
    path: "queries/:jobId",
    handle: (fake, call) => resultPage(fake, jobAt(fake, call), call.query),
  },
  {
    method: "jobs.get",
    verb: "GET",
    path: "jobs/:jobId",
    handle: (fake, call) => jobAt(fake, call).resource,
  },
];
