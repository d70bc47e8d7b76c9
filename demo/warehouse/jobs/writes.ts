// The jobs that fill tables, apart from dbt's.
import { DAY } from "#catalog/util/time.ts";
import { SERVICE_ACCOUNTS } from "../company.ts";
import type { Random } from "../random.ts";
import { shardName } from "../table-resources.ts";
import { type DemoTable, fullNameOf, isSharded, type Query, quoted, type Warehouse } from "../warehouse.ts";
import { isWrittenOn, writeFails, writeTime } from "../write-schedule.ts";
import { type DailyJobs, type DemoJob, idOf, scanOf } from "./job.ts";

const STATEMENT_GAP = 26_000;

export function tableWrites(warehouse: Warehouse, seed: number): DailyJobs {
  return (day, random) =>
    warehouse.tables
      .filter((table) => isWrittenOn(table, day))
      .flatMap((table): DemoJob | DemoJob[] => {
        const { writer, query, original } = table;
        if (writer === "load") return load(table, day, writeFails(table, day, seed));
        if (original) return copy(table, original, day);
        if (!query) return [];
        if (writer === "hand") return { ...create(table, query, day), id: consoleJobId(day, random) };
        if (writer === "scheduled-query") return scheduledQuery(table, query, day, random);
        if (writer !== "script" && writer !== "refresh") return [];
        if (day === table.createdOn) return create(table, query, day);
        return writer === "script" ? script(table, query, day, random) : refresh(table, query, day, random);
      });
}

export const consoleJobId = (day: number, random: Random): string =>
  `bquxjob_${random.hex(8)}_${day.toString(16)}`;

/** The facts that every write shares. Unless a job says otherwise, the table's owner runs it. */
export function writeOf(table: DemoTable, day: number): DemoJob {
  const { project, location } = table.dataset;
  const user = table.owner?.email ?? SERVICE_ACCOUNTS.airflow;
  return { at: writeTime(table, day), project, location, user, destination: idOf(table) };
}

/** The partitioning and clustering clauses of a CREATE TABLE. */
export function layoutOf({ partitionBy, clusterBy }: DemoTable): string {
  return (
    (partitionBy ? `\nPARTITION BY ${partitionBy}` : "") +
    (clusterBy ? `\nCLUSTER BY ${clusterBy.join(", ")}` : "")
  );
}

const isRecent = (table: DemoTable) => `${table.partitionBy} >= DATE_SUB(CURRENT_DATE(), INTERVAL 3 DAY)`;

/** The table's query, for its last few partitions only. */
export function recentRows(table: DemoTable, query: Query): Query {
  return { ...query, sql: `SELECT * FROM (\n${query.sql}\n)\nWHERE ${isRecent(table)}` };
}

function load(table: DemoTable, day: number, fails: boolean): DemoJob {
  const job: DemoJob = { ...writeOf(table, day), type: "LOAD", user: SERVICE_ACCOUNTS.loader };
  if (fails) {
    const message = "Error while reading data: a row has 5 columns where the schema has 4.";
    return { ...job, error: { reason: "invalid", message } };
  }
  if (!isSharded(table)) return job;
  return {
    ...job,
    user: SERVICE_ACCOUNTS.analyticsExport,
    destination: idOf(table, shardName(table, day - DAY)),
  };
}

function copy(table: DemoTable, original: DemoTable, day: number): DemoJob {
  return { ...writeOf(table, day), type: "COPY", sources: [idOf(original)] };
}

function create(table: DemoTable, query: Query, day: number): DemoJob {
  const kind = table.type?.toUpperCase().replace("-", " ") ?? "TABLE";
  return {
    ...writeOf(table, day),
    ...(table.type === "view" ? {} : scanOf(query, day)),
    statement: table.type ? `CREATE_${kind.replace(" ", "_")}` : "CREATE_TABLE_AS_SELECT",
    sql: `CREATE OR REPLACE ${kind} ${quoted(table)}${layoutOf(table)} AS\n${query.sql}`,
  };
}

function scheduledQuery(table: DemoTable, query: Query, day: number, random: Random): DemoJob {
  return {
    ...create(table, query, day),
    id: `scheduled_query_${random.uuid()}`,
    user: SERVICE_ACCOUNTS.scheduler,
    labels: { data_source_id: "scheduled_query" },
  };
}

function refresh(table: DemoTable, query: Query, day: number, random: Random): DemoJob {
  return {
    ...writeOf(table, day),
    ...scanOf(query, day),
    id: `materialized_view_refresh_${random.hex(28)}`,
    user: null,
    sql: `CALL BQ.REFRESH_MATERIALIZED_VIEW('${fullNameOf(table)}')`,
  };
}

/** An Airflow task that replaces the latest partitions by way of a temporary table. */
function script(table: DemoTable, query: Query, day: number, random: Random): DemoJob {
  const recent = recentRows(table, query);
  const scan = scanOf(recent, day);
  const fresh = { ...idOf(table, "fresh"), dataset_id: `_script${random.hex(40)}` };
  const columns = table.fields.map(({ name }) => name).join(", ");
  const statements = [
    {
      ...scan,
      statement: "CREATE_TABLE_AS_SELECT",
      sql: `CREATE TEMP TABLE fresh AS\n${recent.sql}`,
      destination: fresh,
    },
    {
      statement: "DELETE",
      sql: `DELETE FROM ${quoted(table)}\nWHERE ${isRecent(table)}`,
      reads: [idOf(table)],
    },
    {
      statement: "INSERT",
      sql: `INSERT INTO ${quoted(table)} (${columns})\nSELECT ${columns} FROM fresh`,
      reads: [fresh],
    },
  ];

  const shared = {
    ...writeOf(table, day),
    user: SERVICE_ACCOUNTS.airflow,
    labels: { "airflow-dag": "product_metrics", "airflow-task": table.shortName },
  };
  const parentId = `airflow_product_metrics_${table.shortName}_${random.hex(32)}`;
  const childId = `script_job_${random.hex(32)}`;
  const children = statements.map((statement, index) => ({
    ...shared,
    ...statement,
    at: shared.at + 300 + index * STATEMENT_GAP,
    id: `${childId}_${index}`,
    parentId,
  }));
  return {
    ...shared,
    id: parentId,
    statement: "SCRIPT",
    sql: statements.map(({ sql }) => `${sql};`).join("\n\n"),
    destination: undefined,
    children,
  };
}
