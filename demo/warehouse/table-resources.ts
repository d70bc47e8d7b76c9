import { DAY } from "#catalog/util/time.ts";
import { daysBetween, suffixOf } from "./calendar.ts";
import { PROJECTS } from "./company.ts";
import type { Field } from "./fields.ts";
import { Random, stableId } from "./random.ts";
import { type DemoTable, isSharded, rowsAt, type Warehouse } from "./warehouse.ts";
import { lastWriteTime, writeTime } from "./write-schedule.ts";

/** A table as it stands in BigQuery: the declared table, or one of its shards. */
interface Stored {
  tableId: string;
  createdAt: number;
  modifiedAt: number;
  rows: number;
}

const LONG_TERM_AFTER = 90 * DAY;
const COMPRESSION = 5;
const REST_TYPES: Record<string, string> = {
  INT64: "INTEGER",
  FLOAT64: "FLOAT",
  BOOL: "BOOLEAN",
  STRUCT: "RECORD",
};

export const referenceTo = (table: DemoTable, tableId = table.shortName) => ({
  projectId: table.dataset.project,
  datasetId: table.dataset.name,
  tableId,
});

export const shardName = (table: DemoTable, day: number): string =>
  table.shortName.replace("*", suffixOf(day));

/** Every table that exists at the start of today, as `tables.get` returns it. */
export function tableResources(warehouse: Warehouse, today: number, seed: number): object[] {
  return warehouse.tables
    .filter((table) => table.createdOn < today && (expiryOf(table) ?? Number.POSITIVE_INFINITY) > today)
    .flatMap((table) => {
      const stored = isSharded(table) ? shardsOf(table, today, seed) : [wholeTable(table, today, seed)];
      return stored.map((one) => ({
        ...identity(table, one),
        ...definition(table, warehouse),
        ...(table.type === "view" || table.external ? {} : storage(table, one, today)),
      }));
    });
}

function expiryOf(table: DemoTable): number | undefined {
  const days = table.expiresAfterDays ?? table.dataset.tableExpirationDays;
  return days && writeTime(table, table.createdOn) + days * DAY;
}

function wholeTable(table: DemoTable, today: number, seed: number): Stored {
  const modifiedAt = lastWriteTime(table, today, seed);
  // CREATE OR REPLACE makes a new table each time.
  const isReplaced = table.writer === "dbt" || table.writer === "scheduled-query";
  return {
    tableId: table.shortName,
    createdAt: isReplaced ? modifiedAt : writeTime(table, table.createdOn),
    modifiedAt,
    rows: rowsAt(table, modifiedAt),
  };
}

function shardsOf(table: DemoTable, today: number, seed: number): Stored[] {
  const shard = (day: number, createdAt: number): Stored => ({
    tableId: shardName(table, day),
    createdAt,
    modifiedAt: createdAt,
    rows: Math.round((rowsAt(table, day) * new Random(seed, day, table.name).between(85, 115)) / 100),
  });
  // Streamed shards last until that day's complete shard is loaded, which happens on the next day.
  if (table.writer === "stream") return [today - DAY, today].map((day) => shard(day, day));
  const loadDays = daysBetween(table.createdOn, Math.min(today, table.lastWrittenOn + DAY));
  return loadDays.map((day) => shard(day - DAY, writeTime(table, day)));
}

function identity(table: DemoTable, { tableId, createdAt, modifiedAt }: Stored) {
  const { project, name, location, team } = table.dataset;
  // Nobody labels what they put in a sandbox or a scratch dataset.
  const owners = table.owner && team && { owner: table.owner.handle, team: table.owner.team };
  return {
    kind: "bigquery#table",
    id: `${project}:${name}.${tableId}`,
    etag: stableId(name, tableId, modifiedAt).slice(0, 22),
    tableReference: referenceTo(table, tableId),
    description: table.description,
    labels: (owners ?? table.labels) && { ...owners, ...table.labels },
    location,
    creationTime: String(createdAt),
    lastModifiedTime: String(modifiedAt),
    expirationTime: expiryOf(table)?.toString(),
    schema: { fields: restFields(table.fields, location, createdAt) },
  };
}

