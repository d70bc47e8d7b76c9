import { expect, test } from "vitest";
import { asSeenBy, remembered, sessionsUnder } from "#catalog/access";
import { openCatalog } from "#catalog/background";
import { readOverview } from "#catalog/inventory";
import { ADMINISTRATOR, GUEST } from "#catalog/model/caller.ts";
import { listUnansweredSearches, noteSearch } from "#catalog/search";
import { acquireCrawlLock } from "#catalog/store";
import { dataset, emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";

const listing = (...names) => names.flatMap((name) => [dataset(`acme.${name}`), table(`acme.${name}.t`)]);

test("a remembered figure follows every change, from any process, and each caller's restrictions", async () => {
  const catalog = await emptyCatalog({ access: { restricted: [{ datasets: ["hr"] }] } });
  const other = await openCatalog(catalog.dataFolder, catalog.settings);
  const counts = () =>
    [ADMINISTRATOR, GUEST].map((caller) => readOverview(asSeenBy(catalog, caller)).datasetCount);
  await storeListing(catalog, listing("shop"));
  expect(counts()).toEqual([1, 1]);
  expect(readOverview(asSeenBy(catalog, GUEST))).toBe(readOverview(asSeenBy(catalog, GUEST)));
  await storeListing(catalog, listing("shop", "hr"));
  expect(counts()).toEqual([2, 1]);
  await storeListing(other, listing("shop", "hr", "web"));
  expect(counts()).toEqual([3, 2]);
});

test("signing in and searching in vain leave a figure remembered", async () => {
  const catalog = await emptyCatalog();
  await storeListing(catalog, listing("shop"));
  const before = readOverview(asSeenBy(catalog, GUEST));
  await sessionsUnder(catalog, "test").start("ada@example.com", 60_000);
  noteSearch(asSeenBy(catalog, GUEST), "unicorns", { total: 0, isIndexReady: true });
  expect(await listUnansweredSearches(asSeenBy(catalog, ADMINISTRATOR))).toMatchObject({ total: 1 });
  expect(readOverview(asSeenBy(catalog, GUEST))).toBe(before);
  await storeListing(catalog, listing("shop", "web"));
  expect(readOverview(asSeenBy(catalog, GUEST)).datasetCount).toBe(2);
});

test("a dear one rests while a crawl writes, and is fresh once the crawl has ended", async () => {
  const catalog = await emptyCatalog();
  const crawler = await openCatalog(catalog.dataFolder, catalog.settings);
  const dear = remembered("dear", ({ db }) => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
    return db.$client.prepare("select count(*) from assets").pluck().get();
  });
  const endTurn = await acquireCrawlLock(crawler, {});
  expect(dear(catalog)).toBe(0);
  await storeListing(crawler, listing("shop"));
  expect(dear(catalog)).toBe(0);
  endTurn();
  expect(dear(catalog)).toBe(2);
});
