import type { DatasetRef, TableRef } from "#catalog/model/names.ts";
import type { InventoryRecord } from "#catalog/model/source.ts";
import type { JsonObject } from "../shared/json.ts";
import { columnsOf } from "./columns.ts";
import { datasetFactsOf } from "./dataset-facts.ts";
import { tableFactsOf } from "./table-facts.ts";

/** An inventory record whose facts are still a REST resource, as BigQuery and an export both give them. */
export type Reading =
  | { type: "dataset"; ref: DatasetRef; resource: JsonObject }
  | { type: "table"; ref: TableRef; resource: JsonObject; version?: string }
  | Exclude<InventoryRecord, { type: "dataset" | "table" }>;

/** Throws a `HeliosError` for a schema past the limits. */
export function recordOf(reading: Reading): InventoryRecord {
  switch (reading.type) {
    case "dataset":
      return { type: "dataset", ref: reading.ref, facts: datasetFactsOf(reading.resource) };
    case "table": {
      const { ref, resource, version } = reading;
      return {
        type: "table",
        ref,
        facts: tableFactsOf(resource),
        columns: columnsOf(resource.schema),
        version,
      };
    }
    default:
      return reading;
  }
}
