// What a source can say about a dataset or table. Any fact may be absent.

export const TABLE_KINDS = [
  "table",
  "view",
  "materialized-view",
  "external",
  "snapshot",
  "collection",
  "event",
  "routine",
] as const;
export type TableKind = (typeof TABLE_KINDS)[number];

export const isView = (kind: string): boolean => kind === "view" || kind === "materialized-view";

/** Whoever reads or calls it reads what its SQL names. */
export const isDefinedBySql = (kind: string): boolean => isView(kind) || kind === "routine";

/** A schema is a flat list, each parent just before its children. */
export interface Column {
  /** Dotted for nested fields: `items.sku`. */
  path: string;
  /**
   * As its system spells it, without fields or `ARRAY<>`: `STRUCT`, `character varying(20)`, `objectId`,
   * `timestamp-millis`. A field of several types has them all: `int | string`.
   */
  type: string;
  /** Absent when nullable. */
  mode?: "required" | "repeated";
  description?: string;
  policyTags?: string[];
}

export interface Partitioning {
  /** Absent when partitioned by ingestion time. */
  column?: string;
  by: "hour" | "day" | "month" | "year" | "range";
  range?: { start: string; end: string; interval: string };
  filterRequired?: boolean;
  expiresAfterMs?: number;
}

export interface ForeignKey {
  /** Full name, in the same namespace. */
  table: string;
  columns: { from: string; to: string }[];
}

export interface Storage {
  activeLogicalBytes?: number;
  longTermLogicalBytes?: number;
  /** Includes time travel, but not fail-safe. */
  activePhysicalBytes?: number;
  longTermPhysicalBytes?: number;
  timeTravelPhysicalBytes?: number;
}

export interface Grant {
  /** Absent for an authorized view, routine or dataset. */
  role?: string;
  type: "user" | "group" | "domain" | "special" | "member" | "view" | "routine" | "dataset";
  principal: string;
  condition?: string;
}

export interface EventSchema {
  format: "avro" | "json-schema";
  /** Stands alone: what it refers to is written into it. */
  text: string;
  subject: string;
  version: number;
  /** The registry's level, such as `BACKWARD`. */
  compatibility?: string;
}

/** A stored function or procedure. */
export interface Routine {
  type: "function" | "aggregate function" | "table function" | "procedure";
  /** `SQL`, `JavaScript` and the like, or `remote` for one that a service answers. */
  language: string;
  /** Types are in SQL's words, fields and all: `ARRAY<STRUCT<key STRING>>`, `ANY TYPE`. */
  parameters: { name: string; type?: string; mode?: "OUT" | "INOUT" }[];
  /** Absent where it follows from the body. */
  returns?: string;
  body?: string;
}

interface CommonFacts {
  title?: string;
  description?: string;
  labels?: Record<string, string>;
  location?: string;
  createdAt?: number;
  modifiedAt?: number;
}

export interface DatasetFacts extends CommonFacts {
  grants?: Grant[];
  defaultTableExpirationMs?: number;
  defaultPartitionExpirationMs?: number;
  billingModel?: "logical" | "physical";
  timeTravelHours?: number;
  caseInsensitive?: boolean;
  /** Full name of the dataset that this read-only one mirrors. */
  linkedFrom?: string;
  /** The other locations that hold a replica of it. */
  replicaLocations?: string[];
  /** The source was asked for its replicas, and did not answer. */
  replicasUnknown?: boolean;
}

export interface TableFacts extends CommonFacts {
  kind: TableKind;
  /** The server's own id for it, which a rename keeps. */
  nativeId?: string;
  expiresAt?: number;
  rowCount?: number;
  /** `rowCount` comes from the server's statistics, and may be far off. */
  rowsEstimated?: boolean;
  /** Logical bytes. */
  sizeBytes?: number;
  partitionCount?: number;
  storage?: Storage;
  /** Rows are arriving by streaming, which the job log does not show. */
  streaming?: boolean;
  partitioning?: Partitioning;
  /** How a database server partitions it, in its own words: `RANGE (created_at)`. */
  partitionKey?: string;
  clustering?: string[];
  primaryKey?: string[];
  foreignKeys?: ForeignKey[];
  /** `reads` is present where the server tells which of its tables the view reads. */
  view?: {
    sql: string;
    legacy?: boolean;
    hasPrivacyPolicy?: boolean;
    reads?: { dataset: string; table: string }[];
  };
  /** Where the files of an external or managed Iceberg table are. */
  external?: {
    format?: string;
    uris: string[];
    managed?: boolean;
    hasConnection?: boolean;
    /** The columns that come from the files' paths, as in `day=2026-03-10/`. */
    hive?: { keys: string[]; filterRequired?: boolean };
  };
  /** The table that this snapshot or clone was taken from, by full name. */
  copyOf?: { table: string; at?: number };
  /** Other tables are kept as its replicas, with `AS REPLICA OF`. */
  hasReplicas?: boolean;
  eventSchema?: EventSchema;
  routine?: Routine;
}

/** A dataset's facts or a table's, whichever the asset is. */
export type Facts = DatasetFacts & Partial<TableFacts>;
