// Ways of needing a table that the log shows only indirectly.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { readEvidence } from "#catalog/cleanup/evidence.ts";
import { MIGRATIONS } from "#db/version.ts";
import { datasetResource } from "#tests/bigquery/support.ts";
import { runEvent, send } from "#tests/health/support.ts";
import { ago, covering, job, script } from "#tests/usage/support.ts";
import { build, cleanupUnderTest, ETL, old, oldView, read, steward } from "./support.ts";

const NEW_ETL = "etl-2@acme.iam.gserviceaccount.com";
const viewOf = (name, query) => old(name, { type: "VIEW", view: { query, useLegacySql: false } });
const verdictOn = async (name, tables, jobs, options = {}) =>
  (await cleanupUnderTest(tables, jobs, options)).verdicts(name)[0];

describe("a slow reader", () => {
  const other = (days, user_email, columns = {}) =>
    read("t", days, { query: `SELECT id AS on_${days} FROM shop.t`, user_email, ...columns });
  const passersBy = [310, 380, 450].map((days) => other(days, `guest${days}@example.com`));
  const dag = { labels: { "airflow-dag": "year_end" } };

  test.each([
    ["changes its account and its text", [other(200, ETL), other(565, "bo@example.com")]],
    ["keeps only its text", [read("t", 200), read("t", 565, { user_email: ETL }), ...passersBy]],
    ["keeps only its DAG", [other(200, "bo@example.com", dag), other(565, ETL, dag), ...passersBy]],
    ["moves between service accounts", [other(200, NEW_ETL), other(565, ETL), ...passersBy]],
    ["comes every half year", [read("t", 150), read("t", 332)]],
    ["comes every four months", [100, 222, 344, 466, 588].map((days) => read("t", days))],
    ["comes every nine months", [200, 474, 748].map((days) => read("t", days))],
  ])("is recognised when it %s", async (_, jobs) => {
    expect(await verdictOn("t", [old("t")], jobs)).toBe("periodic");
  });

  test("is recognised when it builds a needed table under a new account", async () => {
    const jobs = [build("b", "t", 200, { user_email: NEW_ETL }), build("b", "t", 565), read("b", 4)];
    expect(await verdictOn("t", [old("t"), old("b")], jobs)).toBe("periodic");
  });

  test("is not overdue when its last visit fell into a gap in the log", async () => {
    const coverage = [...covering(ago(760, 0), ago(105, 0)), ...covering(ago(95, 0))];
    expect(await verdictOn("t", [old("t")], [read("t", 191), read("t", 282)], { coverage })).toBe("periodic");
  });
});

test.each([
  [120, "RUNNING", "used"],
  [120, "DONE", "unused"],
  [250, "RUNNING", "unused"],
])(
  "a continuous query that began %i days ago and was %s leaves its table %s",
  async (days, state, verdict) => {
    const query =
      "EXPORT DATA OPTIONS (format = 'CLOUD_PUBSUB', uri = 'topic') AS SELECT id FROM acme.shop.t";
    const exporting = read("t", days, { query, state, statement_type: "EXPORT_DATA" });
    expect(await verdictOn("t", [old("t")], [exporting])).toBe(verdict);
  },
);

const tables = [old("t"), old("u"), old("dead")];
const fill = [
  "CREATE TEMP TABLE kept AS SELECT id FROM shop.t",
  { reads: ["shop.t"], into: "_script1.kept" },
];
const store = ["INSERT shop.dead (id) SELECT id FROM kept", { reads: ["_script1.kept"], into: "shop.dead" }];
const copy = ["INSERT shop.dead (id) SELECT id FROM shop.t", { reads: ["shop.t"], into: "shop.dead" }];

