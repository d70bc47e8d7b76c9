import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { readHistory } from "#catalog/inventory";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { pruneHistory } from "#catalog/store";
import { emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";
import { liveThrough } from "#tests/support/clock.ts";

async function crawlOn(catalog, time, facts) {
  catalog.now = () => Date.parse(time);
  await storeListing(catalog, [table("acme.shop.orders", facts)]);
  liveThrough(catalog, Date.parse(time));
  await pruneHistory(catalog);
  return readHistory(asSeenBy(catalog, ADMINISTRATOR), "orders");
}

test("added, removed and retyped columns are history, and reworded ones are not", async () => {
  const catalog = await emptyCatalog();
  await crawlOn(catalog, "2026-01-01", { columns: ["id", "total", "note"] });
  await crawlOn(catalog, "2026-01-02", {
    columns: [{ path: "id", type: "STRING", description: "New" }, "total", "note"],
  });
  const { events } = await crawlOn(catalog, "2026-01-03", {
    columns: ["id", { path: "total", type: "NUMERIC" }, { path: "tags", type: "STRING", mode: "repeated" }],
  });
  expect(events.items).toMatchObject([
    {
      at: Date.parse("2026-01-03"),
      changes: [
        { path: "total", from: "STRING", to: "NUMERIC" },
        { path: "tags", to: "ARRAY<STRING>" },
        { path: "note", from: "STRING" },
      ],
    },
  ]);
  expect(catalog.db.$client.prepare("select count(*) from schemas").pluck().get()).toBe(1);
});

test("each day keeps its last size, and 25 months on only the size that still held remains", async () => {
  const catalog = await emptyCatalog();
  await crawlOn(catalog, "2026-01-01T08:00Z", { rowCount: 1, sizeBytes: 10 });
  await crawlOn(catalog, "2026-01-01T20:00Z", { rowCount: 2, sizeBytes: 20 });
  expect((await crawlOn(catalog, "2026-01-02", { rowCount: 3, sizeBytes: 30 })).sizes).toEqual([
    { day: "2026-01-01", rowCount: 2, sizeBytes: 20 },
    { day: "2026-01-02", rowCount: 3, sizeBytes: 30 },
  ]);
  const { sizes } = await crawlOn(catalog, "2028-06-01", { rowCount: 4, sizeBytes: 40 });
  expect(sizes.map(({ day }) => day)).toEqual(["2026-01-02", "2028-06-01"]);
});
