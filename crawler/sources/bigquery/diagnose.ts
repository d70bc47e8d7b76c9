import { HeliosError } from "#catalog/model/errors.ts";
import { countOf } from "#catalog/model/format.ts";
import { BIGQUERY, type DatasetRef, fullName, type Ref } from "#catalog/model/names.ts";
import type { Diagnosis } from "#catalog/model/source.ts";
import { text } from "../shared/json.ts";
import { BigQueryApi } from "./api/api.ts";
import { asFailure, BigQueryFailure } from "./api/errors.ts";
import { getDataset, getTable, listDatasets, listTables } from "./api/metadata.ts";
import { type Query, queryRows, regionView } from "./api/query.ts";
import { explain, NO_DATASETS } from "./problems.ts";
import { billingProjectOf, type Settings } from "./settings.ts";
import { adviceOnVersions, versionsQuery } from "./versions.ts";

const DATASETS_SAMPLED = 20;

type Covers = (ref: Ref) => boolean;

/** Tries each kind of call that a crawl makes, because inherited roles cannot be read off any one policy. */
export async function diagnose(settings: Settings, covers: Covers): Promise<Diagnosis[]> {
  let api: BigQueryApi | undefined;
  try {
    // Someone is waiting, and would rather hear of a fault than have it sat out.
    const connected = await BigQueryApi.connect({ ...settings, retries: Math.min(settings.retries, 1) });
    api = connected;
    const locations = new Set<string>();
    const projects = await Promise.all(
      settings.projects.map((id) => diagnoseProject(connected, covers, id, locations)),
    );
    const onlyQuerying = settings.jobLog.projects.filter((id) => !settings.projects.includes(id));
    projects.push(
      ...(await Promise.all(onlyQuerying.map((id) => diagnoseQueries(connected, id, [...locations])))),
    );
    return [
      { subject: "Credentials", outcome: "ok", message: `Using ${api.client.identity}.` },
      ...projects.flat(),
    ];
  } catch (error) {
    if (!(error instanceof HeliosError)) throw error;
    const subject = api && error.code !== "unauthenticated" ? "BigQuery" : "Credentials";
    return [{ subject, outcome: "failed", message: error.message }];
  } finally {
    api?.close();
  }
}

/** Adds the locations of the project's datasets to `allLocations`. */
async function diagnoseProject(
  api: BigQueryApi,
  covers: Covers,
  project: string,
  allLocations: Set<string>,
): Promise<Diagnosis[]> {
  const subject = `Metadata of ${project}`;
  const { ids, failure } = await listDatasets(api, project);
  if (failure && failure.kind !== "denied") return [{ subject, outcome: "failed", message: failure.message }];

  const datasets = [...ids].map((dataset) => ({ namespace: BIGQUERY, project, dataset })).filter(covers);
  const samples = await Promise.all(
    datasets.slice(0, DATASETS_SAMPLED).map((ref) => sample(api, covers, ref)),
  );
  const refused = samples.find((found) => found.failure);
  let metadata: Diagnosis = {
    subject,
    outcome: "ok",
    message: `${countOf(datasets.length, "dataset")} to crawl.`,
  };
  if (failure) {
    metadata = { subject, outcome: "failed", message: explain(failure) };
  } else if (refused?.failure) {
    metadata = {
      subject,
      outcome: "failed",
      message: `${fullName(refused.ref)}: ${explain(refused.failure)}`,
    };
  } else if (ids.size === 0) {
    metadata = { subject, outcome: "failed", message: NO_DATASETS };
  } else if (datasets.length === 0) {
    metadata = { subject, outcome: "warning", message: "The include and exclude patterns leave no dataset." };
  }

  const locations = new Set(samples.flatMap(({ location }) => location ?? []));
  for (const location of locations) allLocations.add(location);
  return [metadata, ...(await diagnoseQueries(api, project, locations.size > 0 ? [...locations] : ["US"]))];
}

/** Reads a dataset and one of its tables. */
async function sample(api: BigQueryApi, covers: Covers, ref: DatasetRef) {
  let location: string | undefined;
  try {
    location = text((await getDataset(api, ref)).location);
    const { ids, failure } = await listTables(api, ref);
    if (failure) throw failure;
    const table = [...ids].map((table) => ({ ...ref, table })).find(covers);
    if (table) await getTable(api, table);
    return { ref, location };
  } catch (error) {
    return { ref, location, failure: asFailure(error) };
  }
}

/** The inventory is whole without any query, so these faults are warnings. */
async function diagnoseQueries(api: BigQueryApi, project: string, locations: string[]): Promise<Diagnosis[]> {
  const billingProject = billingProjectOf(api.settings, project);
  const jobs = await tryQuery(
    api,
    `Queries for ${project}`,
    { sql: "SELECT 1", billingProject },
    (failure) =>
      failure.kind === "denied"
        ? `Grant roles/bigquery.jobUser on ${billingProject}. Reading the job log also takes roles/bigquery.resourceViewer on ${project}, which cannot be tested until then.`
        : "",
  );
  if (jobs.outcome !== "ok") return [jobs];

  const inRegions = locations.flatMap((location) => {
    const place = `${project} in ${location}`;
    const sql = `SELECT job_id FROM ${regionView(project, location, "JOBS")}
WHERE creation_time > TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 1 MINUTE)`;
    const jobLog = tryQuery(api, `Job log of ${place}`, { sql, billingProject, location }, (failure) =>
      failure.kind === "denied" ? `Grant roles/bigquery.resourceViewer on ${project}.` : "",
    );
    if (!api.settings.changeDetection || !api.settings.projects.includes(project)) return [jobLog];
    const versions = tryQuery(
      api,
      `Change detection for ${place}`,
      versionsQuery(api.settings, project, location),
      (failure) =>
        `${adviceOnVersions(failure, api.settings, project)} Until then each crawl fetches every table.`,
    );
    return [versions, jobLog];
  });
  return [jobs, ...(await Promise.all(inRegions))];
}

async function tryQuery(
  api: BigQueryApi,
  subject: string,
  query: Query,
  adviceOn: (failure: BigQueryFailure) => string,
): Promise<Diagnosis> {
  const row = await queryRows(api, { ...query, sql: `${query.sql}\nLIMIT 1` })
    .next()
    .catch(asFailure);
  return row instanceof BigQueryFailure
    ? { subject, outcome: "warning", message: `${row.message} ${adviceOn(row)}`.trim() }
    : { subject, outcome: "ok", message: `A test query ran in ${query.billingProject}.` };
}
