import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { listCostAdvice, readSpend } from "#catalog/cost";
import { analyseSql } from "#crawler/sql/analyse.ts";
import { callerWith } from "#tests/support/callers.ts";
import { tableResource } from "#tests/support/helios.ts";
import { ago, covering, job, usageUnderTest } from "#tests/usage/support.ts";

const TIB = 2 ** 40;
const steward = callerWith("steward");
const fields = ["id", "country", { name: "at", type: "TIMESTAMP" }];
const large = (name, facts = {}) =>
  tableResource(`acme.shop.${name}`, fields, { numBytes: String(TIB), ...facts });
const scan = (name, where, columns = {}) =>
  job(`SELECT id FROM \`acme.shop.${name}\` ${where}`, {
    reads: [`shop.${name}`],
    total_bytes_billed: TIB,
    ...columns,
  });
const byDay = { timePartitioning: { type: "DAY", field: "at" } };
const RECENT = "WHERE `at` > '2026-06-01'";

async function adviceFor(tables, jobs, settings = {}) {
  const { catalog, crawlLog } = await usageUnderTest(settings);
  await crawlLog(jobs, { tables });
  const advice = listCostAdvice(asSeenBy(catalog, steward)).items;
  for (const { ddl } of advice) expect(analyseSql(ddl).errors).toEqual([]);
  return advice;
}

test("a large table that is filtered by time should be partitioned, and its other filters clustered", async () => {
  const jobs = [scan("t", RECENT), scan("t", RECENT), scan("t", "WHERE country = 'SE'")];
  expect(await adviceFor([large("t")], jobs)).toMatchObject([
    {
      kind: "partition",
      column: "at",
      runs: 2,
      estimatedSaving: 10,
      ddl: expect.stringContaining("PARTITION BY TIMESTAMP_TRUNC(`at`, DAY)"),
    },
    {
      kind: "cluster",
      column: "country",
      runs: 1,
      estimatedSaving: 3.125,
      ddl: expect.stringContaining("CLUSTER BY country"),
    },
  ]);
});

test("queries that skip the partition filter are shown without their literals", async () => {
  const [advice, ...others] = await adviceFor(
    [large("t", byDay)],
    [scan("t", RECENT), scan("t", "WHERE id = 'secret'")],
  );
  expect([advice, others]).toMatchObject([
    { kind: "filter", column: "at", runs: 1, queries: [expect.stringContaining("WHERE id =")] },
    [],
  ]);
  expect(advice.queries[0]).not.toContain("secret");
});

test("a query's bytes are shared among its tables by size", async () => {
  const join = job(`SELECT a.id FROM acme.shop.a JOIN acme.shop.b USING (id) WHERE a.\`at\` > '2026-06-01'`, {
    reads: ["shop.a", "shop.b"],
    total_bytes_billed: 4 * TIB,
  });
  expect(await adviceFor([large("a"), large("b", { numBytes: String(3 * TIB) })], [join])).toMatchObject([
    { kind: "partition", cost: 6.25 },
  ]);
});

test("many daily shards should be merged, under a name that their wildcard does not match", async () => {
  const shards = Array.from({ length: 30 }, (_, day) =>
    large(`log_202605${String(day + 1).padStart(2, "0")}`),
  );
  expect(await adviceFor(shards, [scan("log_*", "")])).toMatchObject([
    { kind: "merge-shards", estimatedSaving: 0, ddl: expect.stringContaining("`acme.shop.partitioned_log`") },
  ]);
});

test("a copy gets no row before its maker has confirmed the row access policies", async () => {
  const [{ ddl }] = await adviceFor([large("t")], [scan("t", RECENT)]);
  expect(ddl).toMatch(/^CREATE TABLE[^;]*;\s*ASSERT FALSE AS '[^']*row access policies[\s\S]*INSERT/);
  expect(ddl.split("INSERT")[0]).not.toContain("SELECT *");
});

