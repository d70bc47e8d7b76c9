import type { ReportReaders } from "#catalog/model/lineage-event.ts";
import { readValidation } from "./sources/great-expectations/read-validation.ts";
import { readLineageEvent } from "./sources/openlineage/read-event.ts";
import { eventColumns } from "./sources/schema-registry/event.ts";

export const reportReaders: ReportReaders = {
  lineageEvent: readLineageEvent,
  validation: readValidation,
  eventColumns,
};
