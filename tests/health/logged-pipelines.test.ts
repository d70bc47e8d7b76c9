import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { listPipelines, readQuality } from "#catalog/health";
import { ADMINISTRATOR, GUEST } from "#catalog/model/caller.ts";
import { HOUR } from "#catalog/util/time.ts";
import { callerWith } from "#tests/support/callers.ts";
import { routineResource, tableResource } from "#tests/support/helios.ts";
import { ago, job, NOW, script, select, shop, usageUnderTest, view } from "#tests/usage/support.ts";
import { runEvent, send } from "./support.ts";

const TIB = 2 ** 40;
const FAILED = { error_result: { reason: "invalidQuery" } };
const dag = (name) => ({ labels: { "airflow-dag": name } });
const copy = (from, into, columns = {}) => select(from, { into, ...columns });
const at = (days, hour = 10) => ({ creation_time: ago(days, hour) });
const names = ({ items }) => items.map(({ name }) => name.replace(/^acme\./, ""));

async function crawled(jobs, settings = {}, more = [], routines = undefined) {
  const usage = await usageUnderTest(settings);
  const crawl = (log) => usage.crawlLog(log, { tables: [...shop(), ...more], routines });
  await crawl(jobs);
  const list = (selection = {}, caller = ADMINISTRATOR) =>
    listPipelines(asSeenBy(usage.catalog, caller), selection);
  return { catalog: usage.catalog, crawl, list };
}

test("DAGs, Dataform repositories, scheduled queries and labelled pipelines are listed with their tables", async () => {
  const scheduled = { labels: { data_source_id: "scheduled_query" } };
  const { catalog, list } = await crawled(
    [
      copy("shop.open_orders", "mart.sales", { ...dag("nightly"), ...at(1, 9) }),
      job("DELETE mart.sales WHERE id = 1", { ...dag("nightly"), reads: ["mart.sales"], into: "mart.sales" }),
      job("DROP TABLE mart.old", { ...dag("nightly"), user_email: "other@example.com" }),
      copy("shop.orders", "mart.a", { labels: { dataform_repository_id: "models" }, ...at(2) }),
      copy("shop.orders", "mart.b", { ...scheduled, ...at(3) }),
      copy("shop.customers", "mart.day_20260626", { ...scheduled, ...at(4) }),
      copy("shop.customers", "mart.day_20260625", { ...scheduled, ...at(5) }),
      select("shop.orders", { labels: { flow: "export" }, ...at(6) }),
      select("shop.orders", { ...dag("retired"), ...at(40) }),
      select("shop.orders", { labels: { dbt_invocation_id: "1", node_id: "model_shop_sales" } }),
      select("shop.orders", { user_email: "etl@acme.iam.gserviceaccount.com" }),
      select("shop.orders", { labels: { requestor: "looker_studio" } }),
    ],
    { usage: { labels: { flow: "pipeline" } } },
    ["20260625", "20260626"].map((day) => tableResource(`acme.mart.day_${day}`)),
  );
  expect(list().items.map((it) => [it.namespace, it.name, names(it.inputs), names(it.outputs)])).toEqual([
    ["Airflow", "nightly", ["shop.open_orders"], ["mart.sales"]],
    ["Dataform", "models", ["shop.orders"], ["mart.a"]],
    ["Scheduled query", "acme.mart.b", ["shop.orders"], ["mart.b"]],
    ["Scheduled query", "acme.mart.day_*", ["shop.customers"], ["mart.day_*"]],
    ["flow", "export", ["shop.orders"], []],
  ]);
  expect(JSON.stringify(list())).not.toContain("@");
  expect(names(list({ filter: "DATAFORM" }))).toEqual(["models"]);
  expect(names({ items: readQuality(asSeenBy(catalog, GUEST), "mart.sales").jobs })).toEqual(["nightly"]);
});

test("cost is by bytes or by reserved slots, counts a script once, and is unknown where the log has none", async () => {
  const statement = ["SELECT id FROM shop.orders", { reads: ["shop.orders"], ...dag("scripted") }];
  const [parent, ...children] = script("s", [statement, statement]);
  const { list } = await crawled(
    [
      select("shop.orders", { ...dag("paid"), total_bytes_billed: 2 * TIB }),
      select("shop.orders", { ...dag("paid"), total_bytes_billed: TIB, ...at(40) }),
      select("shop.orders", {
        ...dag("paid"),
        total_bytes_billed: TIB,
        total_slot_ms: 3 * HOUR,
        reservation_id: "r",
      }),
      select("shop.orders", dag("unpriced")),
      { ...parent, labels: children[0].labels },
      ...children,
    ],
    { cleanup: { prices: { perTiBScanned: 5, perSlotHour: 1 } } },
  );
  const totalsOf = (filter) => list({ filter }).items[0].logged;
  expect(totalsOf("paid")).toMatchObject({ jobs: 2, bytesBilled: 3 * TIB, cost: 13, currency: "USD" });
  expect(totalsOf("scripted")).toMatchObject({ jobs: 2, bytesBilled: 20 });
  expect(totalsOf("unpriced")).toMatchObject({ jobs: 1, bytesBilled: null, cost: null });
});

