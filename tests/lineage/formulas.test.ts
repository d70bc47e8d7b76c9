import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { explainSqlWith, readFormulasOf } from "#catalog/lineage";
import { explainDerivation } from "#crawler/lineage/explain-derivation.ts";
import { explainSql } from "#crawler/sql/explain.ts";
import { callerWith } from "#tests/support/callers.ts";
import { job, usageUnderTest } from "#tests/usage/support.ts";
import { base, crawled, lineage, view } from "./support.ts";

const columns = [..."abk"].map((path) => ({ path, type: "INT64" }));
const columnsOf = () => [...columns, { path: "tags", type: "STRING", mode: "repeated" }];
const explained = (sql, dialect?) => explainSql(sql, "out", { columnsOf, dialect });

test.each([
  ["WITH c AS (SELECT a + b AS s FROM d.t) SELECT c.s * 2 /* twice */ AS x FROM c", "(a + b) * 2"],
  ["SELECT SUM(s) x FROM (SELECT * FROM (SELECT IF(k = 1, a, 0) s FROM d.t))", "SUM(IF(k = 1, a, 0))"],
  ["SELECT l.a - r.a x FROM d.t l JOIN d.u r USING (k)", "t.a - u.a"],
  ["SELECT a x FROM d.t UNION ALL SELECT a FROM d.u UNION ALL SELECT -b FROM d.u", "ANY_OF(a, -b)"],
  ["SELECT s.f x FROM (SELECT STRUCT(a + 1 AS f) s FROM d.t)", "a + 1"],
  ["SELECT s.f x FROM (SELECT udf.geo(a) s FROM d.t)", "udf.geo(a).f"],
  ["SELECT UPPER(tag) x FROM d.t, UNNEST(tags) tag", "UPPER(UNNEST(tags))"],
  [
    "SELECT (SELECT MAX(a) FROM UNNEST(list) a) x FROM (SELECT [b, k] list FROM d.t)",
    "(SELECT MAX(a) FROM UNNEST([b, k]) a)",
  ],
  ["SELECT tags[OFFSET(i)] x FROM (SELECT tags, a + 1 i FROM d.t)", "tags[OFFSET(a + 1)]"],
  ["SELECT * REPLACE (x + 1 AS x) FROM (SELECT a x FROM d.t)", "a + 1"],
  ["FROM d.t |> EXTEND a * 2 AS y |> SELECT y + 1 AS x", "(a * 2) + 1"],
  [
    "CREATE TEMP TABLE m AS SELECT a / b r FROM d.t; INSERT d.out (x) SELECT ABS(r) FROM m; SELECT 1 x",
    "ABS(a / b)",
  ],
  ["MERGE d.out o USING d.t ON o.k = t.k WHEN MATCHED THEN UPDATE SET x = t.a + ?", "a + ?"],
  [
    "WITH RECURSIVE r AS (SELECT a x FROM d.t UNION ALL SELECT x + 1 FROM r) SELECT x FROM r",
    "ANY_OF(a, x + 1)",
  ],
  ["SELECT FROM WHERE", undefined],
])("%s", (sql, expression) => {
  expect(explained(sql).expressionOf("x")).toBe(expression);
});

test("other dialects are explained too", () => {
  expect(
    explained(
      "with c as (select a::numeric / b as r from s.t) select r * 2 as x from c",
      "postgres",
    ).expressionOf("x"),
  ).toBe("(a::numeric / b) * 2");
});

test("gives the filters that the rows pass, and not those of an unused CTE or a subquery's own", () => {
  const sql = `WITH unused AS (SELECT a FROM d.t WHERE a = 0), c AS (SELECT a + b AS s, k FROM d.t WHERE (k > 1) AND b < 2)
    SELECT SUM(s) x, (SELECT 1 FROM d.v WHERE a = 3) FROM c JOIN d.u ON c.k = u.k WHERE s > 0 HAVING x > 5`;
  expect(explained(sql).filters()).toEqual([
    "WHERE (k > 1) AND b < 2",
    "ON t.k = u.k",
    "WHERE (a + b) > 0",
    "HAVING SUM(a + b) > 5",
  ]);
});

test("a formula that doubles at each step stays short", () => {
  const steps = Array.from({ length: 500 }, (_, n) => `c${n + 1} AS (SELECT x + x AS x FROM c${n})`);
  const sql = `WITH c0 AS (SELECT a x FROM d.t), ${steps} SELECT x FROM c500`;
  expect(explained(sql).expressionOf("x").length).toBeLessThanOrEqual(4_001);
});

test("each hop has its expression, except from SQL that names something hidden", async () => {
  const catalog = await crawled(
    [
      base("staff", ["id", "pay"]),
      base("p.vault.salaries", ["id", "salary"]),
      view("net", "SELECT pay * 0.8 AS net FROM d.staff WHERE id <> 'test'", ["net"]),
      view("total", "SELECT SUM(net) AS total FROM d.net", ["total"]),
      view("mixed", "SELECT pay + salary AS total FROM d.staff JOIN vault.salaries USING (id)", ["total"]),
    ],
    { teams: [{ name: "people" }], access: { restricted: [{ datasets: ["vault"], teams: ["people"] }] } },
  );
  explainSqlWith(catalog, explainDerivation);
  const outsider = callerWith("steward");
  const expressions = (name, caller?) =>
    lineage(catalog, name, { column: "total" }, caller).edges.map(({ expression }) => expression);
  expect(expressions("total", outsider)).toEqual(["SUM(net)", "pay * 0.8"]);
  expect(expressions("mixed")).toEqual(["staff.pay + salaries.salary", "staff.pay + salaries.salary"]);
  expect(expressions("mixed", outsider)).toEqual([null]);
  const stepsOf = (name) => readFormulasOf(asSeenBy(catalog, outsider), name, "total").steps;
  expect(stepsOf("p.d.total").map(({ filters }) => filters)).toEqual([[], ["WHERE id <> 'test'"]]);
  expect(stepsOf("p.d.mixed")).toEqual([]);
});

test.each([
  [[], "IF(note = ?, total, ?)"],
  [["ana@example.com"], "IF(note = 'paid', total, 0)"],
])("a job's expression has literals only if they are kept: %j", async (keepLiteralsFor, expression) => {
  const { catalog, crawlLog } = await usageUnderTest({ usage: { keepLiteralsFor } });
  const sql = "SELECT id, IF(note = 'paid', total, 0) AS total FROM orders";
  await crawlLog([job(sql, { reads: ["shop.orders"], into: "mart.sales" })]);
  explainSqlWith(catalog, explainDerivation);
  expect(
    lineage(catalog, "acme.mart.sales", { column: "total" }).edges.map((edge) => edge.expression),
  ).toEqual([expression, expression]);
});
