import { mkdir, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { DAY, dayOf, HISTORY_DAYS, startOfDay } from "#catalog/util/time.ts";
import { daysBetween } from "./calendar.ts";
import { groupOf, LOCATIONS, PROJECTS } from "./company.ts";
import { DATASETS, type Dataset } from "./datasets.ts";
import { dbtArtifacts } from "./dbt/artifacts.ts";
import { adHocQueries, firstLooks } from "./jobs/ad-hoc.ts";
import { dashboardQueries } from "./jobs/dashboards.ts";
import { dbtRuns } from "./jobs/dbt.ts";
import { jobRows } from "./jobs/job.ts";
import { routines } from "./jobs/routines.ts";
import { tableWrites } from "./jobs/writes.ts";
import { Random, stableId } from "./random.ts";
import { referenceTo, tableResources } from "./table-resources.ts";
import { tableSpecs } from "./tables/all.ts";
import { Warehouse } from "./warehouse.ts";

/** Returns a function that gives one day's rows of `INFORMATION_SCHEMA.JOBS`. */
function jobLog(warehouse: Warehouse, seed: number): (day: number) => object[] {
  const activities = [
    tableWrites(warehouse, seed),
    dbtRuns(warehouse, seed),
    routines(warehouse),
    dashboardQueries(warehouse),
    adHocQueries(warehouse),
    firstLooks(warehouse),
  ];
  return (day) => {
    const random = new Random(seed, day);
    return activities
      .flatMap((activity) => activity(day, random))
      .sort((a, b) => a.at - b.at)
      .flatMap((job) => jobRows(job, random));
  };
}

function coverage(from: number, to: number): object[] {
  const span = { from: new Date(from).toISOString(), to: new Date(to).toISOString() };
  return Object.values(PROJECTS).flatMap((project) => [
    ...LOCATIONS.map((location) => ({ project, location, ...span })),
    { log: "audit", project, location: "*", proven: true, ...span },
  ]);
}

/** The dataset as `datasets.get` returns it. */
function datasetResource(dataset: Dataset, warehouse: Warehouse): object {
  const { project, name, team, owner, tableExpirationDays } = dataset;
  const tables = warehouse.tables.filter((table) => table.dataset === dataset);
  const createdAt = String(Math.min(...tables.map((table) => table.createdOn)));
  return {
    kind: "bigquery#dataset",
    id: `${project}:${name}`,
    etag: stableId(project, name).slice(0, 22),
    datasetReference: { projectId: project, datasetId: name },
    description: dataset.description,
    labels: team && { team, sensitivity: dataset.restricted ? "confidential" : undefined },
    location: dataset.location,
    type: "DEFAULT",
    creationTime: createdAt,
    lastModifiedTime: createdAt,
    defaultTableExpirationMs: tableExpirationDays && String(tableExpirationDays * DAY),
    storageBillingModel: dataset.physicalBilling ? "PHYSICAL" : "LOGICAL",
    maxTimeTravelHours: dataset.physicalBilling ? "48" : "168",
    access: [
      { role: "OWNER", specialGroup: "projectOwners" },
      grant("OWNER", owner?.email ?? groupOf(team ?? "data-platform"), Boolean(owner)),
      ...dataset.writers.map((email) => grant("WRITER", email)),
      ...dataset.readers.map((email) => grant("READER", email)),
      ...(dataset.authorizedViews ?? []).map((view) => ({ view: referenceTo(warehouse.table(view)) })),
    ],
  };
}

function grant(role: string, email: string, isUser = email.endsWith(".gserviceaccount.com")) {
  return isUser ? { role, userByEmail: email } : { role, groupByEmail: email };
}

/** Writes the demo company as a `bigquery-export` folder with dbt's artifacts in `dbt`, as it stood at the start of today (UTC). */
export async function writeDemoExport(
  folder: string,
  { now = Date.now(), seed = 1 }: { now?: number; seed?: number } = {},
): Promise<void> {
  const today = startOfDay(dayOf(now));
  const warehouse = new Warehouse(tableSpecs(today));
  const datasets = DATASETS.map((dataset) => datasetResource(dataset, warehouse));
  const firstDay = today - HISTORY_DAYS * DAY;
  const jobsOn = jobLog(warehouse, seed);
  function* logByDay() {
    for (const day of daysBetween(firstDay, today)) yield ndjson(jobsOn(day));
  }

  await mkdir(folder, { recursive: true });
  await replaceFile(join(folder, "datasets.ndjson"), ndjson(datasets));
  await replaceFile(join(folder, "tables.ndjson"), ndjson(tableResources(warehouse, today, seed)));
  await replaceFile(join(folder, "jobs.ndjson"), logByDay());
  await replaceFile(join(folder, "coverage.json"), JSON.stringify(coverage(firstDay, today), null, 2));

  await mkdir(join(folder, "dbt"), { recursive: true });
  for (const [name, artifact] of Object.entries(dbtArtifacts(warehouse, today, seed))) {
    await replaceFile(join(folder, "dbt", name), JSON.stringify(artifact));
  }
}

const ndjson = (records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** A crawl must never meet half a file: it would take the absent tables for dropped ones. */
async function replaceFile(path: string, content: string | Iterable<string>): Promise<void> {
  const partial = `${path}.${process.pid}.partial`;
  await writeFile(partial, content);
  await rename(partial, path);
}