test("a copy of protected columns gets no row before it has their policy tags", async () => {
  const email = { name: "email", type: "STRING", policyTags: { names: ["taxonomies/1/policyTags/2"] } };
  const schema = {
    fields: [...large("t").schema.fields, { name: "buyer", type: "RECORD", fields: [email] }],
  };
  const shards = Array.from({ length: 30 }, (_, day) =>
    large(`log_202605${String(day + 1).padStart(2, "0")}`, { schema }),
  );
  const jobs = [scan("t", RECENT), scan("t", "WHERE country = 'SE'"), scan("log_*", "")];
  const advice = await adviceFor([large("t", { schema }), ...shards], jobs);
  expect(advice.map(({ kind }) => kind)).toEqual(["partition", "cluster", "merge-shards"]);
  for (const { ddl } of advice) {
    const [create, check, ...rest] = ddl.split(";\n");
    expect(create).toMatch(/^CREATE TABLE(?![\s\S]*SELECT)|LIMIT 0$/);
    expect(check).toMatch(/ASSERT[\s\S]*'buyer\.email'[\s\S]*policy_tags/);
    expect(rest.at(-1)).toMatch(/^\s*INSERT/);
  }
});

test.each([
  ["a small table", large("t", { numBytes: "1000" }), scan("t", RECENT)],
  ["a table that is filtered as it is partitioned", large("t", byDay), scan("t", RECENT)],
  ["a table that is read whole", large("t"), scan("t", "")],
  ["old queries", large("t"), scan("t", RECENT, { creation_time: ago(40) })],
])("%s gets no advice", async (_, table, query) => {
  expect(await adviceFor([table], [query])).toEqual([]);
});

test("a query in a reservation costs its slot time, in advice and in spend", async () => {
  const { catalog, crawlLog } = await usageUnderTest();
  const reserved = { reservation_id: "admin:US.bi", total_slot_ms: 50 * 3_600_000 };
  await crawlLog([scan("t", RECENT), scan("t", RECENT, reserved)], { tables: [large("t")] });
  expect(listCostAdvice(asSeenBy(catalog, steward)).items).toMatchObject([
    { kind: "partition", cost: 6.25 + 3 },
  ]);
  expect(readSpend(asSeenBy(catalog, steward)).total).toEqual({
    bytes: 2 * TIB,
    cost: 6.25 + 3,
    slotCost: 3,
  });
});

test("spend counts a script once, and shows other people's share only to stewards", async () => {
  const { catalog, crawlLog } = await usageUnderTest({ cost: { dailyLimitGiB: 1024 } });
  const child = (query, columns) =>
    job(query, {
      parent_job_id: "script",
      user_email: "bo@example.com",
      total_bytes_billed: TIB,
      ...columns,
    });
  const jobs = [
    scan("t", ""),
    child("CREATE TEMP TABLE x AS SELECT id FROM acme.shop.t", {
      reads: ["shop.t"],
      into: "_script1.x",
      statement_type: "CREATE_TABLE_AS_SELECT",
      creation_time: ago(1, 11),
    }),
    child("CREATE TABLE acme.shop.u AS SELECT id FROM x", {
      reads: ["_script1.x"],
      into: "shop.u",
      statement_type: "CREATE_TABLE_AS_SELECT",
      creation_time: ago(1, 12),
    }),
    child("CREATE TEMP TABLE x AS SELECT id FROM acme.shop.t; CREATE TABLE acme.shop.u AS SELECT id FROM x", {
      job_id: "script",
      parent_job_id: null,
      statement_type: "SCRIPT",
      total_bytes_billed: 2 * TIB,
    }),
  ];
  await crawlLog(jobs, { tables: [large("t")], coverage: covering(ago(2, 0)) });

  expect(readSpend(asSeenBy(catalog, callerWith({ email: "ana@example.com" })))).toMatchObject({
    limitBytes: TIB,
    days: [{ bytes: 0 }, { day: ago(1).slice(0, 10), bytes: 3 * TIB }],
    own: { bytes: TIB, cost: 6.25 },
    spenders: null,
  });
  expect(readSpend(asSeenBy(catalog, steward)).spenders.map(({ account }) => account)).toEqual([
    "bo@example.com",
    "ana@example.com",
  ]);
});
