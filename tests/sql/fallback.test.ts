import { expect, test } from "vitest";
import { analyse, columnList, lineageCases, tableList } from "./ferry.ts";

test("only the statement that does not parse falls back", () => {
  const { statements, errors, gaps } = analyse(
    "SELECT name FROM crew;\nINSERT mart.fleet SELECT 1 +* 2 FROM temps;\nSELECT seats FROM vessels",
  );
  expect(errors).toEqual([{ message: 'Expected an expression but found "*"', line: 2, column: 29 }]);
  expect(gaps).toEqual([{ reason: "unparsed" }]);
  expect(statements.map(({ columns }) => columnList(columns.flatMap(({ sources }) => sources)))).toEqual([
    "crew.name",
    "",
    "vessels.seats",
  ]);
  expect(statements[1]).toMatchObject({
    kind: "insert",
    target: { table: "fleet" },
    tables: [{ table: "temps" }],
    error: errors[0],
  });
});

test("a temporary table that fell back still passes on its tables", () => {
  const { statements, writes } = analyse(
    "CREATE TEMP TABLE t AS SELECT ! FROM crew; CREATE TABLE mart.x AS SELECT a FROM t",
  );
  expect([tableList(writes), tableList(statements[1].tables), statements[1].columnsComplete]).toEqual([
    "mart.x",
    "crew",
    false,
  ]);
});

test.each([
  [
    "SELECT a FROM [p-1:d.t], [example.com:p:d.u@-3600000] JOIN EACH [d.v$20260101] ON x",
    "d.v example.com:p.d.u p-1.d.t",
    "",
  ],
  [
    "SELECT a FROM TABLE_DATE_RANGE([p:d.events_], TIMESTAMP('2026-01-01'), x), TABLE_QUERY(e, 'true')",
    "e.* p.d.events_*",
    "",
  ],
  ["SELECT a FROM FLATTEN(FLATTEN([p:d.t], a.b), c)", "p.d.t", ""],
  ["#legacySQL\nSELECT a FROM d.t, d.u", "d.t d.u", ""],
  [
    "SELECT !, EXTRACT(DAY FROM x), a IS DISTINCT FROM b FROM crew c, c.list, UNNEST(y) WITH OFFSET, temps ORDER BY a, b",
    "crew temps",
    "",
  ],
  ["WITH crew AS (SELECT ! FROM crew), b AS (FROM crew) SELECT 1 FROM b", "crew", ""],
  ["SELECT ! FROM (WITH crew AS (SELECT 1), b AS (SELECT 2) SELECT 1 FROM b), crew", "crew", ""],
  ["MERGE INTO mart.fleet USING crew ON ! WHEN MATCHED THEN UPDATE SET a = 1", "crew", "mart.fleet"],
  [
    "DELETE FROM mart.fleet WHERE ! IN (SELECT 1 FROM (crew JOIN temps USING (a)))",
    "crew temps",
    "mart.fleet",
  ],
  ["CREATE OR REPLACE TABLE mart.t CLONE ops.crew !", "crew", "mart.t"],
  ["SELECT !, 'a' delete FROM crew", "crew", ""],
  ["SELECT 'never closed\nFROM crew", "crew", ""],
])("tables of %s", (sql, reads, writes) => {
  const analysis = analyse(sql);
  expect([tableList(analysis.reads), tableList(analysis.writes), analysis.errors.length]).toEqual([
    reads,
    writes,
    1,
  ]);
});

test("the fallback misses no read that the parser finds", () => {
  for (const { sql } of lineageCases) {
    const byTokens = analyse(sql, { legacy: true });
    // These take more than tokens: strings, changed defaults, or the life of a temporary table.
    if (/IMMEDIATE|@@dataset|GRAPH|RENAME TO|DROP TABLE crew|PROCEDURE/.test(sql)) continue;
    expect(byTokens.reads, sql).toEqual(expect.arrayContaining(analyse(sql).reads));
  }
});

test("a schema look-up that throws costs only its statement", () => {
  const columnsOf = ({ table }) => {
    if (table === "crew") throw new TypeError("secret");
  };
  const { reads, errors } = analyse("SELECT a FROM crew; SELECT b FROM temps", { columnsOf });
  expect(tableList(reads)).toBe("crew temps");
  expect(errors.map(({ message }) => message)).toEqual(["The statement could not be analysed (TypeError)"]);
});
