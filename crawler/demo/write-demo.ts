import { mkdir, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { DAY, dayOf, HISTORY_DAYS, startOfDay } from "#catalog/model/time.ts";
import { daysBetween } from "./calendar.ts";
import { datasetResource } from "./dataset-resource.ts";
import { DATASETS } from "./datasets.ts";
import { dbtArtifacts } from "./dbt/artifacts.ts";
import { coverage, jobLog } from "./jobs/job-log.ts";
import { tableResources } from "./table-resources.ts";
import { tableSpecs } from "./tables/all.ts";
import { Warehouse } from "./warehouse.ts";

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
