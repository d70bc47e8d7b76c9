import { beforeAll, expect, test } from "vitest";
import { fullName } from "#catalog/model/names.ts";
import { familyNameOf } from "#catalog/model/shards.ts";
import { analyseSql } from "#crawler/sql/analyse.ts";
import { SHOWCASE } from "#demo/warehouse/company.ts";
import { demoFiles, NOW, nameOf, parseDemo } from "./read-demo.ts";

const SQL_TYPES = { INTEGER: "INT64", FLOAT: "FLOAT64", BOOLEAN: "BOOL", RECORD: "STRUCT" };
const flatten = (fields = [], prefix = "") =>
  fields.flatMap(({ name, type, mode, fields }) => [
    {
      path: prefix + name,
      type: SQL_TYPES[type] ?? type,
      mode: mode === "REPEATED" ? "repeated" : undefined,
    },
    ...flatten(fields, `${prefix}${name}.`),
  ]);

let tables, schemas, jobs;
beforeAll(async () => {
  const demo = parseDemo(await demoFiles({ now: NOW }));
  tables = demo.tables;
  schemas = new Map();
  for (const [name, { schema }] of tables) {
    const columns = flatten(schema.fields);
    schemas.set(name, columns).set(familyNameOf(name), columns);
  }
  // One job for each text, literals and comments aside. A script's statements are checked in its parent.
  const succeeded = demo.jobs.filter((job) => job.statement_type && !job.error_result && !job.parent_job_id);
  const uncached = succeeded.filter((job) => !job.cache_hit);
  const byShape = new Map(uncached.map((job) => [job.query.replace(/'[^']*'|--.*/g, ""), job]));
  const isExpired = (job) =>
    [...job.query.matchAll(/`(.+\.experiments\..+?)`/g)].some(([, name]) => !tables.has(name));
  jobs = [...byShape.values()].filter((job) => !isExpired(job));
});

const analyse = (sql) => analyseSql(sql, { columnsOf: (table) => schemas.get(fullName(table)) });
const pathsOf = (columns) => columns.map(({ path }) => path);
const definitionOf = (name) =>
  tables.get(name).view?.query ??
  jobs.findLast((job) => job.destination_table && nameOf(job.destination_table) === name).query;

function basesOf(sql) {
  return analyse(sql)
    .reads.map(fullName)
    .flatMap((name) => (tables.get(name)?.view ? basesOf(tables.get(name).view.query) : name));
}

test("every statement is understood in full and names only columns that exist", () => {
  expect(jobs.length).toBeGreaterThan(400);
  for (const { query } of jobs) {
    const { errors, gaps, statements } = analyse(query);
    expect([...errors, ...gaps], query).toEqual([]);
    const unknown = statements
      .flatMap((statement) => statement.references)
      .filter(({ table, path }) => !pathsOf(schemas.get(fullName(table))).includes(path));
    expect(unknown, query).toEqual([]);
  }
});

test("views and built tables have the columns that their SQL gives", () => {
  for (const job of jobs.filter((job) => job.statement_type.startsWith("CREATE"))) {
    const [statement] = analyse(job.query).statements;
    expect(statement.columnsComplete, job.query).toBe(true);
    expect(pathsOf(statement.columns), job.query).toEqual(
      pathsOf(schemas.get(nameOf(job.destination_table))),
    );
  }
});

test("referenced_tables holds the base tables behind the text", () => {
  for (const job of jobs.filter((job) => job.referenced_tables.length > 0)) {
    const target = nameOf(job.destination_table);
    const others = (names) => new Set(names.filter((name) => name !== target));
    expect(others(job.referenced_tables.map(nameOf)), job.query).toEqual(others(basesOf(job.query)));
  }
});

test("the showcase columns pass unchanged from hop to hop", () => {
  for (const hops of [SHOWCASE.nestedColumnPath, [SHOWCASE.protectedColumn, SHOWCASE.leakedColumn]]) {
    hops.slice(1).forEach(({ table, column }, index) => {
      const { columns } = analyse(definitionOf(table)).statements[0];
      const { sources } = columns.find(({ path }) => path === column);
      expect(sources.map((source) => [fullName(source.table), source.path, source.flow])).toEqual([
        [hops[index].table, hops[index].column, "copied"],
      ]);
    });
  }
});
