import { expect, test } from "vitest";
import { ago, job, script, select, usageUnderTest } from "./support.ts";

const FILL = "CREATE TEMP TABLE t AS SELECT id AS key, total FROM shop.orders";
const BUILD = "CREATE OR REPLACE TABLE mart.sales AS SELECT * FROM t";

const fill = [FILL, { reads: ["shop.orders"], into: "_script1.t" }];
const build = [BUILD, { reads: ["_script1.t"], into: "mart.sales" }];
const look = ["SELECT * FROM t", { reads: ["_script1.t"], into: "_abc123.anon1" }];

async function crawled(jobs) {
  const usage = await usageUnderTest();
  expect((await usage.crawlLog(jobs)).problems).toEqual([]);
  return usage;
}

test.each([
  ["with its statements", (rows) => rows],
  ["in reverse", (rows) => rows.toReversed()],
  ["without its own row", (rows) => rows.slice(1)],
  ["without its statements", (rows) => rows.slice(0, 1)],
])("a script is traced through its temporary table and counted once, %s", async (_, arrange) => {
  const usage = await crawled(arrange(script("s", [fill, build])));
  expect(usage.reads()).toMatchObject([{ asset: "shop.orders", into: "mart.sales", count: 1 }]);
  expect(usage.writes()).toMatchObject([{ asset: "mart.sales", count: 1, bytesBilled: 20 }]);
  expect(usage.edges()).toEqual({ "shop.orders → mart.sales": ["id → key", "total → total"] });
  const names = usage.catalog.db.$client.prepare("select dataset from lineage_names").pluck().all();
  expect(names.filter((name) => name.startsWith("_") || name === "")).toEqual([]);
});

test("rows that a script also shows are read for their own sake", async () => {
  const usage = await crawled(script("s", [fill, build, look]));
  expect(usage.flows()).toEqual(["shop.orders → mart.sales", "shop.orders → null"]);
});

test("also when the log lists no table for the statement that shows them", async () => {
  const usage = await crawled(script("s", [fill, build, ["SELECT * FROM t", { cache_hit: true }]]));
  expect(usage.flows()).toEqual(["shop.orders → mart.sales", "shop.orders → null"]);
});

test("a temporary table that nothing goes on to read leaves a read without a destination", async () => {
  const drop = ["DROP TABLE t", { statement_type: "DROP_TABLE", reads: ["_script1.t"], into: "_script1.t" }];
  expect((await crawled(script("s", [fill, drop]))).flows()).toEqual(["shop.orders → null"]);
});

test("a chain of temporary tables, added to on the way, leads to the last table", async () => {
  const usage = await crawled(
    script("s", [
      fill,
      ["INSERT t (key) SELECT id FROM shop.customers", { reads: ["shop.customers"], into: "_script1.t" }],
      ["CREATE TEMP TABLE u AS SELECT key AS k FROM t", { reads: ["_script1.t"], into: "_script1.u" }],
      ["INSERT mart.sales (id) SELECT k FROM u", { reads: ["_script1.u"], into: "mart.sales" }],
    ]),
  );
  expect(usage.flows()).toEqual(["shop.customers → mart.sales", "shop.orders → mart.sales"]);
  expect(usage.edges()).toEqual({
    "shop.customers → mart.sales": ["id → id"],
    "shop.orders → mart.sales": ["id → id"],
  });
});

test("a replaced temporary table passes on only its new rows", async () => {
  const again = [
    "CREATE OR REPLACE TEMP TABLE t AS SELECT id FROM shop.customers",
    { reads: ["shop.customers"], into: "_script1.t" },
  ];
  const usage = await crawled(script("s", [fill, again, build]));
  expect(usage.flows()).toEqual(["shop.customers → mart.sales", "shop.orders → null"]);
});

test("two scripts' temporary tables of one name stay apart", async () => {
  const other = [
    "CREATE TEMP TABLE t AS SELECT id FROM shop.customers",
    { reads: ["shop.customers"], into: "_script1.t" },
  ];
  const usage = await crawled([...script("a", [fill, build]), ...script("b", [other, look])]);
  expect(usage.flows()).toEqual(["shop.customers → null", "shop.orders → mart.sales"]);
});

test("a session's jobs share their temporary tables", async () => {
  const session_info = { session_id: "abc" };
  const usage = await crawled(
    [fill, build].map(([query, columns], hour) =>
      job(query, { ...columns, session_info, creation_time: ago(1, hour) }),
    ),
  );
  expect(usage.flows()).toEqual(["shop.orders → mart.sales"]);
});

test("a script that runs over midnight keeps its read on the first day too", async () => {
  const usage = await crawled(script("s", [fill, build], { start: ago(2, 23.975) }));
  expect(usage.flows()).toEqual(["shop.orders → mart.sales", "shop.orders → null"]);
});

