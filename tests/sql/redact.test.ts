import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { redactSql, shapeOf } from "#crawler/sql/redact.ts";
import { analyse, lineageCases } from "./ferry.ts";

describe("redactSql", () => {
  test.each([
    [
      "SELECT 'a', \"b\", r'\\'', b'c', '''d\n'e''', 1, -2.5e3, .5, 0xFF",
      "SELECT ?, ?, ?, ?, ?, ?, -?, ?, ?",
    ],
    [
      "SELECT DATE '2026-01-31', JSON '{}', RANGE<DATE> '[a, b)', INTERVAL 3 DAY",
      "SELECT DATE ?, JSON ?, RANGE<DATE> ?, INTERVAL ? DAY",
    ],
    [
      "SELECT pay-100-c.pay, @p1 FROM p-7.2024_q1.t3 c, `p-8.d.t`",
      "SELECT pay-?-c.pay, @p1 FROM p-7.2024_q1.t3 c, `p-8.d.t`",
    ],
    ["-- ann@example.com\nSELECT a,/* x */b # y\n  -- z\n  FROM t", "SELECT a, b\n  FROM t"],
    [
      "CREATE VIEW d.v OPTIONS (description = 'x') AS SELECT TRUE",
      "CREATE VIEW d.v OPTIONS (description = ?) AS SELECT TRUE",
    ],
  ])("cleans %s", (sql, redacted) => {
    expect(redactSql(sql)).toBe(redacted);
  });

  test.each([
    "SELECT 'never closed",
    "SELECT 1 /* never closed",
    "SELECT 1 FROM t WHERE a = 'it's Ann's'",
    "SELECT 1 FROM t WHERE a = ann@example.com",
    "SELECT 1 FROM t WHERE a = ‘Ann’",
    "ALTER TABLE d.t SET OPTIONS (description = 'it's Ann's')",
    "CREATE TABLE d.t (a STRING DEFAULT 'it's Ann's')",
    "SELECT 1; oops",
    "#legacySQL\nSELECT 1",
  ])("refuses %s", (sql) => {
    expect(redactSql(sql)).toBeUndefined();
  });

  test("what it gives can be analysed again, with the same tables", () => {
    for (const { sql } of lineageCases.filter((each) => !/IMMEDIATE|@@dataset/.test(each.sql))) {
      const { reads, writes } = analyse(sql);
      expect(analyse(redactSql(sql)), sql).toMatchObject({ reads, writes, errors: [] });
    }
  });
});

describe("shapeOf", () => {
  test.each([
    [
      "SELECT a FROM t WHERE b = 'x' AND c > 1 LIMIT 5",
      '/* run 7 */ SELECT  a\nFROM t WHERE b = "y" AND c > 22 LIMIT 9 -- end',
    ],
    ["SELECT a FROM t WHERE b IN (1, 2, 3)", "SELECT a FROM t WHERE b IN (4)"],
    [
      "FROM t PIVOT (SUM(a) FOR b IN ('x')) |> WHERE c = 1",
      "FROM t PIVOT (SUM(a) FOR b IN ('x')) |> WHERE c = 2",
    ],
  ])("is shared by %s and %s", (first, second) => {
    expect(shapeOf(first)).toBe(shapeOf(second));
  });

  test.each([
    "SELECT 1 FROM p-§.d.t",
    "SELECT 1 FROM d.t_§",
    "SELECT 1 FROM d.§_t",
    "SELECT 1 FROM [§:d.t]",
    "SELECT spot[OFFSET((§))] FROM docks",
    "FROM t PIVOT (SUM(a) FOR b IN (§))",
    "DECLARE q DEFAULT 'FROM t§'; EXECUTE IMMEDIATE q",
    "SET @@dataset_id = 'd§'; FROM t",
  ])("keeps the literal that matters in %s", (sql) => {
    expect(shapeOf(sql.replace("§", "0"))).not.toBe(shapeOf(sql.replace("§", "1")));
  });

  test("tells legacy SQL apart", () => {
    expect(shapeOf("#legacySQL\nSELECT a FROM d.t")).not.toBe(shapeOf("SELECT a FROM d.t"));
  });
});

