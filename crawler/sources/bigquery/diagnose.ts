import type { Span } from "#catalog/model/jobs.ts";
import { BIGQUERY, type DatasetRef, fullName, type Ref } from "#catalog/model/names.ts";
import type { Diagnosis } from "#catalog/model/source.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { countOf, formatBytes, formatDuration, someOf } from "#catalog/util/format.ts";
import { MINUTE } from "#catalog/util/time.ts";
import { text } from "../shared/json.ts";
import { BigQueryApi } from "./api/api.ts";
import { asFailure, BigQueryFailure, isTooBig } from "./api/errors.ts";
import { countTables, getDataset, getTable, listDatasets, listTables } from "./api/metadata.ts";
import { estimateBytes, type QueryRequest, queryRows } from "./api/query.ts";
import { diagnoseAuditLog } from "./audit-log/diagnose.ts";
import { type Forecast, forecastLog, withOwnJobs } from "./job-log/forecast.ts";
import { jobsQuery, type LogPlace, organizationQuery } from "./job-log/queries.ts";
import { locationName } from "./job-log/windows.ts";
import { adviceOnQuery, explainFailure, NO_DATASETS } from "./problems.ts";
import { projectResolver } from "./projects.ts";
import { adviceOnReplicas, replicasQuery } from "./replicas.ts";
import { billingProjectOf, type Settings } from "./settings.ts";
import { adviceOnVersions, versionsQuery } from "./versions.ts";

const DATASETS_SAMPLED = 20;
const DATASETS_COUNTED = 500;
/** Reader hints do not change what a query scans, so a dry run needs none. */
const NO_READER_HINTS = { labels: [], idWords: [] };

type Covers = (ref: Ref) => boolean;

interface Check extends Diagnosis {
  /** Present if the query can run. */
  forecast?: Forecast;
  /** The job log that it could read. */
  log?: LogPlace;
}

interface Project {
  id: string;
  /** Absent for a project that only runs queries. */
  metadata?: Diagnosis;
  /** False if BigQuery has no such project, or does not answer for it. */
  isThere: boolean;
  datasets: DatasetRef[];
  locations: string[];
}

/** Tries each kind of call that a crawl makes, because inherited roles cannot be read off any one policy. */
export async function diagnose(settings: Settings, covers: Covers): Promise<Diagnosis[]> {
  let api: BigQueryApi | undefined;
  try {
    // Someone is waiting, so report a failure at once instead of retrying.
    api = await BigQueryApi.connect(
      await projectResolver({ ...settings, retries: Math.min(settings.retries, 1) })(),
    );
    const checks = await diagnoseWarehouse(api, covers);
    return [{ subject: "Credentials", outcome: "ok", message: `Using ${api.client.identity}.` }, ...checks];
  } catch (error) {
    if (!(error instanceof HeliosError)) throw error;
    const subject = api && error.code !== "unauthenticated" ? "BigQuery" : "Credentials";
    return [{ subject, outcome: "failed", message: error.message }];
  } finally {
    api?.close();
  }
}

async function diagnoseWarehouse(api: BigQueryApi, covers: Covers): Promise<Diagnosis[]> {
  const { projects: ids, jobLog } = api.settings;
  const holding = await Promise.all([...new Set(ids)].map((id) => diagnoseMetadata(api, covers, id)));
  const onlyQuerying = jobLog.enabled ? new Set(jobLog.projects.filter((id) => !ids.includes(id))) : [];
  const projects = [
    ...holding,
    ...[...onlyQuerying].map((id) => ({ id, isThere: true, datasets: [], locations: [] })),
  ];
  // A crawl reads every project's log wherever any of them has data.
  const logLocations = jobLog.enabled ? [...new Set(holding.flatMap(({ locations }) => locations))] : [];

  const [tables, found] = await Promise.all([
    tablesIn(
      api,
      holding.flatMap(({ datasets }) => datasets),
    ),
    Promise.all(projects.map((project) => diagnoseProject(api, project, logLocations))),
  ]);
  const checks = found.flat();
  const forecasts = checks.flatMap(({ forecast }) => forecast ?? []);
  const diagnoses = checks.map(({ forecast, log, ...diagnosis }) => diagnosis);
  if (checks.some(({ outcome }) => outcome === "failed")) return diagnoses;
  // The audit log is tried against the reads that the job logs know.
  const logs = checks.flatMap(({ log }) => log ?? []);
  const datasets = holding.flatMap(({ datasets, locations: [location = ""] }) =>
    datasets.map((dataset) => ({ ...dataset, location })),
  );
  return [
    ...diagnoses,
    ...(logs.length > 0 ? await diagnoseAuditLog(api, logs, datasets) : []),
    ...outlook(api.settings, tables, forecasts),
  ];
}

