import { BIGQUERY, type DatasetRef, fullName, type TableRef } from "#catalog/model/names.ts";
import { object, text } from "../shared/json.ts";

const MAX_ID_LENGTH = 1024;

function id(value: unknown): string | undefined {
  const found = text(value);
  return found && found.length <= MAX_ID_LENGTH ? found : undefined;
}

/** Reads a REST DatasetReference. */
export function datasetRefOf(reference: unknown): DatasetRef | undefined {
  const project = id(object(reference).projectId);
  const dataset = id(object(reference).datasetId);
  return project && dataset ? { namespace: BIGQUERY, project, dataset } : undefined;
}

/** Reads a REST TableReference or, given `routineId`, a RoutineReference. */
export function tableRefOf(reference: unknown, key = "tableId"): TableRef | undefined {
  const dataset = datasetRefOf(reference);
  const table = id(object(reference)[key]);
  return dataset && table ? { ...dataset, table } : undefined;
}

export const tableReferenceOf = ({ project, dataset, table }: TableRef) => ({
  projectId: project,
  datasetId: dataset,
  tableId: table,
});

export const nameOf = (ref: DatasetRef | undefined): string | undefined => ref && fullName(ref);
