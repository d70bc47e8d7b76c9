import { describe, expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { editAsset } from "#catalog/curation";
import { recentUsage } from "#catalog/inventory";
import { ADMINISTRATOR, GUEST } from "#catalog/model/caller.ts";
import { changesAfter, latestChange } from "#catalog/store";
import {
  authorsOf,
  mostUsedAssets,
  readAssetUsage,
  recentReaders,
  recentReadersOfColumn,
} from "#catalog/usage";
import { DAY } from "#catalog/util/time.ts";
import { datasetResource } from "#tests/bigquery/support.ts";
import { callerWith } from "#tests/support/callers.ts";
import { tableResource } from "#tests/support/helios.ts";
import { ago, covering, job, NOW, select, shop, usageUnderTest } from "./support.ts";

const bo = { user_email: "bo@example.com" };
const etl = { user_email: "etl@acme.iam.gserviceaccount.com" };
const dbt = (node, sql) => `/* {"app": "dbt", "node_id": "${node}"} */ ${sql}`;
const joined = (total) =>
  `SELECT name FROM shop.orders o JOIN shop.customers c ON c.id = o.customer_id WHERE total > ${total}`;

async function crawled(jobs, options = {}, settings = {}) {
  const usage = await usageUnderTest(settings);
  await usage.crawlLog(jobs, options);
  const tab = (name, caller = ADMINISTRATOR, days = 90) =>
    readAssetUsage(asSeenBy(usage.catalog, caller), name, { days });
  return { ...usage, tab };
}

describe("an asset's usage", () => {
  const jobs = [
    job(joined(5)),
    job(joined(7), { ...bo, creation_time: ago(2) }),
    job("SELECT id FROM shop.orders", { creation_time: ago(95) }),
    job(dbt("test.shop.x", "SELECT note FROM shop.orders"), etl),
    select("shop.orders", { labels: { helios: "cleanup" } }),
    job(dbt("model.shop.orders", "INSERT shop.orders (id) SELECT id FROM shop.orders"), {
      ...etl,
      into: "shop.orders",
      total_bytes_billed: 2 ** 41,
    }),
    job(null, { ...bo, job_type: "LOAD", into: "shop.orders", creation_time: ago(3) }),
  ];

  test("counts real use in the period, with its columns, joins, queries and writers", async () => {
    const usage = (await crawled(jobs)).tab("shop.orders");
    expect(usage).toMatchObject({
      reads: 2,
      uncounted: 3,
      readerCount: 2,
      observed: { projectCount: 1, days: 90 },
      readers: [{ account: "ana@example.com" }, { account: "bo@example.com" }],
      columns: { unused: ["id", "note"], unknownReads: 0 },
      joins: [{ name: "acme.shop.customers", keys: [{ own: "customer_id", other: "id" }], count: 2 }],
      queries: [{ sql: joined("?"), count: 2 }],
      writers: [
        { tool: "dbt", origin: "model.shop.orders", kind: "insert", cost: 12.5 },
        { account: "bo@example.com", kind: "load", bytesBilled: null, sql: null },
      ],
    });
    expect(usage.columns.mostUsed).toContainEqual({ path: "total", count: 2, filters: 2 });
    expect(usage.daily.slice(-3).map(({ reads }) => reads)).toEqual([1, 1, 0]);
  });

  test("counts the columns behind those that are read from a view, and a struct's fields", async () => {
    const address = {
      name: "address",
      type: "RECORD",
      fields: ["city", "street"].map((name) => ({ name, type: "STRING" })),
    };
    const tables = [
      ...shop(),
      tableResource("acme.shop.people", [address, { ...address, name: "work" }, { ...address, name: "old" }]),
    ];
    const { tab } = await crawled(
      [job("SELECT id FROM mart.big_orders"), job("SELECT address.CITY, work FROM shop.people")],
      { tables },
    );
    expect(tab("shop.orders").columns.unused).toEqual(["customer_id"]);
    expect(tab("shop.people").columns.unused).toEqual(["address.street", "old"]);
  });

  test("says when reads' columns are unknown", async () => {
    const { tab } = await crawled([job(null, { job_type: "EXTRACT", sources: ["shop.orders"] })]);
    expect(tab("shop.orders").columns.unknownReads).toBe(1);
  });

  test("tells an unobserved region, and a project with a shorter log, from no use", async () => {
    const datasets = [datasetResource("acme.shop"), datasetResource("acme.mart", { location: "EU" })];
    const coverage = [...covering(), ...covering(ago(10, 0), ago(0, 0), "bi")];
    const { tab, catalog, idOf } = await crawled([job("SELECT 1")], { datasets, coverage });
    expect(tab("shop.orders").observed).toMatchObject({ projectCount: 2, days: 10 });
    expect(tab("mart.sales").observed).toMatchObject({ days: 0, until: null });
    expect([...recentUsage(catalog, [idOf("shop.orders"), idOf("mart.sales")])]).toEqual([
      [idOf("shop.orders"), { reads: 0, readers: 0 }],
    ]);
  });

  test("names people only to owners and stewards, unless the setting says everyone", async () => {
    const { tab, catalog, idOf } = await crawled(jobs, {}, { teams: [{ name: "sales" }] });
    await editAsset(asSeenBy(catalog, ADMINISTRATOR), "shop.orders", { owners: ["sales"] });
    const namesPeople = (caller) => JSON.stringify(tab("shop.orders", caller)).includes("@example.com");
    const callers = [GUEST, callerWith("viewer"), callerWith({ teams: ["sales"] }), callerWith("steward")];
    expect(callers.map(namesPeople)).toEqual([false, false, true, true]);
    expect([...recentReaders(asSeenBy(catalog, GUEST), [idOf("shop.orders")]).values()]).toEqual([
      { count: 2, names: null },
    ]);

    const open = await crawled(jobs, {}, { usage: { showReadersTo: "everyone" } });
    expect(open.tab("shop.orders", GUEST).readers).toHaveLength(2);
  });

  test("shows nothing that names a hidden dataset or its tables", async () => {
    const tables = [...shop(), tableResource("acme.hr.salaries", ["id", "wage"])];
    const { tab, catalog } = await crawled(
      [
        job("SELECT wage FROM shop.orders JOIN hr.salaries USING (id)"),
        job("SELECT wage FROM shop.orders JOIN salaries USING (id)", {
          reads: ["shop.orders", "hr.salaries"],
        }),
        job("SELECT 1 FROM shop.orders JOIN hr.uncrawled USING (id)"),
        job("SELECT hr.band(total) FROM shop.orders"),
        job(dbt("model.shop.salaries", "INSERT salaries (id) SELECT id FROM shop.orders"), {
          into: "hr.salaries",
        }),
        job(dbt("model.shop.salaries", "INSERT shop.orders (id) SELECT id FROM hr.salaries"), {
          into: "shop.orders",
        }),
        select("shop.orders"),
      ],
      { tables },
      { access: { restricted: [{ datasets: ["hr"], teams: ["people"] }] }, teams: [{ name: "people" }] },
    );
    const steward = callerWith("steward");
    const seen = tab("shop.orders", steward);
    expect(JSON.stringify([seen, mostUsedAssets(asSeenBy(catalog, steward), { limit: 10 })])).not.toMatch(
      /\bhr\b|salaries|wage|uncrawled/,
    );
    expect(seen).toMatchObject({ reads: 6, queries: [{ sql: "SELECT id FROM shop.orders" }] });
    expect(() => tab("hr.salaries", steward)).toThrow("Nothing in the catalog");
    expect(tab("shop.orders", callerWith({ teams: ["people"] })).joins).toHaveLength(2);
  });
});

describe("for other features", () => {
  test("the last 30 days are totalled, also by dataset, and rank the most used assets", async () => {
    const jobs = [
      select("shop.orders"),
      select("shop.orders"),
      select("shop.customers"),
      select("shop.customers", bo),
    ];
    const { catalog, idOf, recrawl } = await crawled([
      ...jobs,
      select("mart.sales", { creation_time: ago(40) }),
    ]);
    const totals = () =>
      ["shop.orders", "shop", "mart.sales"].map((name) => recentUsage(catalog, [idOf(name)]).get(idOf(name)));
    expect(totals()).toEqual([
      { reads: 2, readers: 1 },
      { reads: 4, readers: 2 },
      { reads: 0, readers: 0 },
    ]);
    expect(mostUsedAssets(asSeenBy(catalog, GUEST), { limit: 5 }).map(({ shortName }) => shortName)).toEqual([
      "customers",
      "orders",
    ]);

    catalog.now = () => NOW + 31 * DAY;
    await recrawl();
    expect(totals()).toEqual([undefined, undefined, undefined]);
  });

  test("search hears of a change only when it is large", async () => {
    const reads = (name, length) => Array.from({ length }, () => select(name));
    const { catalog, crawlLog, idOf } = await crawled([
      ...reads("shop.orders", 16),
      ...reads("shop.customers", 1),
    ]);
    const before = latestChange(catalog);
    await crawlLog([...reads("shop.orders", 18), ...reads("shop.customers", 4)]);
    expect(changesAfter(catalog, before, 10).map(({ assetId }) => assetId)).toEqual([idOf("shop.customers")]);
  });

  test("the main writer is the most frequent, and the creator is known only if the log saw the table made", async () => {
    const made = (name, days) =>
      tableResource(`acme.${name}`, ["id"], { creationTime: String(Date.parse(ago(days))) });
    const load = (into, days, who) => job(null, { job_type: "LOAD", into, creation_time: ago(days), ...who });
    const { catalog, idOf } = await crawled(
      [load("a.young", 9, bo), load("a.young", 2, etl), load("a.young", 1, etl), load("a.old", 1, bo)],
      { tables: [made("a.young", 9), made("a.old", 500), made("a.idle", 5)] },
    );
    const authors = authorsOf(catalog, ["a.young", "a.old", "a.idle"].map(idOf));
    expect(authors.get(idOf("a.young"))).toMatchObject({
      mainWriter: { account: etl.user_email },
      creator: { account: bo.user_email },
    });
    expect([authors.get(idOf("a.old")).creator, authors.size]).toEqual([null, 2]);
  });

  test("a column's readers are those who named it, or may have", async () => {
    const extract = job(null, { ...etl, job_type: "EXTRACT", sources: ["shop.orders"] });
    const { catalog, idOf } = await crawled([job(joined(1), bo), select("shop.orders"), extract]);
    expect(recentReadersOfColumn(catalog, idOf("shop.orders"), "total").sort()).toEqual([
      bo.user_email,
      etl.user_email,
    ]);
  });
});
