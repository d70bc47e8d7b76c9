import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { asSeenBy, resolveAsset } from "#catalog/access";
import { listAssets, listDatasets } from "#catalog/inventory";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { describeAssetInFull } from "#catalog/presenters";
import { changesAfter, closeCatalog, latestChange, retireOtherSources } from "#catalog/store";
import { catalogUnderTest, exportSource } from "#tests/bigquery/support.ts";
import { dataset, emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";
import { tableResource, writeExport } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";

const statusOf = (catalog, name) => resolveAsset(asSeenBy(catalog, ADMINISTRATOR), name).status;
const shop = ["orders", "customers", "refunds"].map((name) => table(`acme.shop.${name}`));
const leads = table("acme.crm.leads");

async function crawledCatalog() {
  const catalog = await emptyCatalog();
  await storeListing(catalog, [dataset("acme.shop"), dataset("acme.crm"), ...shop, leads]);
  return catalog;
}

describe("an asset that a crawl does not report", () => {
  test("is missing after a complete listing, keeps its facts, and comes back under the same id", async () => {
    const catalog = await crawledCatalog();
    const { id } = resolveAsset(asSeenBy(catalog, ADMINISTRATOR), "leads");
    expect(await storeListing(catalog, shop)).toMatchObject({ missing: 1 });
    expect(describeAssetInFull(asSeenBy(catalog, ADMINISTRATOR), "leads")).toMatchObject({
      status: "missing",
      columns: [{ path: "id" }],
    });
    expect(statusOf(catalog, "acme.crm")).toBe("missing");

    await storeListing(catalog, [...shop, leads]);
    expect(resolveAsset(asSeenBy(catalog, ADMINISTRATOR), "leads")).toMatchObject({ id, status: "present" });
    expect(statusOf(catalog, "acme.crm")).toBe("present");
  });

  test.each([
    ["no listing was complete", []],
    [
      "its dataset's listing failed",
      [
        [{}, "complete"],
        [{ project: "acme", dataset: "crm" }, "failed"],
      ],
    ],
    [
      "it alone could not be fetched",
      [
        [{}, "complete"],
        [{ project: "acme", dataset: "crm", table: "leads" }, "failed"],
      ],
    ],
    [
      "one scope was called both complete and failed",
      [
        [{}, "failed"],
        [{}, "complete"],
      ],
    ],
  ])("is unreachable when %s", async (_, scopes) => {
    const catalog = await crawledCatalog();
    expect(await storeListing(catalog, shop, { scopes })).toMatchObject({ missing: 0, unreachable: 1 });
    expect(statusOf(catalog, "leads")).toBe("unreachable");
  });

  test("is out of scope when the filter narrows or its source is removed", async () => {
    const catalog = await crawledCatalog();
    await storeListing(catalog, shop, { covers: (ref) => ref.dataset === "shop" });
    expect(statusOf(catalog, "leads")).toBe("out-of-scope");
    await retireOtherSources(catalog, ["another"]);
    expect(statusOf(catalog, "orders")).toBe("out-of-scope");
  });

  test("stays missing through a later failed listing", async () => {
    const catalog = await crawledCatalog();
    await storeListing(catalog, shop);
    await storeListing(catalog, [], { scopes: [] });
    expect([statusOf(catalog, "leads"), statusOf(catalog, "orders")]).toEqual(["missing", "unreachable"]);
  });

  test("stays present while another source reports it", async () => {
    const catalog = await crawledCatalog();
    await storeListing(catalog, [leads], { source: "offline" });
    await storeListing(catalog, shop);
    expect(statusOf(catalog, "leads")).toBe("present");
  });
});

describe("a mass disappearance", () => {
  test("waits for a confirmation that covers it", async () => {
    const catalog = await crawledCatalog();
    expect(await storeListing(catalog, [leads])).toMatchObject({ held: 3, missing: 0 });
    expect(await storeListing(catalog, [], { confirmedMissing: 3 })).toMatchObject({ held: 4 });
    expect(statusOf(catalog, "orders")).toBe("present");
    expect(await storeListing(catalog, [leads], { confirmedMissing: 3 })).toMatchObject({
      held: 0,
      missing: 3,
    });
    expect(statusOf(catalog, "orders")).toBe("missing");
  });

  test("is not hidden by many new tables, nor triggered by exactly half", async () => {
    const catalog = await crawledCatalog();
    expect(await storeListing(catalog, shop.slice(0, 2))).toMatchObject({ missing: 2 });
    const others = ["a", "b", "c", "d", "e"].map((name) => table(`acme.other.${name}`));
    expect(await storeListing(catalog, others)).toMatchObject({ held: 2 });
  });

  test("stays held at the next crawl, however many tables the first one added", async () => {
    const { crawl } = await catalogUnderTest();
    const crawlOf = (...names) => {
      const tables = names.map((name) => tableResource(`acme.shop.${name}`));
      return crawl(exportSource(writeExport(scratchFolder(), { tables })), { confirmedMissing: 0 });
    };
    await crawlOf("orders", "items");
    for (const _ of [1, 2]) expect(await crawlOf("a", "b", "c")).toMatchObject({ held: 2, missing: 0 });
    expect(await crawlOf("a", "b", "c", "orders")).toMatchObject({ held: 0, missing: 1 });
  });
});

test("an unchanged crawl changes nothing", async () => {
  const catalog = await crawledCatalog();
  const position = latestChange(catalog);
  expect(await storeListing(catalog, [leads, ...shop])).toMatchObject({ tables: 4, added: 0, changed: 0 });
  expect(changesAfter(catalog, position, 10)).toEqual([]);
});

test("after any run of crawls, one complete crawl leaves exactly its tables present", async () => {
  const names = [
    "a.orders",
    "a.events_2024",
    "a.events_20250101",
    "a.events_20250102",
    "b.orders",
    "b.t_202401",
    "b.t_202402",
  ];
  const listing = fc
    .shuffledSubarray(names)
    .chain((chosen) =>
      fc.tuple(...chosen.map((name) => fc.nat(50).map((sizeBytes) => table(`p.${name}`, { sizeBytes })))),
    );
  const outcome = fc.constantFrom("complete", "failed");

  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(listing, outcome), { maxLength: 4 }),
      listing,
      async (earlier, last) => {
        const catalog = await emptyCatalog();
        for (const [tables, result] of earlier)
          await storeListing(catalog, tables, { scopes: [[{}, result]] });
        await storeListing(catalog, last, { confirmedMissing: names.length });

        const expected = new Set(
          last.map(
            ({ ref }) => resolveAsset(asSeenBy(catalog, ADMINISTRATOR), `p.${ref.dataset}.${ref.table}`).name,
          ),
        );
        const { items, total } = listAssets(asSeenBy(catalog, ADMINISTRATOR), { limit: 100 });
        expect(new Set(items.map(({ name }) => name))).toEqual(expected);
        expect(total).toBe(expected.size);
        const bytes = (rows) => rows.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
        expect(bytes(listDatasets(asSeenBy(catalog, ADMINISTRATOR)))).toBe(
          bytes(last.map(({ facts }) => facts)),
        );
        closeCatalog(catalog);
      },
    ),
    { seed: 2, numRuns: 40 },
  );
});
