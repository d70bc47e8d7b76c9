import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Meter, newMeter, type Problem } from "#catalog/model/crawl.ts";
import { BIGQUERY, type DatasetRef, fullName } from "#catalog/model/names.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { locationOf } from "../bigquery/job-log/rows.ts";
import { WHOLE_WAREHOUSE } from "../bigquery/problems.ts";
import { datasetRefOf } from "../bigquery/references.ts";
import { REPLICAS_KEY } from "../bigquery/replicas.ts";
import type { BigQuerySource } from "../bigquery/source.ts";
import type { JsonObject } from "../shared/json.ts";
import {
  DATASETS_FILE,
  LISTED_LINE,
  PROBLEM_LINE,
  ROUTINES_FILE,
  SELECTION_FILE,
  TABLES_FILE,
  UNREAD_LINE,
} from "./format.ts";
import { MANIFEST_FILE, writeManifest } from "./manifest.ts";
import { writeLines } from "./ndjson.ts";
import { readExport } from "./read.ts";
import { type JobPrivacy, writeJobLog } from "./write-job-log.ts";

interface ExportSummary extends Meter {
  folder: string;
  datasets: number;
  tables: number;
  routines: number;
  /** Null if the job log was not exported. */
  jobs: number | null;
  problems: Problem[];
}

interface Options {
  signal: AbortSignal;
  privacy: JobPrivacy;
  /** Takes secrets out of a message before it is written down. */
  redact(text: string): string;
  onProgress?(summary: ExportSummary): void;
}

/** Replaces the export in `folder`, and only once the new one is written to its end. */
export async function writeExport(
  source: BigQuerySource,
  folder: string,
  options: Options,
): Promise<ExportSummary> {
  for (const name of [DATASETS_FILE, TABLES_FILE, ROUTINES_FILE]) {
    if (!existsSync(join(folder, name))) continue;
    throw new HeliosError(
      "conflict",
      `${join(folder, name)} was not written by this command. Remove it, or export to another folder.`,
    );
  }
  await mkdir(folder, { recursive: true });
  const staging = await mkdtemp(join(folder, ".unfinished-"));
  try {
    const summary = await writeFiles(source, folder, staging, options);
    await writeManifest(staging);
    // The manifest goes first, so that a reader can tell old files from new ones while they are replaced.
    for (const name of new Set([MANIFEST_FILE, ...(await readdir(staging))]))
      await rename(join(staging, name), join(folder, name));
    return summary;
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

async function writeFiles(
  source: BigQuerySource,
  folder: string,
  staging: string,
  { signal, privacy, redact, onProgress }: Options,
) {
  const summary: ExportSummary = {
    folder,
    datasets: 0,
    tables: 0,
    routines: 0,
    jobs: null,
    ...newMeter(),
    problems: [],
  };
  const unsettled = await datasetsExportedBefore(folder, source, signal);
  const known = [...unsettled.values()];
  const datasets: JsonObject[] = [];
  const routines: JsonObject[] = [];
  // Only a role on the whole project can list replicas. Elsewhere, a dataset that is not listed may be forbidden.
  const seenWhole = new Set<string>();

  async function* tableLines(): AsyncGenerator<JsonObject> {
    for await (const reading of source.resources({ knownDatasets: () => known, meter: summary, signal })) {
      if (reading.type === "dataset") {
        summary.datasets = datasets.push(reading.resource);
        if (source.settings.jobLog.enabled && reading.resource[REPLICAS_KEY] !== "unknown")
          seenWhole.add(reading.ref.project);
      } else if (reading.type === "table") {
        summary.tables++;
        onProgress?.(summary);
        yield reading.resource;
      } else if (reading.type === "routine") {
        summary.routines = routines.push(reading.resource);
      } else if (reading.type === "problem") {
        const problem = { ...reading.problem, message: redact(reading.problem.message) };
        summary.problems.push(problem);
        yield { kind: PROBLEM_LINE, ...problem };
      } else if (reading.type === "scope") {
        const { project, dataset } = reading.scope;
        if (!project) throw stoppedEarly(summary);
        if (dataset) unsettled.delete(fullName({ project, dataset }));
        if (reading.outcome === "failed") yield { kind: UNREAD_LINE, scope: reading.scope };
        else if (!seenWhole.has(project))
          yield { kind: dataset ? LISTED_LINE : UNREAD_LINE, scope: reading.scope };
      }
    }
    // Named although their whole project failed, so that the next export still asks for them.
    for (const { project, dataset } of unsettled.values())
      yield { kind: UNREAD_LINE, scope: { project, dataset } };
  }

  await writeLines(join(staging, `${TABLES_FILE}.gz`), tableLines());
  await writeLines(join(staging, `${DATASETS_FILE}.gz`), datasets);
  await writeLines(join(staging, `${ROUTINES_FILE}.gz`), routines);
  const { projects, include, exclude } = source.settings;
  const selection = `${JSON.stringify({ projects, include, exclude })}\n`;
  await writeFile(join(staging, SELECTION_FILE), selection, { flush: true });
  summary.jobs = await writeJobLog(source, {
    folder,
    staging,
    privacy,
    signal,
    meter: summary,
    datasets: datasets.flatMap((resource) => {
      const [ref, location] = [datasetRefOf(resource.datasetReference), locationOf(resource.location)];
      return ref && location ? { ...ref, location } : [];
    }),
    onProblem: (problem) => summary.problems.push({ ...problem, message: redact(problem.message) }),
  });
  return summary;
}

function stoppedEarly({ problems }: ExportSummary): HeliosError {
  const cause = problems.find(({ subject }) => subject === WHOLE_WAREHOUSE)?.message;
  return new HeliosError("unavailable", cause ?? "Reading stopped early.");
}

/** BigQuery omits forbidden datasets from its listing, so only an earlier export can tell that they exist. */
async function datasetsExportedBefore(folder: string, { covers }: BigQuerySource, signal: AbortSignal) {
  const found = new Map<string, DatasetRef>();
  if (!existsSync(join(folder, `${TABLES_FILE}.gz`))) return found;
  for await (const record of readExport(folder, covers, signal)) {
    const { project, dataset } =
      record.type === "dataset" ? record.ref : record.type === "scope" ? record.scope : {};
    const ref = project && dataset ? { namespace: BIGQUERY, project, dataset } : undefined;
    if (ref && covers(ref)) found.set(fullName(ref), ref);
  }
  return found;
}
