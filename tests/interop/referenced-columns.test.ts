import { expect, test } from "vitest";
import { findOnPath } from "#tests/support/tools.ts";
import { compareReferences } from "./referenced-columns.ts";

const numbers = (...names) => names.map((name) => ({ name, type: "INTEGER" }));
const tables = {
  "p.d.t": [
    ...numbers("k", "a", "b", "c"),
    { name: "items", type: "RECORD", mode: "REPEATED", fields: numbers("n") },
  ],
  "p.d.u": numbers("k", "x", "y"),
};

/** With the columns that each references, so that the comparison is known to see something. */
const QUERIES = {
  "WITH c AS (SELECT * FROM d.t) SELECT a FROM c WHERE b > 0": "t.a t.b",
  "WITH unused AS (SELECT c FROM d.t) SELECT x FROM d.u": "t.c u.x",
  "SELECT a FROM (SELECT * EXCEPT (b) REPLACE (1 AS c) FROM d.t)": "t.a t.b t.c",
  "SELECT `p.d.t`.a FROM `p.d.t` JOIN d.u USING (k)": "t.a t.k u.k",
  "SELECT [a, b][OFFSET(0)], n FROM d.t, t.items": "t.a t.b t.items",
  "SELECT x FROM (SELECT * FROM d.t FULL UNION ALL BY NAME SELECT * FROM d.u)": "u.x",
  "SELECT x FROM (SELECT * EXCEPT (k) FROM d.u UNION ALL BY NAME SELECT 1 AS y, 2 AS x)": "u.k u.x u.y",
  "SELECT x FROM (SELECT * FROM d.u UNION DISTINCT SELECT 1, 2, 3)": "u.k u.x u.y",
  "SELECT a FROM d.t WHERE EXISTS (SELECT * FROM d.u WHERE y = b)": "t.a t.b u.y",
  "CREATE TEMP FUNCTION f(v ANY TYPE) AS (v + 1); SELECT f(c) FROM d.t": "t.c",
};

test.skipIf(!findOnPath("micromamba"))("Helios and ZetaSQL find the same referenced columns", () => {
  const statements = Object.keys(QUERIES).map((sql) => ({ sql, project: "p" }));
  expect(compareReferences({ tables, statements })).toEqual(
    statements.map((statement) => ({
      ...statement,
      columns: QUERIES[statement.sql].split(" ").map((column) => `p.d.${column}`),
      missed: [],
      extra: [],
    })),
  );
});
