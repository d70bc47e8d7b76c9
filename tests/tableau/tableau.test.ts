import { expect, onTestFinished, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { pendingRemovals } from "#catalog/cleanup";
import { readEvidence } from "#catalog/cleanup/evidence.ts";
import { describeDeclarations } from "#catalog/declared";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { search } from "#catalog/search";
import { tableOf } from "#crawler/sources/tableau/tables.ts";
import { addedSources } from "#db/schema/crawls.ts";
import { configured, exportSource } from "#tests/bigquery/support.ts";
import { cleanupUnderTest, old } from "#tests/cleanup/support.ts";
import { catalogOf } from "#tests/declared/support.ts";
import { tableResource, writeExport } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { startFakeTableau, TOKEN } from "./fake-tableau.ts";

const table = (name) => ({
  name,
  schema: "shop",
  fullName: `[acme.shop].[${name}]`,
  connectionType: "bigquery",
});
const workbook = (number, fields = {}) => ({
  id: `workbook-${number}`,
  name: `Report ${number}`,
  projectName: "Finance",
  vizportalUrlId: String(number),
  owner: { username: "ana", email: "ana@example.com" },
  upstreamTables: [table("orders")],
  ...fields,
});

async function site(content, settings = {}) {
  const tableau = await startFakeTableau(content);
  onTestFinished(tableau.close);
  const path = writeExport(scratchFolder(), {
    tables: ["orders", "items", "refunds"].map((name) => tableResource(`acme.shop.${name}`)),
  });
  const source = {
    name: "bi",
    type: "tableau",
    url: `${tableau.url}/#/site/acme/home`,
    site: "acme",
    ...TOKEN,
    ...settings,
  };
  return {
    tableau,
    source,
    ...(await catalogOf([{ name: "warehouse", type: "bigquery-export", path }, source])),
  };
}

test("workbooks, data sources and custom SQL end the lineage", async () => {
  const query = "SELECT id FROM shop.refunds WHERE id >>= <[Parameters].[Least]> AND id <<>> 7";
  const { tableau, source, catalog, crawl, show, parentsOf } = await site({
    workbooksConnection: [
      workbook(2, {
        name: "Close v1.2",
        upstreamDatasources: [{ id: "source-1" }],
        tags: [{ name: "monthly" }],
      }),
      workbook(9, { name: "Close v1.2" }),
    ],
    publishedDatasourcesConnection: [
      workbook(1, { id: "source-1", name: "Items", upstreamTables: [table("items")] }),
    ],
    customSQLTablesConnection: [
      {
        query,
        connectionType: "bigquery",
        database: { name: "acme" },
        downstreamWorkbooks: [{ id: "workbook-2" }],
      },
    ],
  });
  expect(await crawl()).toMatchObject({ outcome: "complete", added: 3 });
  expect(show("Close v1 2")).toMatchObject({
    name: "acme.Finance.Close v1 2",
    kind: "dashboard",
    owners: [{ name: "ana@example.com" }],
    tags: ["monthly"],
    declared: { url: `${tableau.url}/#/site/acme/workbooks/2` },
  });
  expect(parentsOf("Close v1 2")).toEqual([
    "acme.Finance.Items (data source)",
    "acme.shop.orders",
    "acme.shop.refunds",
  ]);
  expect(parentsOf("Close v1 2 (9)")).toEqual(["acme.shop.orders"]);
  expect(describeDeclarations(asSeenBy(catalog, ADMINISTRATOR), "Close v1 2").nodes[0].code.raw).toBe(query);
  expect(await (await configured(source).open()).diagnose()).toMatchObject([
    { message: "The token sees 2 workbooks." },
  ]);
  expect(tableau.sessions.size).toBe(0);
});

test("a workbook is found by the name of a sheet", async () => {
  const workbooksConnection = [workbook(1, { sheets: [{ name: "Churn by cohort" }] }), workbook(2)];
  const { catalog, crawl } = await site({ workbooksConnection });
  await crawl();
  expect((await search(asSeenBy(catalog, ADMINISTRATOR), { q: "cohort churn" })).results).toMatchObject([
    { shortName: "Report 1", why: { others: [{ field: "sheet", value: { text: "Churn by cohort" } }] } },
  ]);
});

test("paging survives the node limit and an expired session", async () => {
  const { tableau, crawl, parentsOf } = await site({
    workbooksConnection: Array.from({ length: 130 }, (_, at) => workbook(at)),
  });
  Object.assign(tableau, { nodeLimit: 30, expireAfter: 4 });
  expect(await crawl()).toMatchObject({ outcome: "complete", added: 130 });
  expect([tableau.signIns, parentsOf("Report 0"), parentsOf("Report 129")]).toEqual([
    2,
    ["acme.shop.orders"],
    ["acme.shop.orders"],
  ]);
});

test("partial results add what is new and take nothing away, and whole ones do", async () => {
  const { tableau, crawl, show, parentsOf } = await site({ workbooksConnection: [workbook(1), workbook(2)] });
  await crawl();
  Object.assign(tableau, {
    warnings: ["BACKFILL_RUNNING"],
    content: { workbooksConnection: [workbook(1), workbook(3)] },
  });
  expect(await crawl("bi")).toMatchObject({
    outcome: "partial",
    added: 1,
    problems: [{ message: expect.stringContaining("BACKFILL_RUNNING") }],
  });
  expect([parentsOf("Report 1"), show("Report 2").status]).toEqual([["acme.shop.orders"], "declared"]);

  tableau.warnings = [];
  await crawl("bi");
  expect([parentsOf("Report 2"), show("Report 2").status, parentsOf("Report 3")]).toEqual([
    [],
    "out-of-scope",
    ["acme.shop.orders"],
  ]);
});

/** As Tableau gives a table to a token without the right to view it. */
const HIDDEN = { name: null, schema: null, fullName: null, database: { name: null } };
const readBy = { downstreamWorkbooks: [{ id: "workbook-1" }] };

test.each([
  ["a table's name", { upstreamTables: [{ ...HIDDEN, connectionType: "bigquery" }] }],
  ["a table's name and system", { upstreamTables: [HIDDEN] }],
  ["a table's project", { upstreamTables: [{ ...table("items"), fullName: "[shop].[items]" }] }],
  ["a data source", { upstreamTables: [], upstreamDatasources: [{ id: "unlisted" }] }],
  ["custom SQL", { upstreamTables: [] }, [{ query: null, connectionType: "bigquery", ...readBy }]],
  ["whatever it filters out", {}, [], ["PERMISSIONS_MODE_SWITCHED"]],
])(
  "when Tableau hides %s, known tables are kept and the crawl is partial",
  async (_, fields, sql = [], warnings = []) => {
    const { tableau, source, crawl, parentsOf } = await site({ workbooksConnection: [workbook(1)] });
    await crawl();
    const content = { workbooksConnection: [workbook(1, fields)], customSQLTablesConnection: sql };
    Object.assign(tableau, { content, warnings });
    const advice = { message: expect.stringContaining("site administrator") };
    expect(await crawl("bi")).toMatchObject({ outcome: "partial", problems: [advice] });
    expect(parentsOf("Report 1")).toEqual(["acme.shop.orders"]);
    expect(await (await configured(source).open()).diagnose()).toContainEqual(
      expect.objectContaining({ outcome: "failed", ...advice }),
    );

    // Nothing is hidden from an administrator, so what has no name for them has none at all.
    tableau.siteRole = "SiteAdministratorExplorer";
    expect(await crawl("bi")).toMatchObject({ outcome: "complete" });
  },
);

test("no table is dropped until Tableau has named all that its dashboards stand on", async () => {
  const tableau = await startFakeTableau({
    workbooksConnection: [workbook(1, { upstreamTables: [HIDDEN] })],
  });
  onTestFinished(tableau.close);
  const { catalog, decide, folder, crawlSources } = await cleanupUnderTest([old("orders"), old("idle")], [], {
    settings: { cleanup: { quarantineDays: 0 } },
  });
  await decide("drop", ["orders", "idle"]);
  const ready = () =>
    pendingRemovals(asSeenBy(catalog, ADMINISTRATOR), { acceptsUnseenReaders: true })
      .filter(({ blockers }) => blockers.length === 0)
      .map(({ asset }) => asset.shortName);
  const settings = { url: tableau.url, site: "acme", ...TOKEN };
  const crawl = (changes = {}) =>
    crawlSources(exportSource(folder), { name: "bi", type: "tableau", ...settings, ...changes });
  expect(ready().sort()).toEqual(["idle", "orders"]);

  await crawl();
  expect(ready()).toEqual([]);
  expect(readEvidence(asSeenBy(catalog, ADMINISTRATOR), "idle").blindSpots.join()).toContain(
    "dashboards of bi",
  );
  tableau.content = { workbooksConnection: [workbook(1)] };
  await crawl();
  expect(ready()).toEqual(["idle"]);
  await crawl({ tokenSecret: "expired" });
  expect(ready()).toEqual([]);
});

test("a Tableau source that was never read holds back every drop", async () => {
  const { catalog, decide } = await cleanupUnderTest([old("idle")]);
  await decide("drop", "idle");
  catalog.db.insert(addedSources).values({ name: "bi", type: "tableau", settings: {} }).run();
  expect(pendingRemovals(asSeenBy(catalog, ADMINISTRATOR))[0].blockers.join()).toContain(
    "source bi was not read",
  );
});

test("a hidden file or table outside BigQuery is pointed out, and holds nothing back", async () => {
  const upstreamTables = ["excel-direct", "postgres"].map((connectionType) => ({
    ...HIDDEN,
    connectionType,
  }));
  const { crawl } = await site({
    workbooksConnection: upstreamTables.map((hidden, at) => workbook(at, { upstreamTables: [hidden] })),
  });
  expect(await crawl()).toMatchObject({
    outcome: "complete",
    problems: [{ notice: true, message: expect.stringContaining("1 workbook or data source") }],
  });
});

test("a wrong token is named as the cause", async () => {
  const { crawl } = await site({}, { tokenSecret: "wrong" });
  expect(await crawl("bi")).toMatchObject({
    outcome: "failed",
    problems: [{ message: expect.stringContaining("token you provided is invalid") }],
  });
});

test.each([
  [
    { fullName: "[example.com:acme.shop].[orders]", connectionType: "bigquery" },
    "bigquery example.com:acme shop orders",
  ],
  [
    { fullName: "[public].[orders]", database: { name: "shop", connectionType: "postgres" } },
    "postgres://db:5432 shop public orders",
  ],
  [{ name: "orders", connectionType: "mysql", database: { name: "shop" } }, "mysql  shop orders"],
  [{ name: "Sheet1", connectionType: "excel-direct" }, ""],
])("%j is the table %s", (given, name) => {
  expect(Object.values(tableOf(given, { postgres: "postgres://db:5432" }) ?? {}).join(" ")).toBe(name);
});

test("a dashboard stays the same asset when its server has another address", async () => {
  const content = { workbooksConnection: [workbook(1)] };
  const { source, crawl, show, parentsOf } = await site(content);
  await crawl();
  const { id } = show("Report 1");
  const moved = await startFakeTableau(content);
  onTestFinished(moved.close);
  source.url = moved.url;
  await crawl();
  expect(show("Report 1")).toMatchObject({ id, namespace: `tableau://${new URL(moved.url).host}` });
  expect(parentsOf("Report 1")).toEqual(["acme.shop.orders"]);
});