describe("for any literals and comments", () => {
  const SECRET = /zq|7391/i;
  const noise = fc.string({ unit: fc.constantFrom(..."'\"`\\\n;-#/*() zq") });
  const escaped = noise.map((text) => `zq${JSON.stringify(text).slice(1, -1).replaceAll("'", "\\'")}`);
  const string = fc
    .tuple(fc.constantFrom("", "r"), fc.constantFrom("'", '"', "'''", '"""'), escaped)
    .map(([prefix, quote, text]) => prefix + quote + text + quote);
  const literal = fc.oneof(
    string,
    string.map((text) => `b${text}`),
    string.map((text) => `DATE ${text}`),
    fc.constantFrom("7391", "-7391.5", ".7391", "7391e2", "0x7391"),
  );
  const comment = fc.oneof(
    escaped.map((text) => `/* ${text.replaceAll("*", "")} */`),
    escaped.map((text) => `-- ${text}\n`),
  );
  const template = fc.constantFrom(
    "SELECT §, pay-(§), [§], STRUCT(§) FROM crew ¶ WHERE name IN (§, §) AND pay*§-crew.pay > 0",
    "SELECT * FROM sales PIVOT (SUM(tickets) FOR route IN (§, §)) ¶",
    "CREATE TABLE mart.t AS SELECT STRUCT(p) AS s, p.* FROM sales PIVOT (SUM(tickets) n FOR route IN (§)) p; ¶ SELECT * FROM mart.t",
    "CREATE TEMP TABLE t AS FROM sales |> PIVOT (COUNT(*) FOR year IN (§)); INSERT t SELECT * FROM t; INSERT loose SELECT * FROM t; FROM t",
    "CREATE TABLE mart.t (a STRING(7391) DEFAULT §) OPTIONS (description = §)¶",
    "DECLARE x DEFAULT §; ¶ INSERT mart.fleet VALUES (§, x, §); CALL mart.p(§)",
    "FROM sales |> PIVOT (COUNT(*) FOR year IN (§)) |> UNION ALL (FROM loose) |> UNION ALL BY NAME (FROM slack)",
    "CREATE TEMP TABLE t AS FROM sales |> PIVOT (COUNT(*) FOR year IN (§)); INSERT t FROM loose; CREATE TABLE u LIKE t AS FROM slack",
    "SELECT extra[§] FROM trips UNPIVOT (v FOR k IN (fare AS §))",
    "SELECT § § FROM ¶ WHERE §",
  );
  const fillings = fc.record({ literals: fc.array(literal, { minLength: 8, maxLength: 8 }), comment });
  const fill = (text, { literals, comment }) => {
    let next = 0;
    return text.replace(/[§¶]/g, (hole) => (hole === "¶" ? comment : literals[next++]));
  };
  const withoutMarked = (key, value) =>
    value?.fromLiteral || key === "line" || key === "column" ? undefined : value;

  test("none is left in the cleaned text, or unmarked in the analysis", () => {
    fc.assert(
      fc.property(template, fillings, (text, filling) => {
        const sql = fill(text, filling);
        expect(redactSql(sql) ?? "").not.toMatch(SECRET);
        expect(JSON.stringify(analyse(sql), withoutMarked)).not.toMatch(SECRET);
      }),
      { seed: 4, numRuns: 1_500 },
    );
  });

  test("texts of one shape have one analysis", () => {
    const withoutPositions = (sql) =>
      JSON.stringify(analyse(sql), (key, value) => (key === "line" || key === "column" ? undefined : value));
    let shared = 0;
    fc.assert(
      fc.property(template, fillings, (text, filling) => {
        const first = fill(text, filling);
        const second = first.replaceAll("zq", "other").replaceAll("7391", "1");
        if (shapeOf(first) !== shapeOf(second)) return;
        shared++;
        expect(withoutPositions(first)).toBe(withoutPositions(second));
      }),
      { seed: 4, numRuns: 1_000 },
    );
    expect(shared).toBeGreaterThan(300);
  });
});
