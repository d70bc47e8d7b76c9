import { expect, onTestFinished, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { editAsset } from "#catalog/curation";
import { describeDeclarations } from "#catalog/declared";
import { ADMINISTRATOR, GUEST } from "#catalog/model/caller.ts";
import { describeAsset, impactCsv, impactQuery, readImpact } from "#catalog/presenters";
import { search } from "#catalog/search";
import { readAssetUsage } from "#catalog/usage";
import { DAY } from "#catalog/util/time.ts";
import { exportSource } from "#tests/bigquery/support.ts";
import { cleanupUnderTest, old, read } from "#tests/cleanup/support.ts";
import { dbtSource, entry, writeManifest } from "#tests/declared/support.ts";
import { callerWith } from "#tests/support/callers.ts";
import { tableResource } from "#tests/support/helios.ts";
import { startFakeTableau, TOKEN } from "#tests/tableau/fake-tableau.ts";
import { ago, covering, job, NOW, select, shop, usageUnderTest } from "./support.ts";

const REPORT = "0a1b2c3d-0000-4000-8000-00000000000a";
const studio = { requestor: "looker_studio", looker_studio_report_id: REPORT };
const LABELLED = { usage: { labels: { board: "dashboard" } } };
const query = (sql, labels, columns = {}) => job(sql, { reads: ["shop.orders"], labels, ...columns });

async function crawled(jobs, settings = LABELLED, options = {}) {
  const usage = await usageUnderTest(settings);
  await usage.crawlLog(jobs, options);
  const as = (caller = ADMINISTRATOR) => asSeenBy(usage.catalog, caller);
  const found = async (words = "", caller = undefined) =>
    (await search(as(caller), { q: `kind:dashboard ${words}` })).results.map(({ name }) => name);
  const impact = (column, name = "shop.orders") => readImpact(as(), name, impactQuery.parse({ column }));
  return { ...usage, as, found, impact };
}

test("a report is an asset with its columns, viewers, last use and link", async () => {
  const { as, found } = await crawled([
    query("SELECT total FROM shop.orders WHERE note = 'x'", studio, { creation_time: ago(3) }),
    query("SELECT id FROM shop.open_orders", studio, { user_email: "bo@example.com" }),
  ]);
  const [name, ...others] = await found("looker studio");
  expect(others).toEqual([]);
  expect(describeAsset(as(), name)).toMatchObject({
    kind: "dashboard",
    usage: { reads: 2, readers: 2 },
    dashboard: { lastUsedAt: Date.parse(ago(1)), url: `https://lookerstudio.google.com/reporting/${REPORT}` },
  });
  expect(describeDeclarations(as(), name).reads.map((it) => [it.shortName, ...it.columns])).toEqual([
    ["open_orders", "id"],
    ["orders", "note", "total"],
  ]);
  expect(describeAsset(as(), name).dashboard.viewers).toHaveLength(2);
  expect(describeAsset(as(GUEST), name).dashboard).toMatchObject({ viewers: null, viewerCount: 2 });
  expect(readAssetUsage(as(), "shop.orders", { days: 30 }).tools[0].dashboard.name).toBe(name);
});

test("a dashboard breaks with a column that it names, and so does a pipeline", async () => {
  const { as, impact } = await crawled([
    query("SELECT total FROM shop.orders", { board: "sales" }),
    query("SELECT * FROM shop.orders", { board: "everything" }),
    query("SELECT id, total FROM shop.orders", { "airflow-dag": "build" }, { into: "mart.sales" }),
    query("SELECT note FROM shop.orders", { "airflow-dag": "export" }),
  ]);
  const broken = (column) => {
    const { items, pipelines } = impact(column);
    const boards = items.filter(({ kind, breaks }) => kind === "dashboard" && breaks);
    return [...boards.map(({ title }) => title), ...pipelines.map(({ name }) => name)].sort();
  };
  expect(broken("total")).toEqual(["build", "sales"]);
  expect(broken("note")).toEqual(["export"]);
  expect(broken("customer_id")).toEqual([]);
  expect(broken(undefined)).toEqual(["build", "everything", "export", "sales"]);
  expect(impactCsv(as(), "shop.orders", "note")).toMatch(/^export,pipeline,/m);
});

test("a tool whose jobs name no dashboard is shown as one", async () => {
  const { as, found } = await crawled([
    query("SELECT id FROM shop.orders", { "looker-context-instance_slug": "a" }),
    select("shop.customers", { user_email: "looker@acme.iam.gserviceaccount.com" }),
  ]);
  const names = await found();
  expect(names.map((name) => describeAsset(as(), name).title)).toEqual(["Looker"]);
  expect(describeDeclarations(as(), names[0]).reads).toHaveLength(2);
});

test("a steward's name and owner outlast crawls, and search finds the name", async () => {
  const { as, found, recrawl, impact } = await crawled([query("SELECT id FROM shop.orders", studio)]);
  const [name] = await found();
  await editAsset(as(), name, { title: "Weekly takings", owners: ["cy@example.com"] });
  await recrawl();
  expect(await found("takings")).toEqual([name]);
  expect(impact("id").owners.map(({ name }) => name)).toContain("cy@example.com");
  await expect(editAsset(as(), "shop.orders", { title: "Orders" })).rejects.toThrow("not a dashboard");
});

test("it merges with the dbt exposure that links to it, which takes over a steward's words", async () => {
  const { as, found, crawlSources, folder, impact } = await crawled([
    query("SELECT total FROM shop.orders", studio),
  ]);
  const [logged] = await found();
  await editAsset(as(), logged, { tags: ["board"] });
  const url = `https://lookerstudio.google.com/reporting/${REPORT}/page/1`;
  const manifest = writeManifest([entry("exposure.shop.takings", { type: "dashboard", url })]);
  await crawlSources(exportSource(folder), dbtSource(manifest));

  const [declared, ...others] = await found();
  expect([declared.split(".").at(-1), ...others]).toEqual(["takings"]);
  expect(describeAsset(as(), declared)).toMatchObject({ tags: ["board"], usage: { reads: 1 } });
  expect(describeAsset(as(), logged).dashboard.mergedInto).toBe(declared);
  expect(impact("total").items.flatMap((it) => (it.kind === "dashboard" ? it.name : []))).toEqual([declared]);
});

test("it merges with its Tableau workbook, whose columns the log then gives", async () => {
  const orders = { name: "orders", schema: "shop", fullName: "[acme.shop].[orders]" };
  const workbook = { id: "w", luid: REPORT, name: "Takings", projectName: "Finance" };
  const tableau = await startFakeTableau({
    workbooksConnection: [{ ...workbook, upstreamTables: [{ ...orders, connectionType: "bigquery" }] }],
  });
  onTestFinished(tableau.close);
  const mark = `/* { "tableau-query-origins": { "workbook-luid": "${REPORT}" } } */`;
  const { found, crawlSources, folder, impact } = await crawled([
    query(`SELECT total FROM shop.orders ${mark}`, {}),
  ]);
  await crawlSources(exportSource(folder), {
    name: "bi",
    type: "tableau",
    url: tableau.url,
    site: "acme",
    ...TOKEN,
  });
  expect(await found()).toEqual(["acme.Finance.Takings"]);
  expect(["total", "customer_id"].map((column) => impact(column).breakingDashboards)).toEqual([1, 0]);
});

test("one that is no longer seen leaves lineage and search, and returns with its next query", async () => {
  const log = [query("SELECT id FROM shop.orders", studio)];
  const { catalog, as, found, crawlLog, impact } = await crawled(log);
  const [name] = await found();
  catalog.now = () => NOW + 200 * DAY;
  const later = { coverage: covering(ago(100, 0), ago(-200, 0)) };
  const busy = select("shop.customers", { creation_time: ago(-199) });
  await crawlLog([...log, busy], later);
  expect([await found(), impact().dashboards]).toEqual([[], 0]);
  expect(describeAsset(as(), name).status).toBe("out-of-scope");

  await crawlLog([...log, busy, { ...log[0], job_id: "again", creation_time: ago(-199) }], later);
  expect([await found(), impact().dashboards]).toEqual([[name], 1]);
});

test("a dashboard's old reads protect nothing from cleanup", async () => {
  const { verdicts } = await cleanupUnderTest(
    [old("faded"), old("shown")],
    [read("faded", 500, { labels: studio }), read("shown", 2, { labels: studio })],
  );
  expect(verdicts("faded", "shown")).toEqual(["unused", "used"]);
});

test("the label of a dashboard that reads restricted data is told to no outsider", async () => {
  const { as, found } = await crawled(
    [
      select("hr.pay", { labels: { board: "layoffs" } }),
      select("shop.orders", { labels: { board: "layoffs" } }),
    ],
    { ...LABELLED, access: { restricted: [{ datasets: ["hr"], teams: ["people"] }] } },
    { tables: [...shop(), tableResource("acme.hr.pay")] },
  );
  const [name] = await found();
  expect(describeAsset(as(callerWith({ teams: ["people"] })), name).title).toBe("layoffs");
  const told = [
    describeAsset(as(GUEST), name),
    describeDeclarations(as(GUEST), name),
    readImpact(as(GUEST), "shop.orders", impactQuery.parse({})),
    readAssetUsage(as(GUEST), "shop.orders", { days: 30 }),
    await search(as(GUEST), { q: "kind:dashboard" }),
  ];
  expect(JSON.stringify(told)).not.toMatch(/layoffs|hr\.pay/);
  expect(await found("layoffs", GUEST)).toEqual([]);
});