test("a copy of a query's anonymous result is lineage, and the query stays a plain read", async () => {
  const usage = await crawled([
    job(null, {
      job_type: "COPY",
      sources: ["_abc123.anon1"],
      into: "mart.sales",
      creation_time: ago(1, 11),
    }),
    select("shop.orders", { into: "_abc123.anon1" }),
    select("shop.customers", { into: "_abc123.anon2" }),
  ]);
  expect(usage.edges()).toEqual({ "shop.orders → mart.sales": ["id → id"] });
  expect(usage.flows()).toEqual(["shop.customers → null", "shop.orders → mart.sales", "shop.orders → null"]);
});

test("dbt's temporary table for an incremental model is seen through", async () => {
  const usage = await crawled([
    job("CREATE OR REPLACE TABLE mart.sales__dbt_tmp AS SELECT id FROM shop.orders", {
      reads: ["shop.orders"],
      into: "mart.sales__dbt_tmp",
    }),
    job("INSERT mart.sales (id) SELECT id FROM mart.sales__dbt_tmp", {
      reads: ["mart.sales__dbt_tmp"],
      into: "mart.sales",
      creation_time: ago(1, 11),
    }),
  ]);
  expect(usage.flows()).toEqual(["shop.orders → mart.sales"]);
  expect(usage.edges()).toEqual({ "shop.orders → mart.sales": ["id → id"] });
});

test("dbt's swap by renaming gives the model its parents, and no backup as a child", async () => {
  const rename = (from, to) =>
    job(`ALTER TABLE mart.${from} RENAME TO ${to}`, {
      into: `mart.${from}`,
      statement_type: "ALTER_TABLE",
      creation_time: ago(1, 11),
    });
  const usage = await crawled([
    job("CREATE TABLE mart.sales__dbt_tmp AS SELECT id FROM shop.orders", {
      reads: ["shop.orders"],
      into: "mart.sales__dbt_tmp",
    }),
    rename("sales", "sales__dbt_backup"),
    rename("sales__dbt_tmp", "sales"),
  ]);
  expect(usage.flows()).toEqual(["shop.orders → mart.sales"]);
  expect(usage.edges()).toEqual({ "shop.orders → mart.sales": ["id → id"] });
});

test("a script's statements take its signature", async () => {
  const comment = '/* {"app": "dbt", "node_id": "model.shop.sales"} */\n';
  const usage = await crawled(script("s", [fill, build], { comment }));
  expect(usage.writes()).toMatchObject([
    { reader: { kind: "pipeline", tool: "dbt", origin: "model.shop.sales" } },
  ]);
});

test("a branch that the log does not show is a read, but no write", async () => {
  const [parent, child] = script("s", [["SELECT id FROM shop.orders", { reads: ["shop.orders"] }]]);
  parent.query += "; IF FALSE THEN INSERT mart.sales (id) SELECT id FROM shop.customers; END IF";
  const usage = await crawled([parent, child]);
  expect([usage.counts(), usage.writes()]).toEqual([{ "shop.orders": 1, "shop.customers": 1 }, []]);
});

test("the queries that set a dbt script's variables only build its model", async () => {
  const temporary = "mart.sales__dbt_tmp";
  const statements = [
    ["SELECT MAX(id) FROM mart.sales", { reads: ["mart.sales"], into: "_abc123.anon1" }],
    [`CREATE TABLE ${temporary} AS SELECT id FROM shop.orders`, { reads: ["shop.orders"], into: temporary }],
    [`SELECT ARRAY_AGG(id) FROM ${temporary}`, { reads: [temporary], into: "_abc123.anon2" }],
    [`INSERT mart.sales (id) SELECT id FROM ${temporary}`, { reads: [temporary], into: "mart.sales" }],
    ["SELECT id FROM shop.customers", { reads: ["shop.customers"] }],
  ];
  const comment = '/* {"app": "dbt", "node_id": "model.shop.sales"} */\n';
  const usage = await crawled(script("s", statements, { comment }));
  expect(usage.flows()).toEqual([
    "mart.sales → mart.sales",
    "shop.customers → null",
    "shop.orders → mart.sales",
  ]);
  expect(usage.edges()).toEqual({ "shop.orders → mart.sales": ["id → id"] });
  expect((await crawled(script("s", statements))).flows()).toContain("shop.orders → null");
});

test.each([
  "CALL shop.report(); INSERT mart.sales (id) VALUES (1)",
  "EXECUTE IMMEDIATE @report; DROP TABLE mart.sales",
  "INSERT shop.customers (id) SELECT id FROM far.away.a_view; INSERT mart.sales (id) VALUES (1)",
  `DECLARE n DEFAULT (SELECT MAX(id) FROM shop.orders);
   IF n > 0 THEN INSERT shop.customers (id) VALUES (1); END IF; INSERT mart.sales (id) VALUES (n)`,
  null,
])("without its statements' rows, not all that a script reads goes to its last write: %s", async (text) => {
  const usage = await crawled([
    job(text, { statement_type: "SCRIPT", reads: ["shop.orders"], into: "mart.sales" }),
  ]);
  expect(usage.flows()).toContain("shop.orders → null");
});
