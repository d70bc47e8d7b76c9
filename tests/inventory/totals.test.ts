import { expect, test } from "vitest";
import { asSeenBy, sessionsUnder } from "#catalog/access";
import { openCatalog } from "#catalog/background";
import { readOverview } from "#catalog/inventory";
import { ADMINISTRATOR, GUEST } from "#catalog/model/caller.ts";
import { listUnansweredSearches, noteSearch } from "#catalog/search";
import { dataset, emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";

const listing = (...names) => names.flatMap((name) => [dataset(`acme.${name}`), table(`acme.${name}.t`)]);

test("a total follows every change, from any process, and each caller's restrictions", async () => {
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

test("a total that is read from an older snapshot is not kept", async () => {
  const catalog = await emptyCatalog();
  await storeListing(catalog, listing("shop"));
  const reader = asSeenBy(catalog, GUEST).db.$client;
  reader.exec("begin; select count(*) from assets");
  await storeListing(catalog, listing("shop", "web"));
  expect(readOverview(asSeenBy(catalog, GUEST)).datasetCount).toBe(1);
  reader.exec("commit");
  expect(readOverview(asSeenBy(catalog, GUEST)).datasetCount).toBe(2);
});

test("signing in and searching in vain leave a total as it is", async () => {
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
