import fc from "fast-check";
import { expect, test } from "vitest";
import { refreshStewardshipUsage } from "#catalog/stewardship";
import { DAY } from "#catalog/util/time.ts";
import { dataset, emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";
import { NOW, select, usageUnderTest } from "#tests/usage/support.ts";
import { curating } from "./support.ts";

const reads = (name, count) => Array.from({ length: count }, () => select(name));
const namesIn = ({ queue }) => queue.items.map(({ shortName }) => shortName);

test("coverage is weighted by use, queues follow use exactly, and each day adds to the trend", async () => {
  const { catalog, crawlLog } = await usageUnderTest();
  const { edit, stewardship } = curating(catalog);
  await crawlLog([...reads("shop.orders", 4), ...reads("shop.customers", 5), ...reads("mart.sales", 1)]);
  expect(namesIn(await stewardship()).slice(0, 3)).toEqual(["customers", "orders", "sales"]);

  await crawlLog([...reads("shop.orders", 6), ...reads("shop.customers", 3), ...reads("mart.sales", 1)]);
  await refreshStewardshipUsage(catalog);
  catalog.now = () => NOW + DAY;
  expect(namesIn(await stewardship()).slice(0, 2)).toEqual(["orders", "customers"]);
  await edit("acme.shop.orders", { description: "Orders" });
  await edit("acme.shop", { owners: ["sales"] });

  const { coverage, trend, lengths } = await stewardship();
  expect(coverage.shares).toMatchObject({ described: 0.6, owned: 0.9 });
  expect(trend.map(({ described }) => described)).toEqual([0, 0.6]);
  expect(lengths).toMatchObject({ undescribed: 4, unowned: 2, all: 5 });
  expect(namesIn(await stewardship({ dataset: "acme.mart" }))).toEqual(["sales", "big_orders"]);
  expect(namesIn(await stewardship({ owner: "sales" }))).toEqual(["customers", "open_orders"]);
  expect((await stewardship({ view: "teams" })).owners.items).toMatchObject([
    { owner: { name: "sales" }, assets: 3 },
  ]);
  expect(
    (await stewardship({ view: "datasets" })).datasets.items.map(({ dataset }) => dataset.shortName),
  ).toEqual(["shop", "mart"]);
});

test("a description whose source has changed is queued until someone decides", async () => {
  const { catalog, edit, stewardship } = curating(await emptyCatalog());
  const saying = (description) => [
    table("acme.shop.orders", { columns: [{ path: "id", type: "INT64", description }] }),
  ];
  const ours = { columns: [{ path: "id", description: "Ours" }] };
  await storeListing(catalog, saying("One"));
  await edit("orders", ours);
  await storeListing(catalog, saying("Two"));
  expect((await stewardship({ view: "changed" })).queue).toMatchObject({
    total: 1,
    items: [{ sourceChanges: 1 }],
  });
  await edit("orders", ours);
  expect((await stewardship({ view: "changed" })).queue.total).toBe(0);
});

test("after any crawls and edits, the running totals equal a count of the assets", async () => {
  const TABLES = ["acme.a.one", "acme.a.two", "acme.b.three"];
  const team = fc.constantFrom(undefined, "red", "blue");
  const crawlStep = fc.record({ present: fc.subarray(TABLES), team });
  const editStep = fc.record({
    name: fc.constantFrom(...TABLES, "acme.a", "acme.b"),
    description: fc.constantFrom(null, "Text"),
    owners: fc.subarray(["red", "blue"]),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(fc.oneof(crawlStep, editStep), { maxLength: 8 }), async (steps) => {
      const { catalog, edit, show, stewardship } = curating(await emptyCatalog());
      for (const { present, team, name, ...changes } of [{ present: TABLES }, ...steps]) {
        const datasets = [dataset("acme.a", { labels: team && { team } }), dataset("acme.b")];
        if (present)
          await storeListing(catalog, [...datasets, ...present.map((it) => table(it))], {
            confirmedMissing: 9,
          });
        else await edit(name, changes);

        const assets = TABLES.map((it) => show(it)).filter(({ status }) => status === "present");
        const count = (test) => assets.filter(test).length;
        expect((await stewardship()).lengths).toMatchObject({
          all: assets.length,
          undescribed: count(({ description }) => !description),
          unowned: count(({ owners }) => owners.length === 0),
        });
        const { queue } = await stewardship({ view: "all", owner: "red" });
        const red = count(({ owners }) => owners.some((owner) => owner.name === "red"));
        expect([queue.total, queue.items.length]).toEqual([red, red]);
      }
    }),
    { seed: 5, numRuns: 25 },
  );
});