describe("a script whose last statement is not in the log", () => {
  const unbilled = (rows) => rows.map((row) => ({ ...row, total_bytes_billed: null }));

  test.each([
    ["reads another table", "u", [copy, ["SELECT id FROM shop.u"]]],
    ["shows the same table", "t", [copy, ["SELECT id FROM shop.t"]]],
    ["shows its temporary table", "t", [fill, store, ["SELECT id FROM kept"]]],
    ["builds a needed table", "t", [copy, ["INSERT shop.busy (id) SELECT id FROM shop.t"]]],
  ])("still counts when that %s", async (_, name, statements) => {
    expect(await verdictOn(name, tables, unbilled(script("s", statements).slice(0, -1)))).toBe("used");
  });

  test("is told by its bill when its text says nothing", async () => {
    const [whole, first] = script("s", [copy, ["SELECT id FROM shop.t"]]);
    const call = { ...whole, query: "CALL shop.nightly()", referenced_tables: first.referenced_tables };
    expect(await verdictOn("t", tables, [call, first])).toBe("used");
    expect(await verdictOn("t", tables, [{ ...call, total_bytes_billed: 10 }, first])).toBe("dead-end");
  });

  test("keeps nothing alive by building a dead table", async () => {
    const rows = script("s", [copy, ["INSERT shop.dead (id) SELECT id FROM shop.u"]]).slice(0, -1);
    expect(await verdictOn("u", tables, rows)).toBe("dead-end");
  });
});

describe("a temporary table that builds a dead table, and is also read", () => {
  const start = ago(3);
  const rows = script("s", [fill, store], { start });
  const later = { reads: ["_script1.kept"], creation_time: ago(3, 12) };
  const outsider = job("SELECT id FROM acme._script1.kept", later);

  test.each([
    ["by a query outside its script", [...rows, outsider]],
    ["by a cache hit", [...rows, { ...outsider, cache_hit: true, referenced_tables: [] }]],
    [
      "by an extract",
      [...rows, job(null, { ...later, reads: [], job_type: "EXTRACT", sources: later.reads })],
    ],
    ["by another script", [...rows, { ...outsider, parent_job_id: "other" }]],
    ["while the log lacks its script's statements", [rows[0], outsider]],
  ])("%s", async (_, jobs) => {
    expect(await verdictOn("t", tables, jobs)).toBe("used");
  });

  test("by its session, after a crawl", async () => {
    const session_info = { session_id: "abc" };
    const jobs = rows.slice(1).map((row) => ({ ...row, parent_job_id: null, session_info }));
    const { verdicts, crawlWith } = await cleanupUnderTest(tables, jobs);
    expect(verdicts("t")).toEqual(["dead-end"]);
    const look = job("SELECT id FROM kept", { ...later, session_info, creation_time: ago(2) });
    await crawlWith(tables, [look], { coverage: covering(ago(2, 0)) });
    expect(verdicts("t")).toEqual(["used"]);
  });

  test("as the result of a query in a dbt script", async () => {
    const query = ["SELECT id FROM shop.t", { reads: ["shop.t"], into: "_abc123.anon1" }];
    const write = ["INSERT shop.dead (id) VALUES (1)", { into: "shop.dead" }];
    const comment = '/* {"app": "dbt", "node_id": "model.shop.dead"} */\n';
    const extract = job(null, { job_type: "EXTRACT", sources: ["_abc123.anon1"] });
    expect(await verdictOn("t", tables, [...script("s", [query, write], { comment, start }), extract])).toBe(
      "used",
    );
  });

  test("but not when another temporary table is", async () => {
    const unrelated = job("SELECT id FROM acme._script2.other", { ...later, reads: ["_script2.other"] });
    expect(await verdictOn("t", tables, [...rows, unrelated])).toBe("dead-end");
  });
});

