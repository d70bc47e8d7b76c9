// Runs the job-log queries in ZetaSQL, Google's own engine, with each log's name replaced by its rows.
import { expect, test } from "vitest";
import { stillUnread } from "#crawler/sources/bigquery/removal/scripts.ts";
import { fakeWith, liveSource } from "#tests/bigquery/support.ts";
import { findOnPath } from "#tests/support/tools.ts";
import { ago, job, NOW, select, shop, usageUnderTest } from "#tests/usage/support.ts";
import { literalOf, strings } from "./literals.ts";
import { runInZetaSql } from "./zetasql.ts";

const TABLE = { project_id: "STRING", dataset_id: "STRING", table_id: "STRING" };

/** The columns that Helios reads, with the types that Google documents for them. */
const ORGANIZATION_JOB = {
  ...strings("job_id", "project_id", "user_email", "job_type", "statement_type", "state", "reservation_id"),
  creation_time: "TIMESTAMP",
  cache_hit: "BOOL",
  error_result: strings("reason", "message"),
  labels: [strings("key", "value")],
  referenced_tables: [TABLE],
  materialized_view_statistics: { materialized_view: [{ table_reference: TABLE, chosen: "BOOL" }] },
  destination_table: TABLE,
  total_bytes_billed: "INT64",
  total_slot_ms: "INT64",
};
const JOB = {
  ...ORGANIZATION_JOB,
  ...strings("query", "parent_job_id"),
  session_info: strings("session_id"),
};

const visit = (hour) =>
  select("shop.orders", {
    creation_time: ago(2, hour),
    into: `_abc123.anon${hour}`,
    labels: { customer: `c${hour}` },
    total_bytes_billed: 10,
  });
const step = (hour, query, columns) =>
  job(query, { parent_job_id: "s", creation_time: ago(3, hour), ...columns });
const considering = (dataset_id, table_id, chosen) => ({
  materialized_view_statistics: {
    materialized_view: [{ table_reference: { project_id: "acme", dataset_id, table_id }, chosen }],
  },
});
const ours = [
  ...[true, false].map((chosen) => select("shop.customers", considering("mart", "sales", chosen))),
  select("shop.orders", { into: "mart.sales", reservation_id: "admin:US.etl", total_slot_ms: 9 }),
  ...[8, 9, 10].map(visit),
  select("shop.orders", { creation_time: ago(1, 23.99) }),
  select("shop.orders", { job_id: "scheduled_query_1", into: "mart.sales", total_bytes_billed: 7 }),
  select("shop.orders", { job_id: "scheduled_query_2", into: "mart.sales", total_bytes_billed: 8 }),
  select("shop.orders", { job_id: "by_hand", into: "mart.sales" }),
  select("shop.orders", { labels: { helios: "crawler" } }),
  job("SELECT id FROM mart.big_orders", { cache_hit: true }),
  select("shop.customers", { error_result: { reason: "stopped", message: "Cancelled" } }),
  job("…", { job_id: "s", statement_type: "SCRIPT", creation_time: ago(3, 1) }),
  step(2, "CREATE TEMP TABLE t AS SELECT id FROM shop.customers", {
    reads: ["shop.customers"],
    into: "_script1.t",
  }),
  step(3, "INSERT mart.sales (id) SELECT id FROM t", { reads: ["_script1.t"], into: "mart.sales" }),
];
const others = [select("shop.orders", { project_id: "bi" }), select("bi.own.table", { project_id: "bi" })];

const LOGS = [
  [/\S+SCHEMATA_REPLICAS/, strings("schema_name", "location"), [{ schema_name: "x", location: "EU" }]],
  [/\S+JOBS_BY_ORGANIZATION/, ORGANIZATION_JOB, [...ours, ...others]],
  [/\S+INFORMATION_SCHEMA\.JOBS/, JOB, ours],
] as const;

function withRows(query) {
  const [name, type, rows] = LOGS.find(([name]) => name.test(query));
  return query.replace(name, () => `UNNEST(${literalOf([type], rows)})`);
}

const late = { creation_time: ago(1, 12) };
const lateQuery = (query, columns = {}) => job(query, { ...late, ...columns });
const lateRead = (table, columns = {}) => lateQuery("…", { reads: [table], ...columns });
const lateExtract = (hour) => lateQuery(null, { job_type: "EXTRACT", creation_time: ago(1, hour) });

