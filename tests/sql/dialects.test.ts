import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { answerLine } from "#cli/sql-lineage/answer.ts";
import { analyseSql } from "#crawler/sql/analyse.ts";
import { redactSql } from "#crawler/sql/redact.ts";

const cases = parse(readFileSync(join(import.meta.dirname, "fixtures/dialects.yaml"), "utf8"));
const SCHEMAS = { t: "a b c doc list", u: "a d", twins: "Total total" };

function analyse(sql, dialect) {
  const stored = (name) => (dialect === "snowflake" ? name.toUpperCase() : name);
  const columnsOf = ({ table }) =>
    SCHEMAS[table.toLowerCase()]?.split(" ").map((name) => ({ path: stored(name), type: "text" }));
  return analyseSql(sql, { dialect, defaultProject: "db", defaultDataset: stored("s"), columnsOf });
}

describe.each(Object.keys(cases))("%s", (dialect) => {
  test.each(Object.entries(cases[dialect]))("%s", (_, [sql, expected]) => {
    const { errors, gaps, statements } = analyse(sql, dialect);
    expect([errors, gaps]).toEqual([[], []]);
    const [{ columns, columnsComplete }] = statements;
    const sourcesOf = ({ sources }) => sources.map(({ table, path }) => `${table.table}.${path}`).sort();
    expect(columns.map((it) => [it.path, sourcesOf(it).join(" ")])).toEqual(Object.entries(expected));
    expect(columnsComplete).toBe(true);
  });

  test("a text that is cut anywhere is refused or read, and never crashes the analyser", () => {
    const cut = Object.values(cases[dialect]).flatMap(([sql]) => [...sql].map((_, end) => sql.slice(0, end)));
    const messages = cut.flatMap((sql) => analyse(sql, dialect).errors.map(({ message }) => message));
    expect(messages.filter((message) => message.includes("could not be analysed"))).toEqual([]);
  });
});

test.each([
  ["postgres", `select * from "a.b"."C$1", pg_class, pg_catalog.pg_type`, "db/a.b/C$1"],
  ["snowflake", "select * from shop..orders", "SHOP/PUBLIC/ORDERS"],
  ["redshift", `select * from "Shop".Sales."Orders"`, "shop/sales/orders"],
])("%s names a table: %s", (dialect, sql, name) => {
  expect(analyse(sql, dialect).reads.map((it) => `${it.project}/${it.dataset}/${it.table}`)).toEqual([name]);
});

test.each([
  ["postgres", "select x.f(a) from t", "function"],
  ["postgres", "select * from t, own_rows(a)", "table-function"],
  ["duckdb", "select * from t, 'rows.csv'", "table-function"],
  ["duckdb", "select columns('^a') from t", "unparsed"],
  ["snowflake", "select identifier($name), trim(both from a) from t", "unparsed"],
])("%s tells of what it cannot follow: %s", (dialect, sql, reason) => {
  const { gaps, reads } = analyse(sql, dialect);
  expect([gaps.map((gap) => gap.reason), reads.map(({ table }) => table.toLowerCase())]).toEqual([
    [reason],
    ["t"],
  ]);
});

test("a count or a hash masks its column under any of its names", () => {
  const sql = "select sha2(a), count_if(b), nvl(c, ''), c::text from t";
  const { columns } = analyse(sql, "snowflake").statements[0];
  expect(columns.map(({ sources }) => sources[0].flow)).toEqual(["masked", "masked", "picked", "computed"]);
});

test.each([
  [
    "postgres",
    String.raw`select "a""b", 'Ann''s', '\', E'\'Ann', U&'Ann', 1_000`,
    `select "a""b", ?, ?, ?, ?, ?`,
  ],
  ["postgres", "select $$Ann$$, $x$ $$ Ann $x$, a$b$, $1 /* /* */ Ann */", "select ?, ?, a$b$, $1"],
  ["postgres", "select E'a'\n'\\', Ann, \\''", "select ?\n?"],
  ["postgres", "select 'it's Ann's'", undefined],
  ["postgres", "select $x$ Ann $y$", undefined],
  ["redshift", String.raw`select 'a\', Ann, \'b'`, "select ?"],
  ["snowflake", String.raw`select v:name, 'a\', Ann, \'b', $$Ann$$ // Ann`, "select v:name, ?, ?"],
  ["duckdb", "select {'Ann': 7}, interval 3 day from 'Ann.csv'", "select {?: ?}, interval ? day from ?"],
])("%s loses its literals: %s", (dialect, sql, redacted) => {
  expect(redactSql(sql, dialect)).toBe(redacted);
});

test("a request's dialect wins over the command's, and an unknown one is refused", () => {
  const ask = (dialect) =>
    answerLine(JSON.stringify({ id: 1, dialect, sql: 'select "a" as x from d.s.t' }), 1, {
      dialect: "postgres",
    });
  expect(ask(undefined).columns).toEqual({ x: ["d.s.t.a"] });
  expect(ask("snowflake").columns).toEqual({ X: ["D.S.T.a"] });
  expect(ask("bigquery").columns).toEqual({ x: [] });
  expect(ask("oracle").error).toMatch(/dialect must be one of bigquery, postgres/);
});
