import { createWriteStream, existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { HeliosError } from "#catalog/model/errors.ts";
import { BIGQUERY, type DatasetRef, fullName } from "#catalog/model/names.ts";
import type { Meter, Problem } from "#catalog/model/source.ts";
import type { JsonObject } from "../bigquery/json.ts";
import { WHOLE_WAREHOUSE } from "../bigquery/problems.ts";
import type { BigQuerySource } from "../bigquery/source.ts";
import { DATASETS_FILE, PROBLEM_LINE, SELECTION_FILE, TABLES_FILE, UNREAD_LINE } from "./format.ts";
import { readExport } from "./read.ts";

export interface ExportSummary extends Meter {
  folder: string;
  datasets: number;
  tables: number;
  problems: Problem[];
}

interface Options {
  signal: AbortSignal;
  /** Takes secrets out of a message before it is written down. */
  redact(text: string): string;
  onProgress?(summary: ExportSummary): void;
}

/** Replaces the inventory in `folder`, and only once the new one is written to its end. */
export async function writeExport(
  source: BigQuerySource,
  folder: string,
  options: Options,
): Promise<ExportSummary> {
  for (const name of [DATASETS_FILE, TABLES_FILE]) {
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
    // New tables beside old datasets make nothing look deleted, as the reverse could.
    for (const name of [`${TABLES_FILE}.gz`, SELECTION_FILE, `${DATASETS_FILE}.gz`]) {
      await rename(join(staging, name), join(folder, name));
    }
    return summary;
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

async function writeFiles(
  source: BigQuerySource,
  folder: string,
  staging: string,
  { signal, redact, onProgress }: Options,
) {
  const summary: ExportSummary = {
    folder,
    datasets: 0,
    tables: 0,
    apiCalls: 0,
    retries: 0,
    bytesBilled: 0,
    problems: [],
  };
  const unsettled = await datasetsExportedBefore(folder, source, signal);
  const known = [...unsettled.values()];
  const datasets: JsonObject[] = [];

  async function* tableLines(): AsyncGenerator<JsonObject> {
    for await (const reading of source.resources({ knownDatasets: () => known, meter: summary, signal })) {
      if (reading.type === "dataset") {
        summary.datasets = datasets.push(reading.resource);
      } else if (reading.type === "table") {
        summary.tables++;
        onProgress?.(summary);
        yield reading.resource;
      } else if (reading.type === "problem") {
        const problem = { ...reading.problem, message: redact(reading.problem.message) };
        summary.problems.push(problem);
        yield { kind: PROBLEM_LINE, ...problem };
      } else if (reading.type === "scope") {
        const { project, dataset } = reading.scope;
        if (!project) throw stoppedEarly(summary);
        if (dataset) unsettled.delete(fullName({ project, dataset }));
        if (reading.outcome === "failed") yield { kind: UNREAD_LINE, scope: reading.scope };
      }
    }
    // Named although their whole project failed, so that the next export still asks for them.
    for (const { project, dataset } of unsettled.values())
      yield { kind: UNREAD_LINE, scope: { project, dataset } };
  }

  await writeLines(join(staging, `${TABLES_FILE}.gz`), tableLines());
  await writeLines(join(staging, `${DATASETS_FILE}.gz`), datasets);
  const { projects, include, exclude } = source.settings;
  const selection = `${JSON.stringify({ projects, include, exclude })}\n`;
  await writeFile(join(staging, SELECTION_FILE), selection, { flush: true });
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

/** Always gzipped, because a plain file that is cut between two lines looks whole. */
function writeLines(path: string, lines: Iterable<JsonObject> | AsyncIterable<JsonObject>): Promise<void> {
  async function* text() {
    for await (const line of lines) yield `${JSON.stringify(line)}\n`;
  }
  return pipeline(text, createGzip(), createWriteStream(path, { flush: true }));
}
