import type { ForeignKey, Partitioning, Storage, TableFacts, TableKind } from "#catalog/model/facts.ts";
import {
  count,
  flag,
  instant,
  isObject,
  type JsonObject,
  nonEmpty,
  object,
  objects,
  text,
  texts,
} from "../shared/json.ts";
import { nameOf, tableRefOf } from "./references.ts";

/** What Dataset and Table resources spell alike. */
export function commonFactsOf(resource: JsonObject) {
  return {
    title: text(resource.friendlyName),
    description: text(resource.description),
    labels: labelsOf(resource.labels),
    location: text(resource.location),
    createdAt: instant(resource.creationTime),
    modifiedAt: instant(resource.lastModifiedTime),
  };
}

/** Sorted, so that the order of a map on the wire never looks like a change. */
function labelsOf(labels: unknown): Record<string, string> | undefined {
  const entries = nonEmpty(
    Object.entries(object(labels))
      .filter((entry): entry is [string, string] => typeof entry[1] === "string")
      .sort(([a], [b]) => (a < b ? -1 : 1)),
  );
  return entries && Object.fromEntries(entries);
}

const KINDS = new Map<string | undefined, TableKind>([
  ["TABLE", "table"],
  ["VIEW", "view"],
  ["MATERIALIZED_VIEW", "materialized-view"],
  ["EXTERNAL", "external"],
  ["SNAPSHOT", "snapshot"],
]);

const TIME_UNITS = ["hour", "day", "month", "year"] as const;

export function tableFactsOf(resource: JsonObject): TableFacts {
  const kind = kindOf(resource);
  const constraints = object(resource.tableConstraints);
  return {
    kind,
    ...commonFactsOf(resource),
    expiresAt: instant(resource.expirationTime),
    // BigQuery reports zero rows and bytes for what it does not store, which would read as "empty".
    ...(kind === "view" || kind === "external" ? {} : sizeOf(resource)),
    streaming: flag(isObject(resource.streamingBuffer)),
    partitioning: partitioningOf(resource),
    clustering: texts(object(resource.clustering).fields),
    primaryKey: texts(object(constraints.primaryKey).columns),
    foreignKeys: nonEmpty(objects(constraints.foreignKeys).flatMap((key) => foreignKeyOf(key) ?? [])),
    view: viewOf(resource),
    external: externalOf(resource),
    copyOf: copyOf(resource),
    hasReplicas: flag(objects(resource.replicas).length > 0),
  };
}

function kindOf(resource: JsonObject): TableKind {
  const stated = KINDS.get(text(resource.type)?.toUpperCase());
  if (stated) return stated;
  if (isObject(resource.materializedView)) return "materialized-view";
  if (isObject(resource.view)) return "view";
  if (isObject(resource.externalDataConfiguration)) return "external";
  return isObject(resource.snapshotDefinition) ? "snapshot" : "table";
}

function sizeOf(resource: JsonObject): Partial<TableFacts> {
  const storage: Storage = {
    activeLogicalBytes: count(resource.numActiveLogicalBytes),
    longTermLogicalBytes: count(resource.numLongTermLogicalBytes) ?? count(resource.numLongTermBytes),
    activePhysicalBytes: count(resource.numActivePhysicalBytes),
    longTermPhysicalBytes: count(resource.numLongTermPhysicalBytes),
    timeTravelPhysicalBytes: count(resource.numTimeTravelPhysicalBytes),
  };
  return {
    rowCount: count(resource.numRows),
    sizeBytes: count(resource.numBytes) ?? count(resource.numTotalLogicalBytes),
    partitionCount: count(resource.numPartitions),
    storage: Object.values(storage).some((bytes) => bytes !== undefined) ? storage : undefined,
  };
}

function partitioningOf(resource: JsonObject): Partitioning | undefined {
  const { timePartitioning: byTime, rangePartitioning: byRange } = resource;
  const filterRequired = flag(resource.requirePartitionFilter ?? object(byTime).requirePartitionFilter);
  if (isObject(byTime)) {
    return {
      column: text(byTime.field),
      by: TIME_UNITS.find((unit) => unit === text(byTime.type)?.toLowerCase()) ?? "day",
      filterRequired,
      expiresAfterMs: count(byTime.expirationMs),
    };
  }
  if (!isObject(byRange)) return undefined;
  return { column: text(byRange.field), by: "range", range: rangeOf(object(byRange.range)), filterRequired };
}

function rangeOf(range: JsonObject): Partitioning["range"] {
  const [start, end, interval] = [range.start, range.end, range.interval].map((bound) =>
    typeof bound === "number" ? String(bound) : text(bound),
  );
  return start && end && interval ? { start, end, interval } : undefined;
}

function foreignKeyOf(key: JsonObject): ForeignKey | undefined {
  const table = nameOf(tableRefOf(key.referencedTable));
  const columns = objects(key.columnReferences).flatMap((pair) => {
    const from = text(pair.referencingColumn);
    const to = text(pair.referencedColumn);
    return from && to ? { from, to } : [];
  });
  return table ? { table, columns } : undefined;
}

function viewOf(resource: JsonObject): TableFacts["view"] {
  const definition = object(resource.materializedView ?? resource.view);
  const sql = text(definition.query);
  return sql
    ? {
        sql,
        legacy: flag(definition.useLegacySql),
        hasPrivacyPolicy: flag(isObject(definition.privacyPolicy)),
      }
    : undefined;
}

function externalOf(resource: JsonObject): TableFacts["external"] {
  const { externalDataConfiguration: files, biglakeConfiguration: iceberg } = resource;
  if (isObject(iceberg)) {
    return { format: text(iceberg.tableFormat), uris: texts([iceberg.storageUri]) ?? [], managed: true };
  }
  return isObject(files)
    ? {
        format: text(files.sourceFormat),
        uris: texts(files.sourceUris) ?? [],
        hasConnection: flag(text(files.connectionId) !== undefined),
        hive: hiveOf(object(files.hivePartitioningOptions)),
      }
    : undefined;
}

function hiveOf({ fields, requirePartitionFilter }: JsonObject) {
  const keys = texts(fields);
  return keys && { keys, filterRequired: flag(requirePartitionFilter) };
}

function copyOf(resource: JsonObject): TableFacts["copyOf"] {
  const definition = object(resource.snapshotDefinition ?? resource.cloneDefinition);
  const table = nameOf(tableRefOf(definition.baseTableReference));
  return table ? { table, at: instant(definition.snapshotTime ?? definition.cloneTime) } : undefined;
}