describe("a name without a project", () => {
  const twins = [old("t"), old("lake.shop.t"), old("lake.shop.busy")];
  const options = { coverage: [...covering(ago(760, 0)), ...covering(ago(760, 0), ago(0, 0), "lake")] };
  const lakeIsRead = job("SELECT id FROM lake.shop.busy", { reads: ["lake.shop.busy"] });

  test.each([
    ["a cache hit", "used", "shop.t", { cache_hit: true }],
    ["a failed job", "used", "shop.t", { error_result: { reason: "resourcesExceeded" } }],
    ["a job that lists its own project's table", "unused", "shop.t", { reads: ["shop.t"] }],
    ["a cache hit that does give the project", "unused", "acme.shop.t", { cache_hit: true }],
  ])("in %s leaves its namesake in another project %s", async (_, verdict, name, columns) => {
    const jobs = [lakeIsRead, job(`SELECT id FROM ${name}`, columns)];
    expect(await verdictOn("lake.shop.t", twins, jobs, options)).toBe(verdict);
  });

  test("may be another project's view over the same table", async () => {
    const views = [oldView("v", "t"), oldView("lake.shop.v", "t")];
    const jobs = [lakeIsRead, job("SELECT id FROM shop.v", { reads: ["shop.t"] })];
    expect(await verdictOn("lake.shop.v", [...twins, ...views], jobs, options)).toBe("used");
  });
});

describe("a view that may lie under a view outside the catalog", () => {
  const onT = [old("t"), oldView("v", "t")];
  const FAR = "SELECT id FROM far.away.report";
  const through = (days, reads = ["shop.t"]) => job(FAR, { reads, creation_time: ago(days) });
  const joined = "SELECT id FROM far.away.report JOIN acme.shop.t USING (id)";

  test.each([
    ["the query also names its table", onT, [job(joined, { reads: ["shop.t"] })]],
    ["a crawled view names both", [...onT, viewOf("w", joined)], [read("w", 1, { reads: ["shop.t"] })]],
    ["the query writes its table", onT, [job(`INSERT shop.t ${FAR}`, { reads: ["shop.t"], into: "shop.t" })]],
    ["the reader is yearly", onT, [through(200), through(565)]],
    ["its own table is outside too", [viewOf("v", "SELECT id FROM far.raw.t")], [through(1, ["far.raw.t"])]],
    ["it stands on another such view", [old("t"), viewOf("v", "SELECT id FROM far.raw.v")], [through(1)]],
    ["its own SQL does not parse", [old("t"), viewOf("v", "SELECT (((")], [through(1)]],
  ])("is unknown when %s", async (_, tables, jobs) => {
    expect(await verdictOn("v", tables, jobs)).toBe("unknown");
  });

  test("is unused when the log lists the outsider as a table", async () => {
    const jobs = [job(joined, { reads: ["shop.t", "far.away.report"] })];
    expect(await verdictOn("v", onT, jobs)).toBe("unused");
  });
});

test.each([
  ["a team's own label called helios", { labels: { helios: "billing" } }],
  ["a DAG that is named after refreshes", { job_id: "airflow_materialized_view_refresh_report_1" }],
])("a read with %s is use", async (_, columns) => {
  expect(await verdictOn("t", [old("t")], [read("t", 1, columns)])).toBe("used");
});

test.each([
  ["builds nothing", "used", "export", []],
  ["builds a needed table", "used", "load", ["acme.shop.busy"]],
  ["builds a dead table", "dead-end", "load", ["acme.shop.dead"]],
  ["only tests it", "unused", "shop.t.test", []],
])("after an OpenLineage run that %s, its input is %s", async (_, verdict, job, outputs) => {
  const { catalog, crawlWith, verdicts } = await cleanupUnderTest(tables);
  await send(catalog, runEvent("COMPLETE", { job, inputs: ["acme.shop.t"], outputs }));
  await crawlWith(tables, []);
  expect(verdicts("t")).toEqual([verdict]);
});

