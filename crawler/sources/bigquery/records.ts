import type { DatasetFacts, Grant } from "#catalog/model/facts.ts";
import type { DatasetRef, TableRef } from "#catalog/model/names.ts";
import type { InventoryRecord } from "#catalog/model/source.ts";
import { count, flag, type JsonObject, nonEmpty, object, objects, text, texts } from "../shared/json.ts";
import { columnsOf } from "./columns.ts";
import { commonFactsOf, tableFactsOf } from "./facts.ts";
import { datasetRefOf, nameOf, tableRefOf } from "./references.ts";
import { REPLICAS_KEY } from "./replicas.ts";
import { routineColumnsOf, routineFactsOf } from "./routines.ts";

const BILLING_MODELS = new Map<unknown, DatasetFacts["billingModel"]>([
  ["LOGICAL", "logical"],
  ["PHYSICAL", "physical"],
]);

export function datasetFactsOf(resource: JsonObject): DatasetFacts {
  return {
    ...commonFactsOf(resource),
    grants: nonEmpty(objects(resource.access).flatMap(grantsOf)),
    defaultTableExpirationMs: count(resource.defaultTableExpirationMs),
    defaultPartitionExpirationMs: count(resource.defaultPartitionExpirationMs),
    billingModel: BILLING_MODELS.get(resource.storageBillingModel),
    timeTravelHours: count(resource.maxTimeTravelHours),
    caseInsensitive: flag(resource.isCaseInsensitive),
    linkedFrom: nameOf(datasetRefOf(object(resource.linkedDatasetSource).sourceDataset)),
    replicaLocations: texts(resource[REPLICAS_KEY]),
    replicasUnknown: flag(resource[REPLICAS_KEY] === "unknown"),
  };
}

function grantsOf(entry: JsonObject): Grant[] {
  const principals: [Grant["type"], string | undefined][] = [
    ["user", text(entry.userByEmail)],
    ["group", text(entry.groupByEmail)],
    ["domain", text(entry.domain)],
    ["special", text(entry.specialGroup)],
    ["member", text(entry.iamMember)],
    ["view", nameOf(tableRefOf(entry.view))],
    ["routine", nameOf(tableRefOf(entry.routine, "routineId"))],
    ["dataset", nameOf(datasetRefOf(object(entry.dataset).dataset))],
  ];
  const role = text(entry.role);
  const condition = text(object(entry.condition).expression);
  return principals.flatMap(([type, principal]) => (principal ? { role, type, principal, condition } : []));
}

/** An inventory record whose facts are still a REST resource, as BigQuery and an export both give them. */
export type ResourceRecord =
  | { type: "dataset"; ref: DatasetRef; resource: JsonObject }
  | { type: "table" | "routine"; ref: TableRef; resource: JsonObject; version?: string }
  | Exclude<InventoryRecord, { type: "dataset" | "table" }>;

/** Throws a `HeliosError` for a schema past the limits. */
export function recordOf(reading: ResourceRecord): InventoryRecord {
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
    case "routine": {
      const { ref, resource, version } = reading;
      return {
        type: "table",
        ref,
        facts: routineFactsOf(resource),
        columns: routineColumnsOf(resource),
        version,
      };
    }
    default:
      return reading;
  }
}
