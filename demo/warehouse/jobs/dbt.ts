import { COMPANY, SERVICE_ACCOUNTS } from "../company.ts";
import { stableId } from "../random.ts";
import { type DemoTable, type Query, quoted, type Warehouse } from "../warehouse.ts";
import { isWrittenOn, writeFails } from "../write-schedule.ts";
import { type DailyJobs, type DemoJob, idOf, scanOf } from "./job.ts";
import { layoutOf, recentRows, writeOf } from "./writes.ts";

const AFTER_MODEL = 27_000;
const OUT_OF_MEMORY = {
  reason: "resourcesExceeded",
  message:
    "Resources exceeded during query execution: The query could not be executed in the allotted memory.",
};

/** The nightly `dbt build`: each model that is due, followed by the test of its key. */
export function dbtRuns(warehouse: Warehouse, seed: number): DailyJobs {
  const models = warehouse.tables.filter(({ writer }) => writer?.startsWith("dbt"));
  return (day, random) => {
    const labels = { dbt_invocation_id: random.uuid() };
    const build = (table: DemoTable): DemoJob[] => {
      if (!table.query || !isWrittenOn(table, day)) return [];
      const run = { ...writeOf(table, day), user: SERVICE_ACCOUNTS.dbt, labels };
      const model = { ...run, ...materialize(table, table.query, day) };
      if (writeFails(table, day, seed)) return [{ ...model, error: OUT_OF_MEMORY }];
      if (!table.key) return [model];
      return [model, { ...run, ...uniqueTest(table, warehouse, day), at: run.at + AFTER_MODEL }];
    };
    return models.flatMap(build);
  };
}

function queryComment(resource: "model" | "test", name: string): string {
  const project = COMPANY.dbtProject;
  const node = `${resource}.${project}.${name}`;
  return `/* {"app": "dbt", "dbt_version": "1.9.4", "profile_name": "${project}", "target_name": "prod", "node_id": "${node}"} */`;
}

/** dbt quotes each part of a name by itself. */
const relation = (table: DemoTable) => quoted(table).replaceAll(".", "`.`");

function materialize(table: DemoTable, query: Query, day: number): Partial<DemoJob> {
  const comment = queryComment("model", table.shortName);
  if (table.type === "view") {
    return {
      statement: "CREATE_VIEW",
      sql: `${comment}\ncreate or replace view ${relation(table)}\nOPTIONS()\nas ${query.sql};`,
    };
  }
  if (table.writer === "dbt" || day === table.createdOn) {
    return {
      ...scanOf(query, day),
      statement: "CREATE_TABLE_AS_SELECT",
      sql: `${comment}\ncreate or replace table ${relation(table)}${layoutOf(table)}\nOPTIONS()\nas (\n${query.sql}\n);`,
    };
  }
  const recent = recentRows(table, query);
  const scan = scanOf(recent, day);
  return {
    ...scan,
    reads: [...scan.reads, idOf(table)],
    statement: "MERGE",
    sql: `${comment}\n${merge(table, recent)}`,
  };
}

function merge(table: DemoTable, source: Query): string {
  const columns = table.fields.map(({ name }) => `\`${name}\``);
  return `merge into ${relation(table)} as DBT_INTERNAL_DEST
using (
${source.sql}
) as DBT_INTERNAL_SOURCE
on (DBT_INTERNAL_SOURCE.${table.key} = DBT_INTERNAL_DEST.${table.key})
when matched then update set
  ${columns.map((column) => `${column} = DBT_INTERNAL_SOURCE.${column}`).join(",")}
when not matched then insert
  (${columns.join(", ")})
values
  (${columns.join(", ")})`;
}

function uniqueTest(table: DemoTable, warehouse: Warehouse, day: number): Partial<DemoJob> {
  const name = `unique_${table.shortName}_${table.key}`;
  const query = warehouse.query(`${queryComment("test", `${name}.${stableId(name).slice(0, 10)}`)}
select count(*) as failures, count(*) != 0 as should_warn, count(*) != 0 as should_error
from (
  with dbt_test__target as (
    select ${table.key} as unique_field from {${table.name}} where ${table.key} is not null
  )
  select unique_field, count(*) as n_records from dbt_test__target group by unique_field having count(*) > 1
) dbt_internal_test`);
  return { ...scanOf(query, day), statement: "SELECT", sql: query.sql, destination: undefined };
}
