import { HeliosError } from "#catalog/util/errors.ts";
import type { ResourceRecord } from "../bigquery/records.ts";
import { datasetRefOf, tableRefOf } from "../bigquery/references.ts";
import { flag, type JsonObject, object, text } from "../shared/json.ts";

export const DATASETS_FILE = "datasets.ndjson";
export const TABLES_FILE = "tables.ndjson";
export const ROUTINES_FILE = "routines.ndjson";
export const SELECTION_FILE = "selection.json";
export const JOBS_FILE = "jobs.ndjson";
export const COVERAGE_FILE = "coverage.json";

// What an export could not read is recorded in the tables file itself, so that a copy of that file alone cannot look
// complete.
export const UNREAD_LINE = "helios#unread";
/** A dataset that was read whole, or found deleted, in a project that may hold others. */
export const LISTED_LINE = "helios#listed";
export const PROBLEM_LINE = "helios#problem";

export function parseDatasetLine(line: JsonObject): ResourceRecord {
  const ref = datasetRefOf(line.datasetReference);
  if (ref) return { type: "dataset", ref, resource: line };
  throw new HeliosError("invalid", "The line has no datasetReference with a projectId and a datasetId.");
}

export function parseRoutineLine(line: JsonObject): ResourceRecord {
  const ref = tableRefOf(line.routineReference, "routineId");
  if (ref) return { type: "routine", ref, resource: line };
  throw new HeliosError(
    "invalid",
    "The line has no routineReference with a projectId, a datasetId and a routineId.",
  );
}

export function parseTableLine(line: JsonObject): ResourceRecord {
  if (line.kind === UNREAD_LINE || line.kind === LISTED_LINE) {
    const { project, dataset, table, routines } = object(line.scope);
    const scope = {
      project: text(project),
      dataset: text(dataset),
      table: text(table),
      routines: flag(routines),
    };
    return { type: "scope", scope, outcome: line.kind === LISTED_LINE ? "complete" : "failed" };
  }
  if (line.kind === PROBLEM_LINE) {
    const subject = text(line.subject) ?? TABLES_FILE;
    const message = `When the export was made: ${text(line.message) ?? "it could not be read."}`;
    return { type: "problem", problem: { subject, message, notice: flag(line.notice) } };
  }
  const ref = tableRefOf(line.tableReference);
  if (ref) return { type: "table", ref, resource: line };
  throw new HeliosError(
    "invalid",
    "The line has no tableReference with a projectId, a datasetId and a tableId.",
  );
}