async function diagnoseMetadata(api: BigQueryApi, covers: Covers, id: string): Promise<Project> {
  const subject = `Metadata of ${id}`;
  const { ids, locations: listed, failure } = await listDatasets(api, id);
  if (failure && failure.kind !== "denied") {
    const metadata: Diagnosis = { subject, outcome: "failed", message: failure.message };
    return { id, metadata, isThere: false, datasets: [], locations: [] };
  }

  const datasets = [...ids].map((dataset) => ({ namespace: BIGQUERY, project: id, dataset })).filter(covers);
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
    metadata = { subject, outcome: "failed", message: explainFailure(failure) };
  } else if (refused?.failure) {
    metadata = {
      subject,
      outcome: "failed",
      message: `${fullName(refused.ref)}: ${explainFailure(refused.failure)}`,
    };
  } else if (ids.size === 0) {
    metadata = {
      subject,
      outcome: api.settings.matched?.includes(id) ? "warning" : "failed",
      message: NO_DATASETS,
    };
  } else if (datasets.length === 0) {
    metadata = { subject, outcome: "warning", message: "The include and exclude patterns leave no dataset." };
  }

  const places = [
    ...datasets.map(({ dataset }) => listed.get(dataset)),
    ...samples.map(({ location }) => location),
  ];
  const locations = [...new Set(places.flatMap((place) => place?.toLowerCase() ?? []))];
  // With no dataset in sight, the roles for queries can still be tried.
  return { id, metadata, isThere: true, datasets, locations: locations.length > 0 ? locations : ["us"] };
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

/** From datasets spread evenly over all. One that cannot be listed has no table to fetch. */
async function tablesIn(api: BigQueryApi, datasets: DatasetRef[]): Promise<number> {
  const step = Math.ceil(datasets.length / DATASETS_COUNTED);
  const counts = await Promise.all(
    datasets.filter((_, index) => index % step === 0).map((ref) => countTables(api, ref).catch(asFailure)),
  );
  return (
    step * counts.reduce((sum: number, count) => (count instanceof BigQueryFailure ? sum : sum + count), 0)
  );
}

/** The inventory is whole without any query, so their faults are warnings. */
async function diagnoseProject(api: BigQueryApi, project: Project, logLocations: string[]): Promise<Check[]> {
  const { settings } = api;
  const { id, metadata = [], isThere, locations } = project;
  if (!isThere) return [metadata].flat();
  const billingProject = billingProjectOf(settings, id);
  const jobs = await check(
    `Queries for ${id}`,
    () => tryQuery(api, { sql: "SELECT 1", billingProject }),
    (failure) =>
      failure.kind === "denied"
        ? `Grant roles/bigquery.jobUser on ${billingProject}. Reading the job log also takes roles/bigquery.resourceViewer on ${id}, which cannot be tested until then.`
        : undefined,
  );
  if (jobs.outcome !== "ok") return [metadata, jobs].flat();

  const checks: Promise<Check>[] = [];
  for (const location of locations.map(locationName)) {
    if (settings.changeDetection) {
      checks.push(
        check(
          `Change detection for ${id} in ${location}`,
          () => tryQuery(api, versionsQuery(settings, id, location)),
          (failure) =>
            `${adviceOnVersions(failure, settings, id)} Until then each crawl fetches every table.`,
        ),
      );
    }
    if (settings.jobLog.enabled) {
      checks.push(
        check(
          `Replicas of ${id} in ${location}`,
          () => tryQuery(api, replicasQuery(settings, id, location)),
          (failure) =>
            `${adviceOnReplicas(failure, settings, id)} Until then nothing there is called unused.`,
        ),
      );
    }
  }
  for (const location of logLocations) {
    checks.push(diagnoseProjectLog(api, { project: id, location }));
    if (id === settings.projects[0] && settings.jobLog.organization !== false)
      checks.push(diagnoseOrganizationLog(api, { project: id, location }));
  }
  return [metadata, jobs, await Promise.all(checks)].flat();
}

