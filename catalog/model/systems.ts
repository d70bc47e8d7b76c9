// The systems that hold tables. Code asks a system's entry, and never compares a namespace with a name.

import {
  BIGQUERY,
  EVENTS_DATASET,
  fullName,
  spellingsOf,
  splitName,
  splitSqlName,
  type TableRef,
} from "./names.ts";
import { quoteIdentifier, quoteMysql, quotePostgres } from "./quoting.ts";

/** Those that Helios can analyse. */
export const SQL_DIALECTS = ["bigquery", "postgres", "redshift", "snowflake", "duckdb"] as const;
export type SqlDialect = (typeof SQL_DIALECTS)[number];

export interface System {
  title: string;
  /** An application's database or event stream, from which data is brought to the warehouse. */
  isUpstream: boolean;
  /** Helios reads its jobs, so its tables have usage and can be judged for cleanup. */
  hasJobLog: boolean;
  /** Dated tables are shards of one family, and a name that ends in `*` is a wildcard. */
  hasShards: boolean;
  /**
   * How the name of a table, and those above it, are matched.
   * - `exact`: as written. A BigQuery dataset may still choose to ignore case.
   * - `lowered`: as written if in quotes, and otherwise in lower case. `"Invoice"` and `invoice` may be two tables.
   * - `ignored`: in any case.
   */
  tableCase: "exact" | "lowered" | "ignored";
  /** The port that its namespaces may leave out. */
  defaultPort?: number;
  /** `Total` and `total` may be two columns. */
  columnsMindCase: boolean;
  /** A dot in a column's path is part of its name. */
  hasFlatColumns: boolean;
  /** Its assets' names are pasted into SQL, so on a clash the asset of the other system gets the namespace prefix. */
  keepsPlainNames: boolean;
  /** Its query language, where Helios knows it. */
  dialect: SqlDialect | "mysql" | "mongodb" | null;
  /** Its own other names for a type, and those that dbt translates. In upper case, without spaces. */
  typeAliases: Record<string, string[]>;
  /** One part of a name, as its queries spell it. */
  quote(name: string): string;
  /** Reads a table's name as OpenLineage gives it. */
  parseName(namespace: string, name: string): TableRef;
}

const SERVER = {
  isUpstream: true,
  hasJobLog: false,
  hasShards: false,
  keepsPlainNames: false,
  tableCase: "exact",
} as const;

/** Producers often give a connection string for the namespace. Its database is the name's first part, at `level`. */
const serverNameParser = (level: "project" | "dataset") => (address: string, name: string) => {
  const [, namespace = address, database = ""] = /^(\w+:\/\/[^/]+)\/([^/]*)$/.exec(address) ?? [];
  const ref = splitSqlName(namespace, name);
  return { ...ref, [level]: ref[level] || database };
};

/** Any system that is not listed, such as a warehouse that only dbt tells of. */
const OTHER = {
  title: "Another system",
  isUpstream: false,
  hasJobLog: false,
  hasShards: false,
  tableCase: "ignored",
  columnsMindCase: false,
  hasFlatColumns: false,
  keepsPlainNames: false,
  dialect: null,
  typeAliases: {},
  quote: quotePostgres,
  parseName: splitSqlName,
} satisfies System;