/** What is to be dropped, a job, and whether that stops a script whose plan saw the log up to 10:00. */
const LATE_JOBS = [
  ["table", lateRead("shop.log_2021"), true],
  ["table", lateRead("shop.log_*"), true],
  ["table", lateRead("shop.log_2020$20200101"), true],
  ["table", lateRead("shop.log_2020", { project_id: "bi" }), true],
  ["table", lateRead("shop.log_2020", { project_id: "elsewhere" }), true],
  ["table", lateQuery("SELECT * FROM `acme.shop.log_2020`", { state: "RUNNING" }), true],
  ["table", lateExtract(12), true],
  ["view", lateQuery("SELECT * FROM `shop`.`log_2020` AS v", { reads: ["shop.orders"] }), true],
  ["view", lateQuery("SELECT * FROM log_2020", { reads: ["shop.orders"] }), true],
  ["view", lateQuery("SELECT * FROM mart.log_2020, shop.log_2020_old"), false],
  ["materialized-view", lateRead("shop.orders", considering("shop", "log_2020", true)), true],
  ["materialized-view", lateRead("shop.orders", considering("shop", "log_2020", false)), false],
  ["table", lateExtract(10.5), false],
  ["table", lateRead("shop.log_2020", { creation_time: ago(1, 9) }), false],
  ["table", lateRead("mart.log_2020", { query: "SELECT * FROM log_2020" }), false],
  ["table", lateRead("shop.log_2020", { labels: { helios: "cleanup" } }), false],
  ["table", lateQuery("SET @@query_label = 'helios:cleanup'; DROP TABLE shop.log_2020"), false],
];

function lateReadCheck([kind, row]) {
  const observed = { projects: ["acme", "bi"], hasOrganizationLog: true, until: Date.parse(ago(1, 10)) };
  const tables = ["log_2020", "log_2021"].map((table) => ({
    ref: { project: "acme", dataset: "shop", table },
    facts: { kind },
    location: "US",
    observed,
  }));
  const isStopped = `SELECT CAST(NOT (${stillUnread(tables)}) AS STRING)`;
  return isStopped.replace(/`(\w+)`\S+\.JOBS(\w*)/g, (_, project, wider) => {
    const rows = wider || project === row.project_id ? [row] : [];
    return `UNNEST(${literalOf([wider ? ORGANIZATION_JOB : JOB], rows)})`;
  });
}

test.skipIf(!findOnPath("micromamba"))(
  "the live queries store what an export of the same log does, and a drop script stops for late reads",
  async () => {
    const jobLog = { organization: true };
    const crawlFrom = (fake, usage) =>
      usage.crawlSources(liveSource(fake, { changeDetection: false, jobLog }));

    // The engine is slow to start, so a rehearsal gathers the queries and it answers them all at once.
    const rehearsal = await fakeWith(shop(), { now: () => NOW, showsOrganization: true });
    await crawlFrom(rehearsal, await usageUnderTest());
    const queries = rehearsal.callsTo("jobs.query").map(({ body }) => body.query);
    const sent = await runInZetaSql([...queries.map(withRows), ...LATE_JOBS.map(lateReadCheck)]);
    expect(sent.splice(queries.length)).toEqual(LATE_JOBS.map(([, , stops]) => [String(stops)]));

    const answer = (_, { query }) => ({
      fields: [{ name: "json", type: "STRING" }],
      rows: sent[queries.indexOf(query)].map((json) => ({ json })),
      bytesBilled: 0,
    });
    const [live, exported] = [await usageUnderTest(), await usageUnderTest()];
    const run = await crawlFrom(
      await fakeWith(shop(), { now: () => NOW, queryAnswerers: [{ matches: () => true, answer }] }),
      live,
    );
    await exported.crawlLog(ours);

    expect(run.problems).toEqual([]);
    const rowsFor = (pattern) => sent.filter((_, index) => pattern.test(queries[index])).flat();
    const [ownJobs, organizationsJobs] = [/^WITH jobs.*\.JOBS\n/s, /JOBS_BY_ORGANIZATION/].map(rowsFor);
    expect([ownJobs.length, organizationsJobs.length]).toEqual([ours.length - 3, 1]);
    expect(sent.join()).not.toContain('customer"');

    const described = (rows) =>
      rows
        .map(({ assetId, patternId, destination, queryId, ...row }) => JSON.stringify([row, !queryId]))
        .sort();
    const isOwn = ({ unexplained }) => !unexplained;
    expect(described(live.reads().filter(isOwn))).toEqual(described(exported.reads()));
    expect(described(live.writes())).toEqual(described(exported.writes()));
    expect(live.edges()).toEqual(exported.edges());

    const added = live.reads().filter((read) => !isOwn(read));
    expect(added.map(({ asset, kind, count }) => `${asset} ${kind} ${count}`).sort()).toEqual([
      "shop.orders query 1",
    ]);
  },
  600_000,
);
