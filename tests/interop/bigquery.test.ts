import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { BigQueryApi } from "#crawler/sources/bigquery/api/api.ts";
import { queryRows } from "#crawler/sources/bigquery/api/query.ts";
import { versionsQuery } from "#crawler/sources/bigquery/versions.ts";
import { catalogUnderTest, configured, exportSource, inventoryOf } from "#tests/bigquery/support.ts";
import { projectWith, runHelios } from "#tests/support/helios.ts";
import { startLocalBigQuery } from "#tests/support/local-bigquery.ts";
import { findOnPath } from "#tests/support/tools.ts";

const SCENE = [
  "CREATE SCHEMA shop OPTIONS (description = 'The web shop', location = 'US')",
  `CREATE TABLE shop.orders (
    id INT64 NOT NULL OPTIONS (description = 'Order number'),
    placed_at TIMESTAMP,
    items ARRAY<STRUCT<sku STRING, price FLOAT64>>
  ) PARTITION BY DATE(placed_at) CLUSTER BY id
  OPTIONS (description = 'One row per order', labels = [('team', 'sales')])`,
  "INSERT shop.orders (id) VALUES (1), (2)",
  "CREATE VIEW shop.order_ids AS SELECT id FROM shop.orders",
  "CREATE SNAPSHOT TABLE shop.orders_backup CLONE shop.orders",
  "CREATE TABLE shop.events_20260101 (name STRING)",
  "CREATE TABLE shop.events_20260102 (name STRING)",
];

describe.skipIf(!findOnPath("micromamba"))("the local-bigquery emulator", () => {
  let emulator;
  let source;

  beforeAll(async () => {
    emulator = await startLocalBigQuery("acme-test");
    // The emulator's own dataset, `local`, reports a new creation time on every call.
    source = { type: "bigquery", projects: ["acme-test"], exclude: ["local"], endpoint: emulator.url };
    for (const sql of SCENE) await emulator.client.query(sql);
  });
  afterAll(() => emulator?.stop());

  test("measures a table", async () => {
    await emulator.client.query("CREATE TABLE local.days AS SELECT DATE '2026-03-04' AS day");
    const measuring = await configured({ ...source, measureRows: true }).open();
    const ref = { project: "acme-test", dataset: "local", table: "days" };
    expect(await measuring.measure(ref, { timestampColumn: "day" }, new AbortController().signal)).toEqual({
      rowCount: 1,
      newestAt: Date.parse("2026-03-04"),
    });
  });

  test("gives the facts that its DDL declared", async () => {
    const records = await inventoryOf(source);
    const named = (name) => records.find(({ ref }) => (ref?.table ?? ref?.dataset) === name);
    expect(named("shop").facts).toMatchObject({ description: "The web shop", location: "US" });
    expect(named("orders").facts).toMatchObject({
      kind: "table",
      description: "One row per order",
      labels: { team: "sales" },
      rowCount: 2,
      partitioning: { by: "day", column: "placed_at" },
      clustering: ["id"],
    });
    expect(named("orders").columns).toEqual([
      { path: "id", type: "INT64", mode: "required", description: "Order number" },
      { path: "placed_at", type: "TIMESTAMP" },
      { path: "items", type: "STRUCT", mode: "repeated" },
      { path: "items.sku", type: "STRING" },
      { path: "items.price", type: "FLOAT64" },
    ]);
    expect(named("order_ids").facts).toMatchObject({
      kind: "view",
      view: { sql: expect.stringContaining("orders") },
    });
    expect(named("orders_backup").facts).toMatchObject({
      kind: "snapshot",
      copyOf: { table: "acme-test.shop.orders" },
    });
  });

  test("passes the doctor's checks, except for what its region views lack", async () => {
    const checks = await (await configured(source).open()).diagnose();
    expect(checks).toHaveLength(8);
    expect(checks.filter(({ outcome }) => outcome !== "ok")).toMatchObject([
      { subject: "Change detection for acme-test in US", message: expect.stringContaining('"ddl"') },
      { subject: "Replicas of acme-test in US" },
      { subject: "Job log of acme-test in US", message: expect.stringContaining("Unrecognized name") },
    ]);
  });

  test("runs the rest of the change detection query, whose rows move with a write", async () => {
    const { settings } = await configured(source).open();
    const api = await BigQueryApi.connect(settings);
    const query = versionsQuery(settings, "acme-test", "US");
    async function rowsByTable() {
      const rows = {};
      for await (const row of queryRows(api, { ...query, sql: query.sql.replace("t.ddl", "t.table_name") })) {
        rows[row.table_name] = row;
      }
      return rows;
    }
    const before = await rowsByTable();
    expect(before.orders).toMatchObject({ table_schema: "shop", table_type: "BASE TABLE", total_rows: 2 });
    expect(before.order_ids).toMatchObject({ table_type: "VIEW", total_rows: null });

    await emulator.client.query("INSERT shop.events_20260102 VALUES ('visit')");
    const after = await rowsByTable();
    expect([before, after].map((rows) => rows.events_20260102.total_rows)).toEqual([0, 1]);
    expect(after.orders).toEqual(before.orders);
  });

  test("is exported as it is crawled", async () => {
    const cwd = projectWith({ sources: [{ name: "emulator", ...source }] });
    expect(await runHelios(["export", "out"], { cwd })).toMatchObject({ code: 0 });
    const [live, offline] = [await catalogUnderTest(), await catalogUnderTest()];
    await live.crawl(source);
    await offline.crawl(exportSource(join(cwd, "out")));
    expect(live.asset("acme-test.shop.events_*")).toMatchObject({ kind: "family", shardCount: 2 });
    expect(offline.contents()).toEqual(live.contents());
  });

  test("is re-crawled without the region views, through writes, changes and drops", async () => {
    for (const sql of ["CREATE SCHEMA lab", "CREATE TABLE lab.a (x INT64)", "CREATE TABLE lab.b (x INT64)"]) {
      await emulator.client.query(sql);
    }
    const helios = await catalogUnderTest();
    // The emulator has no SCHEMATA_REPLICAS, its TABLES view lacks `ddl`, and its JOBS view lacks `labels`.
    // It has no Cloud Logging either.
    expect(await helios.crawl(source)).toMatchObject({
      outcome: "complete",
      problems: [
        { subject: "acme-test in US", notice: true },
        { notice: true, subject: "acme-test in US" },
        { notice: true, subject: "Job log of acme-test in US" },
        { notice: true, subject: "Audit log of acme-test" },
      ],
    });

    await emulator.client.query("INSERT lab.a VALUES (1)");
    await emulator.client.query("ALTER TABLE lab.b ADD COLUMN y STRING");
    expect(await helios.crawl(source)).toMatchObject({ outcome: "complete", added: 0, changed: 2 });
    expect(helios.asset("acme-test.lab.a").rowCount).toBe(1);
    expect(helios.asset("acme-test.lab.b").columnCount).toBe(2);

    await emulator.client.query("DROP SCHEMA lab CASCADE");
    await helios.crawl(source);
    expect(helios.absent()).toEqual({
      "acme-test.lab": "missing",
      "acme-test.lab.a": "missing",
      "acme-test.lab.b": "missing",
    });
  });
});