function diagnoseProjectLog(api: BigQueryApi, place: LogPlace): Promise<Check> {
  const { project, location } = place;
  return check(
    `Job log of ${project} in ${locationName(location)}`,
    async () => {
      const forecast = await forecastLog(api, place, (window) => jobsQuery(place, window, NO_READER_HINTS));
      return { ...findingOn(await withOwnJobs(api, place, forecast)), log: place };
    },
    (failure) => adviceOnQuery(failure, api.settings, project, `roles/bigquery.resourceViewer on ${project}`),
  );
}

function diagnoseOrganizationLog(api: BigQueryApi, place: LogPlace): Promise<Check> {
  const { projects, jobLog } = api.settings;
  const scope = { ours: projects, alreadyRead: [...projects, ...jobLog.projects] };
  const role = "roles/bigquery.resourceViewer on the organization";
  return check(
    `The organization's job log in ${locationName(place.location)}`,
    async () => {
      const sqlFor = (window: Span) => organizationQuery(place, window, NO_READER_HINTS, scope);
      const forecast = await forecastLog(api, place, sqlFor).catch(asFailure);
      if (!(forecast instanceof BigQueryFailure)) return findingOn(forecast);
      if (jobLog.organization || isTooBig(forecast)) throw forecast;
      return {
        outcome: "ok",
        message: `It is optional, and left out. To see other projects' jobs, grant ${role}.`,
      };
    },
    (failure) => adviceOnQuery(failure, api.settings, place.project, role),
  );
}

type CheckResult = Omit<Check, "subject">;

async function check(
  subject: string,
  find: () => Promise<CheckResult>,
  adviceOn: (failure: BigQueryFailure) => string | undefined,
): Promise<Check> {
  const found = await find().catch(asFailure);
  return found instanceof BigQueryFailure
    ? { subject, outcome: "warning", message: `${found.message} ${adviceOn(found)?.trim() ?? ""}`.trim() }
    : { subject, ...found };
}

async function tryQuery(api: BigQueryApi, query: QueryRequest): Promise<CheckResult> {
  await queryRows(api, { ...query, sql: `${query.sql}\nLIMIT 1` }).next();
  const bytes = await estimateBytes(api, query);
  const forecast = { firstCrawlBytes: bytes, bytes: 0, crawls: 1, ms: 0, overCap: [] };
  return { outcome: "ok", message: `A test query ran in ${query.billingProject}.`, forecast };
}

function findingOn(forecast: Forecast): CheckResult {
  const { bytes, crawls, overCap } = forecast;
  if (overCap.length === 0) {
    const message = `Reading all of it bills up to ${formatBytes(bytes)}${crawls > 1 ? `, over up to ${crawls} crawls` : ""}.`;
    return { outcome: "ok", message, forecast };
  }
  const most = Math.max(...overCap.map((day) => day.bytes));
  const message =
    `No crawl can read ${someOf(overCap.map(({ day }) => day))}: one day is estimated at up to ${formatBytes(most)}. ` +
    `Raise maxBytesBilled to ${most} or more. The estimate may be far above the bill.`;
  return { outcome: "warning", message, forecast };
}

/** What the first crawl will take, and the whole history if that needs more. */
function outlook({ requestsPerSecond }: Settings, tables: number, forecasts: Forecast[]): Diagnosis[] {
  const total = (figure: "firstCrawlBytes" | "bytes" | "ms") =>
    forecasts.reduce((sum, each) => sum + each[figure], 0);
  const about = (ms: number) => (ms < MINUTE ? "under a minute" : `about ${formatDuration(ms)}`);
  const crawls = Math.max(...forecasts.map((each) => each.crawls));
  const logs = total("ms") > 0 ? `, and ${about(total("ms"))} for the job logs` : "";
  const inventory = `${about((1000 * tables) / requestsPerSecond)} for ${countOf(tables, "table")}`;
  const first: Diagnosis = {
    subject: "First crawl",
    outcome: "ok",
    message: `It takes ${inventory}${crawls > 1 ? ", and a share of the time below" : logs}. It bills up to ${formatBytes(total("firstCrawlBytes"))}.`,
    bytesBilled: total("firstCrawlBytes"),
  };
  if (crawls <= 1) return [first];
  const message = `The job logs take up to ${crawls} crawls to read, and ${about(total("ms"))} in all. They bill up to ${formatBytes(total("bytes"))}.`;
  return [first, { subject: "Whole history", outcome: "ok", message, bytesBilled: total("bytes") }];
}