/** By the scheme of their namespaces. */
const SYSTEMS = {
  [BIGQUERY]: {
    title: "BigQuery",
    isUpstream: false,
    hasJobLog: true,
    hasShards: true,
    tableCase: "exact",
    columnsMindCase: false,
    hasFlatColumns: false,
    keepsPlainNames: true,
    dialect: "bigquery",
    typeAliases: {
      INT64: ["INT", "INTEGER", "SMALLINT", "BIGINT", "TINYINT", "BYTEINT"],
      FLOAT64: ["FLOAT"],
      NUMERIC: ["DECIMAL"],
      BIGNUMERIC: ["BIGDECIMAL"],
      BOOL: ["BOOLEAN"],
      STRING: ["TEXT"],
      STRUCT: ["RECORD"],
    },
    quote: quoteIdentifier,
    parseName(namespace, name) {
      const withoutPartition = name.replace(/\$\w+$/, "");
      const spellings = spellingsOf(withoutPartition).filter((it) => !it.includes("`"));
      // Only `project:dataset.table` has too few dots as it stands.
      return splitName(namespace, spellings.find((it) => it.split(".").length > 2) ?? withoutPartition);
    },
  },
  postgres: {
    ...SERVER,
    title: "PostgreSQL",
    tableCase: "lowered",
    defaultPort: 5432,
    columnsMindCase: true,
    hasFlatColumns: true,
    dialect: "postgres",
    typeAliases: {
      SMALLINT: ["INT2"],
      INTEGER: ["INT", "INT4"],
      BIGINT: ["INT8"],
      REAL: ["FLOAT4"],
      DOUBLEPRECISION: ["FLOAT", "FLOAT8"],
      NUMERIC: ["DECIMAL"],
      BOOLEAN: ["BOOL"],
      TEXT: ["STRING"],
      CHARACTER: ["CHAR", "BPCHAR"],
      CHARACTERVARYING: ["VARCHAR"],
      TIMEWITHOUTTIMEZONE: ["TIME"],
      TIMEWITHTIMEZONE: ["TIMETZ"],
      TIMESTAMPWITHOUTTIMEZONE: ["TIMESTAMP"],
      TIMESTAMPWITHTIMEZONE: ["TIMESTAMPTZ"],
    },
    quote: quotePostgres,
    parseName: serverNameParser("project"),
  },
  mysql: {
    ...SERVER,
    title: "MySQL",
    defaultPort: 3306,
    columnsMindCase: false,
    hasFlatColumns: true,
    dialect: "mysql",
    typeAliases: {
      INT: ["INTEGER"],
      TINYINT: ["BOOL", "BOOLEAN"],
      DECIMAL: ["NUMERIC"],
      DOUBLE: ["DOUBLEPRECISION", "REAL"],
      TEXT: ["STRING"],
    },
    quote: quoteMysql,
    parseName: serverNameParser("dataset"),
  },
  mongodb: {
    ...SERVER,
    title: "MongoDB",
    defaultPort: 27017,
    columnsMindCase: true,
    hasFlatColumns: false,
    dialect: "mongodb",
    typeAliases: {},
    quote: JSON.stringify,
    // A collection's own name may hold dots.
    parseName(namespace, name) {
      const dot = name.indexOf(".");
      return { namespace, project: "", dataset: name.slice(0, Math.max(dot, 0)), table: name.slice(dot + 1) };
    },
  },
  kafka: {
    ...SERVER,
    title: "Kafka",
    columnsMindCase: true,
    hasFlatColumns: false,
    dialect: null,
    typeAliases: {},
    quote: JSON.stringify,
    parseName: (namespace, table) => ({ namespace, project: "", dataset: EVENTS_DATASET, table }),
  },
  redshift: { ...OTHER, title: "Redshift", dialect: "redshift" },
  snowflake: { ...OTHER, title: "Snowflake", dialect: "snowflake" },
  duckdb: { ...OTHER, title: "DuckDB", dialect: "duckdb" },
} satisfies Record<string, System>;

type Systems = typeof SYSTEMS;
export type UpstreamScheme = {
  [S in keyof Systems]: Systems[S]["isUpstream"] extends true ? S : never;
}[keyof Systems];

const BY_SCHEME = new Map<string, System>(Object.entries(SYSTEMS));

/** `postgres` for `postgres://host:5432`. */
export const schemeOf = (namespace: string): string => namespace.split(":", 1)[0] ?? "";

/** A system with a job log has no address, so its scheme is its whole namespace. */
export function systemOf(namespace: string): System {
  const system = BY_SCHEME.get(schemeOf(namespace));
  return system && (!system.hasJobLog || BY_SCHEME.has(namespace)) ? system : OTHER;
}

const SCHEME_ALIASES = new Map([
  ["postgresql", "postgres"],
  ["mariadb", "mysql"],
]);

/** Reads a table's namespace and name as OpenLineage's producers spell them, JDBC's `jdbc:postgresql://…` included. */
export function parseTableName(address: string, name: string): TableRef {
  const namespace = address.replace(
    /^(?:jdbc:)?(\w+)(?=:\/\/)/,
    (_, scheme) => SCHEME_ALIASES.get(scheme) ?? scheme,
  );
  return systemOf(namespace).parseName(namespace, name);
}

/** The namespace, and the same with or without its system's default port. */
export function namespaceSpellings(namespace: string): string[] {
  const { defaultPort } = systemOf(namespace);
  if (!defaultPort || !namespace.includes("://")) return [namespace];
  const port = `:${defaultPort}`;
  return [namespace, namespace.endsWith(port) ? namespace.slice(0, -port.length) : namespace + port];
}

/** Equal for two names that are one table by their spelling alone. */
export function tableKey(ref: TableRef): string {
  const name = fullName(ref);
  return `${ref.namespace} ${systemOf(ref.namespace).tableCase === "ignored" ? name.toLowerCase() : name}`;
}

/** For conditions in SQL. */
export const LOGGED_NAMESPACES = [...BY_SCHEME].flatMap(([scheme, { hasJobLog }]) =>
  hasJobLog ? scheme : [],
);

export const isUpstream = (namespace: string): boolean => systemOf(namespace).isUpstream;

/** Undefined for the warehouse, which goes without saying. */
export const upstreamTitleOf = (namespace: string): string | undefined =>
  isUpstream(namespace) ? systemOf(namespace).title : undefined;

export const usesGoogleSql = (namespace: string): boolean => systemOf(namespace).dialect === "bigquery";

/** Undefined where Helios cannot analyse the system's queries. */
export const sqlDialectOf = (namespace: string): SqlDialect | undefined =>
  SQL_DIALECTS.find((dialect) => dialect === systemOf(namespace).dialect);