test.each([
  ["in its region", "unknown", {}],
  ["in another region", "unused", { location: "EU" }],
  ["before the window", "unused", { creation_time: ago(100) }],
  ["by Helios", "unused", { labels: { helios: "cleanup" } }],
])("after an extract without its sources %s, an unread table is %s", async (_, verdict, columns) => {
  expect(await verdictOn("t", [old("t")], [job(null, { job_type: "EXTRACT", ...columns })])).toBe(verdict);
});

test("an export that claims days to come is trusted only up to its last job", async () => {
  const { verdicts, crawlWith } = await cleanupUnderTest([old("t")], [], {
    coverage: covering(ago(760), ago(10)),
  });
  await crawlWith([old("t")], [], { coverage: covering(ago(760), ago(-20)), jobs: [read("busy", 9)] });
  expect(verdicts("t")).toEqual(["unknown"]);
});

test("an authorized view outside the catalog has to be acknowledged", async () => {
  const access = [
    { view: { projectId: "far", datasetId: "away", tableId: "report" } },
    { view: { projectId: "acme", datasetId: "shop", tableId: "v" } },
  ];
  const datasets = [datasetResource("acme.shop", { access })];
  const { catalog } = await cleanupUnderTest([old("t"), oldView("v", "t")], [], { datasets });
  expect(readEvidence(asSeenBy(catalog, steward), "t").silentAccounts).toEqual(["far.away"]);
});

describe("a materialized view that no query names", () => {
  const materialized = (name) =>
    old(name, { type: "MATERIALIZED_VIEW", materializedView: { query: "SELECT id FROM acme.shop.t" } });
  const tables = [old("t"), materialized("chosen"), materialized("rejected"), oldView("idle", "t")];
  const considered = (table_id, chosen) => ({
    table_reference: { project_id: "acme", dataset_id: "shop", table_id },
    chosen,
  });
  const rewritten = (columns = {}) =>
    read("t", 3, {
      materialized_view_statistics: {
        materialized_view: [considered("chosen", true), considered("rejected", false)],
      },
      ...columns,
    });
  const verdictsAfter = async (job) =>
    (await cleanupUnderTest(tables, [job])).verdicts("chosen", "rejected", "t", "idle");

  test.each([
    ["its base table", {}],
    ["the view in place of its base table", { reads: ["shop.chosen"] }],
    ["only the script", { statement_type: "SCRIPT" }],
  ])("is used when BigQuery answers from it, and the log lists %s", async (_, columns) => {
    expect(await verdictsAfter(rewritten(columns))).toEqual(["used", "unused", "used", "unused"]);
  });

  test("is used by a job without text, which may also have passed through any view", async () => {
    const job = rewritten({ log: "organization", project_id: "bi", query: null, reads: [] });
    expect(await verdictsAfter(job)).toEqual(["used", "unknown", "used", "unknown"]);
  });

  test.each([
    [89, "unknown"],
    [91, "unused"],
  ])("after an upgrade from 0.1.0, %i days ago, is %s", async (days, verdict) => {
    const { catalog, crawlWith, verdicts } = await cleanupUnderTest(tables);
    const migration = readdirSync(MIGRATIONS).find((name) => name.endsWith("_rewrites_logged_since.sql"));
    const endLogs = catalog.db.$client.prepare('update usage_coverage set "to" = ?');
    endLogs.run(Date.parse(ago(days)));
    // It writes to a table that a later migration folds into `progress`.
    catalog.db.$client.exec(`
      create temp table change_cursors (consumer, position);
      ${readFileSync(join(MIGRATIONS, migration), "utf8")}
      insert into progress (name, value) select consumer, json_quote(position) from change_cursors`);
    endLogs.run(Date.parse(ago(0)));
    await crawlWith(tables, []);
    expect(verdicts("rejected", "idle")).toEqual([verdict, "unused"]);
  });

  test("is not used by its own refresh", async () => {
    const job = rewritten({ job_id: "materialized_view_refresh_1" });
    expect(await verdictsAfter(job)).toEqual(["unused", "unused", "unused", "unused"]);
  });
});