test("a failure stands until the same table is written, and the next crawl shows that", async () => {
  const sales = (columns) => copy("shop.orders", "mart.sales", { ...dag("nightly"), ...columns });
  const other = (columns) => copy("shop.orders", "shop.customers", { ...dag("nightly"), ...columns });
  const log = [
    sales({ ...FAILED, ...at(4, 1) }),
    sales(at(4, 2)),
    sales({ ...FAILED, ...at(3, 1) }),
    other(at(3, 2)),
    other(at(2)),
    select("shop.orders", dag("later")),
  ];
  const { list, crawl } = await crawled(log);
  const [{ id, name, runs, logged }] = list().items;
  expect(name).toBe("nightly");
  expect(runs.map(({ outcome }) => outcome)).toEqual(["succeeded", "failed", "succeeded"]);
  expect(logged).toMatchObject({ jobs: 5, failedJobs: 2 });
  expect(names(logged.failedOutputs)).toEqual(["mart.sales"]);

  await crawl([...log, sales(at(1, 5))]);
  expect(names(list())).toEqual(["later", "nightly"]);
  expect(list({ id }).items[0].logged.failedOutputs.total).toBe(0);
});

test("they are paged in one order with reported jobs, and one that is asked for has all its tables", async () => {
  const { catalog, list } = await crawled([
    ...["e", "d", "c", "b", "a"].map((table) => copy("shop.orders", `mart.${table}`, dag("wide"))),
    job("SELEC", { ...dag("broken"), ...FAILED, ...at(5) }),
  ]);
  await send(
    catalog,
    runEvent("FAIL", { job: "failing", at: NOW - HOUR }),
    runEvent("COMPLETE", { job: "old", run: "2", at: NOW - 99 * HOUR }),
  );
  const pages = [0, 1, 2, 3].map((cursor) => list({ cursor, limit: 1 }));
  expect(pages.flatMap(names)).toEqual(["failing", "broken", "wide", "old"]);
  expect(pages.map(({ total, next }) => `${total} ${next}`)).toEqual(["4 1", "4 2", "4 3", "4 null"]);
  const [{ id, outputs }] = pages[2].items;
  expect([outputs.total, ...names(outputs)]).toEqual([5, "mart.a", "mart.b", "mart.c"]);
  expect(list({ id }).items.map((it) => it.outputs.items.length)).toEqual([5]);
});

test("a pipeline is hidden from whoever may not see a dataset that it has touched, or may have", async () => {
  const secret = (name, ...jobs) => [
    copy("shop.orders", "mart.sales", dag(`secret_${name}`)),
    ...jobs.map((each) => ({ ...each, labels: [{ key: "airflow-dag", value: `secret_${name}` }] })),
  ];
  const { catalog, list } = await crawled(
    [
      ...secret("read", select("hr.pay", { user_email: "other@example.com" })),
      ...secret("write", copy("shop.orders", "hr.pay")),
      ...secret("failed", copy("shop.orders", "hr.pay", FAILED)),
      ...secret("drop", job("DROP TABLE hr.gone")),
      ...secret("view", job("SELECT id FROM mart.staff", { reads: ["hr.pay"] })),
      ...secret("routine", job("SELECT hr.grade(id) FROM shop.orders", { reads: ["shop.orders"] })),
      ...secret("long_ago", select("hr.pay", at(90))),
      ...secret("uncrawled", select("legal.cases")),
      ...secret("unknown", job(null, { statement_type: "SELECT", cache_hit: true })),
      job("SELEC", { ...dag("secret_tableless"), ...FAILED }),
      copy("hr.pay", "mart.secret", { job_id: "scheduled_query_1" }),
      copy("shop.orders", "mart.open", { job_id: "scheduled_query_2", ...at(2) }),
      copy("shop.orders", "mart.sales", dag("harmless")),
    ],
    { access: { restricted: [{ datasets: ["hr", "legal"], teams: ["people"], upcoming: true }] } },
    [tableResource("acme.hr.pay", ["id"]), view("mart.staff", "SELECT id FROM acme.hr.pay")],
    [routineResource("acme.hr.grade", "UPPER(x)")],
  );
  const all = list();
  expect(all.total).toBe(13);
  expect(list({}, callerWith({ teams: ["people"] }))).toEqual(all);
  for (const caller of [GUEST, callerWith("steward")]) {
    expect(names(list({}, caller))).toEqual(["harmless", "mart.open"]);
    expect(list({ filter: "secret" }, caller).total).toBe(0);
    expect(all.items.flatMap(({ id }) => names(list({ id }, caller)))).toEqual(["harmless", "mart.open"]);
    expect(JSON.stringify(readQuality(asSeenBy(catalog, caller), "mart.sales"))).not.toContain("secret");
  }
});