function restFields(fields: Field[], location: string, createdAt: number): object[] {
  const taxonomy = `projects/${PROJECTS.analytics}/locations/${location.toLowerCase()}/taxonomies/personal-data`;
  return fields
    .filter(({ addedOn = 0 }) => addedOn <= createdAt)
    .map((field) => ({
      name: field.name,
      type: REST_TYPES[field.type] ?? field.type,
      mode: field.mode ?? "NULLABLE",
      description: field.description,
      policyTags: field.policyTag && { names: [`${taxonomy}/policyTags/${field.policyTag}`] },
      fields: field.fields.length > 0 ? restFields(field.fields, location, createdAt) : undefined,
    }));
}

function definition(table: DemoTable, warehouse: Warehouse) {
  const { type, external, original, partitionBy, partitionDays, clusterBy } = table;
  const query = table.query?.sql;
  if (type === "view") return { type: "VIEW", view: { query, useLegacySql: false } };
  if (type === "materialized-view") {
    const materializedView = { query, enableRefresh: true, refreshIntervalMs: String(DAY) };
    return { type: "MATERIALIZED_VIEW", materializedView };
  }
  if (external) {
    const externalDataConfiguration = { sourceFormat: external.format, sourceUris: [external.uri] };
    return { type: "EXTERNAL", externalDataConfiguration };
  }
  const baseTableReference = original && referenceTo(original);
  const takenAt = new Date(writeTime(table, table.createdOn)).toISOString();
  return {
    type: type === "snapshot" ? "SNAPSHOT" : "TABLE",
    snapshotDefinition: type === "snapshot" ? { baseTableReference, snapshotTime: takenAt } : undefined,
    cloneDefinition: type === "clone" ? { baseTableReference, cloneTime: takenAt } : undefined,
    timePartitioning: partitionBy && {
      type: "DAY",
      field: partitionBy,
      expirationMs: partitionDays && String(partitionDays * DAY),
    },
    requirePartitionFilter: table.partitionFilterRequired,
    clustering: clusterBy && { fields: clusterBy },
    tableConstraints: table.key && constraints(table, warehouse),
  };
}

function constraints(table: DemoTable, warehouse: Warehouse) {
  const foreignKeys = Object.entries(table.references ?? {}).map(([column, name]) => {
    const target = warehouse.table(name);
    return {
      name: `fk_${column}`,
      referencedTable: referenceTo(target),
      columnReferences: [{ referencingColumn: column, referencedColumn: target.key }],
    };
  });
  return { primaryKey: { columns: [table.key] }, foreignKeys: table.references && foreignKeys };
}

function storage(table: DemoTable, { createdAt, modifiedAt, rows }: Stored, today: number) {
  const bytes = rows * table.rowBytes;
  // Old partitions of a table that is added to turn long-term one by one.
  const recentShare = table.partitionBy ? Math.min(1, LONG_TERM_AFTER / (today - createdAt)) : 1;
  const active = today - modifiedAt > LONG_TERM_AFTER ? 0 : Math.round(bytes * recentShare);
  const physical = (logical: number) => Math.round(logical / COMPRESSION);
  const timeTravel = today - modifiedAt < 2 * DAY && !isSharded(table) ? physical(active / 10) : 0;
  const daysHeld = Math.ceil((modifiedAt - (table.original ?? table).createdOn) / DAY);
  const isStreaming = table.writer === "stream" && !table.until;
  return {
    numRows: String(rows),
    numBytes: String(bytes),
    numLongTermBytes: String(bytes - active),
    numTotalLogicalBytes: String(bytes),
    numActiveLogicalBytes: String(active),
    numLongTermLogicalBytes: String(bytes - active),
    numTotalPhysicalBytes: String(physical(active) + timeTravel + physical(bytes - active)),
    numActivePhysicalBytes: String(physical(active) + timeTravel),
    numLongTermPhysicalBytes: String(physical(bytes - active)),
    numTimeTravelPhysicalBytes: String(timeTravel),
    numPartitions: table.partitionBy && String(Math.min(daysHeld, table.partitionDays ?? daysHeld)),
    streamingBuffer: isStreaming
      ? { estimatedRows: "120", estimatedBytes: String(120 * table.rowBytes), oldestEntryTime: String(today) }
      : undefined,
  };
}
