import { expect, test } from "vitest";
import { DAY } from "#catalog/util/time.ts";
import { datasetResource } from "#tests/bigquery/support.ts";
import { tableResource } from "#tests/support/helios.ts";
import { ago, job, NOW, select, shop, usageUnderTest } from "./support.ts";

const tables = (...names) => names.map((name) => tableResource(`acme.${name}`));

/** Reads a log, and then crawls another inventory with none. */
async function readThenCrawled(jobs, before, after) {
  const usage = await usageUnderTest();
  await usage.crawlLog(jobs, before);
  await usage.crawlLog([], after);
  return usage;
}

test("a table that is crawled after its reads gets them, and the reads that built it lead to it", async () => {
  const jobs = [select("later.a"), select("shop.orders", { into: "later.b" })];
  const usage = await readThenCrawled(jobs, {}, { tables: [...shop(), ...tables("later.a", "later.b")] });
  expect(usage.counts()).toEqual({ "later.a": 1, "shop.orders": 1 });
  expect(usage.reads().find(({ into }) => into).destination.assetId).toBe(usage.idOf("later.b"));
  expect(usage.writes()).toMatchObject([{ asset: "later.b" }]);
});

test("a wildcard credits a table that appears afterwards", async () => {
  const jobs = [job("SELECT id FROM `ga.ev*`")];
  const usage = await readThenCrawled(
    jobs,
    { tables: tables("ga.events") },
    { tables: tables("ga.events", "ga.evenings") },
  );
  expect(usage.counts()).toEqual({ "ga.events": 1, "ga.evenings": 1 });
});

test("reads follow a table into its family, with those of shards that are gone", async () => {
  const jobs = [select("ga.hits_20260101"), select("ga.hits_20250101"), select("ga.hits")];
  const usage = await readThenCrawled(
    jobs,
    { tables: tables("ga.hits", "ga.hits_20260101") },
    { tables: tables("ga.hits", "ga.hits_20260101", "ga.hits_20260102") },
  );
  expect(usage.counts()).toEqual({ "ga.hits": 1, "ga.hits_*": 2 });
});

test("a shard that is built from an earlier one reads only its own family", async () => {
  const usage = await usageUnderTest();
  await usage.crawlLog([select("ga.hits_20260101", { into: "ga.hits_20260103" })], {
    tables: tables("ga.hits_20260101", "ga.hits_20260102"),
  });
  expect(usage.reads()).toMatchObject([{ asset: "ga.hits_*", isSelf: true }]);
});

test("reads follow a rename, and stay when another table takes the name", async () => {
  const table = (name, creationTime = "1700000000123") =>
    tableResource(`acme.shop.${name}`, ["id"], { creationTime });
  const usage = await readThenCrawled(
    [select("shop.orders")],
    { tables: [table("orders")] },
    { tables: [table("orders_old")] },
  );
  expect(usage.counts()).toEqual({ "shop.orders_old": 1 });

  usage.catalog.now = () => NOW + 5 * DAY;
  const later = select("shop.orders", { creation_time: ago(-3) });
  await usage.crawlLog([later], { tables: [table("orders_old"), table("orders", "1780000000456")] });
  expect(usage.counts()).toEqual({ "shop.orders_old": 1, "shop.orders": 2 });
});

test.each([
  [true, { "shop.orders": 1 }],
  [false, {}],
])(
  "a name in other capitals counts only where the dataset ignores case (%s)",
  async (isCaseInsensitive, counts) => {
    const usage = await usageUnderTest();
    const datasets = [datasetResource("acme.shop", { isCaseInsensitive })];
    await usage.crawlLog([job("SELECT id FROM SHOP.Orders", { cache_hit: true })], {
      datasets,
      tables: tables("shop.orders"),
    });
    expect(usage.counts()).toEqual(counts);
  },
);

test("a hidden dataset that is catalogued is no temporary one", async () => {
  const usage = await usageUnderTest();
  await usage.crawlLog([select("_raw.orders", { into: "_raw.copy" })], {
    tables: tables("_raw.orders", "_raw.copy"),
  });
  await usage.crawlSources({ type: "bigquery-export", path: usage.folder, include: ["_raw"] });
  expect(usage.counts()).toEqual({ "_raw.orders": 1 });
});

test("a view is found in the default project, which need not be the job's", async () => {
  const usage = await usageUnderTest();
  const text = "SELECT id FROM shop.open_orders JOIN shop.orders USING (id)";
  await usage.crawlLog([job(text, { reads: ["shop.orders"], project_id: "billing" })]);
  expect(usage.counts()).toEqual({ "shop.open_orders": 1, "shop.orders": 1 });
});
