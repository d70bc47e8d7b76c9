import { statSync } from "node:fs";
import { besideTable, fullName, type Ref } from "#catalog/model/names.ts";
import { type Diagnosis, type InventoryRecord, isRoutineRecord } from "#catalog/model/source.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { countOf } from "#catalog/util/format.ts";
import { recordOf } from "../bigquery/records.ts";
import {
  DATASETS_FILE,
  parseDatasetLine,
  parseRoutineLine,
  parseTableLine,
  ROUTINES_FILE,
  TABLES_FILE,
} from "./format.ts";
import { listedChecksum } from "./manifest.ts";
import { NdjsonFile } from "./ndjson.ts";

type Covers = (ref: Ref) => boolean;

export async function* readExport(
  folder: string,
  covers: Covers,
  signal?: AbortSignal,
): AsyncGenerator<InventoryRecord> {
  const datasets = new NdjsonFile(folder, DATASETS_FILE);
  const tables = new NdjsonFile(folder, TABLES_FILE);
  if (datasets.paths().length + tables.paths().length === 0) throw notAnExport(folder);

  const reported = new Set<string>();
  for await (const record of datasets.read((line) => recordOf(parseDatasetLine(line)), signal)) {
    if (record.type !== "dataset" || !covers(record.ref)) continue;
    reported.add(fullName(record.ref));
    yield record;
  }

  /** A table or routine proves that its dataset exists. If the dataset's line may be damaged, its stored facts stay. */
  function* datasetOf({ table: _, ...dataset }: Ref): Generator<InventoryRecord> {
    if (datasets.problem || reported.has(fullName(dataset))) return;
    reported.add(fullName(dataset));
    yield { type: "dataset", ref: dataset, facts: {} };
  }

  const tableNames = new Set<string>();
  let isWhole = true;
  const listed: InventoryRecord[] = [];
  for await (const record of tables.read((line) => recordOf(parseTableLine(line)), signal)) {
    if (record.type === "scope" && !record.scope.project) isWhole = false;
    if (record.type === "table") {
      if (!covers(record.ref)) continue;
      yield* datasetOf(record.ref);
    }
    const named = record.type === "table" ? record.ref : record.type === "scope" ? record.scope : undefined;
    if (named?.table) tableNames.add(fullName({ project: "", dataset: "", ...named }));
    if (record.type === "scope" && record.outcome === "complete") listed.push(record);
    else yield record;
  }

  const routines = new NdjsonFile(folder, ROUTINES_FILE);
  // Without all the tables' names, a routine could take one of them.
  const readsRoutines =
    !tables.problem &&
    (routines.paths().length > 0 || (await listedChecksum(folder, ROUTINES_FILE)) !== undefined);
  for await (const record of readsRoutines
    ? routines.read((line) => recordOf(parseRoutineLine(line)), signal)
    : []) {
    if (record.type !== "table" || !covers(record.ref)) continue;
    const { ref } = record;
    yield* datasetOf(ref);
    yield tableNames.has(fullName(ref))
      ? { ...record, ref: { ...ref, table: besideTable(ref.table) } }
      : record;
  }
  // The file is optional, so an export without it says nothing of routines.
  if (!readsRoutines || routines.problem)
    yield { type: "scope", scope: { routines: true }, outcome: "failed" };
  if (routines.problem) {
    const message = `${routines.problem.message} No routine is marked missing.`;
    yield { type: "problem", problem: { ...routines.problem, message } };
  }

  for (const { problem } of [datasets, tables]) {
    if (!problem) continue;
    isWhole = false;
    const message = `${problem.message} The listing is incomplete, so nothing is marked missing.`;
    yield { type: "problem", problem: { ...problem, message } };
  }
  if (isWhole) yield* listed;
  yield { type: "scope", scope: {}, outcome: isWhole ? "complete" : "failed" };
}

function notAnExport(folder: string): HeliosError {
  const found = statSync(folder, { throwIfNoEntry: false });
  const fault = !found ? "does not exist" : found.isDirectory() ? "holds no export" : "is a file";
  return new HeliosError(
    "not-found",
    `${folder} ${fault}. Set "path" to a folder with ${DATASETS_FILE} and ${TABLES_FILE}, plain or gzipped.`,
  );
}

/** Reads the whole export, since damage can be anywhere in it. */
export async function diagnoseExport(folder: string, covers: Covers): Promise<Diagnosis[]> {
  const diagnoses: Diagnosis[] = [];
  const counts = { dataset: 0, table: 0 };
  try {
    for await (const record of readExport(folder, covers)) {
      if ((record.type === "dataset" || record.type === "table") && !isRoutineRecord(record))
        counts[record.type]++;
      if (record.type !== "problem") continue;
      const { subject, message, notice } = record.problem;
      diagnoses.push({ subject, outcome: notice ? "warning" : "failed", message });
    }
  } catch (error) {
    if (!(error instanceof HeliosError)) throw error;
    return [{ subject: "Export", outcome: "failed", message: error.message }];
  }
  const message = `Holds ${countOf(counts.table, "table")} in ${countOf(counts.dataset, "dataset")}.`;
  return [{ subject: folder, outcome: counts.table > 0 ? "ok" : "warning", message }, ...diagnoses];
}
