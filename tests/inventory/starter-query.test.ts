import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { describeAsset } from "#catalog/presenters";
import { emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";

async function starterQueryOf(...tables) {
  const catalog = await emptyCatalog();
  await storeListing(catalog, tables);
  return describeAsset(asSeenBy(catalog, ADMINISTRATOR), `acme.shop.${tables[0].ref.table}`).starterQuery;
}

test("names only columns that anyone may read, quoted where needed", async () => {
  const columns = [
    "id",
    "order",
    "unit price",
    { path: "buyer", type: "STRUCT" },
    { path: "buyer.email", type: "STRING", policyTags: ["tag"] },
  ];
  expect(await starterQueryOf(table("acme.shop.odd`name", { columns }))).toBe(
    "SELECT id, `order`, `unit price`\nFROM `acme.shop.odd\\`name`\nLIMIT 100",
  );
});

test.each([
  [{ column: "day", by: "day" }, "DATE", "day >= DATE_SUB(DATE '2026-03-10', INTERVAL 7 DAY)"],
  [{ column: "day", by: "month" }, "DATETIME", "day >= DATETIME_SUB(DATETIME '2026-03-10', INTERVAL 31 DAY)"],
  [{ by: "hour" }, "STRING", "_PARTITIONTIME >= TIMESTAMP_SUB(TIMESTAMP '2026-03-10', INTERVAL 1 DAY)"],
  [
    { column: "day", by: "range", range: { start: "10", end: "90", interval: "5" } },
    "INT64",
    "day BETWEEN 10 AND 14",
  ],
])("filters on partitioning %j", async (partitioning, type, filter) => {
  const facts = { partitioning, columns: [{ path: "day", type }], modifiedAt: Date.parse("2026-03-10") };
  expect(await starterQueryOf(table("acme.shop.orders", facts))).toContain(`WHERE ${filter}\n`);
});

test("restricts a family's wildcard, and avoids it where it would match a view", async () => {
  const shards = [table("acme.shop.log_2025"), table("acme.shop.log_2026")];
  expect(await starterQueryOf(...shards)).toContain("FROM `acme.shop.log_*`\nWHERE _TABLE_SUFFIX = '2026'");
  const view = table("acme.shop.log_latest", { view: { sql: "SELECT 1" } });
  expect(await starterQueryOf(...shards, view)).toContain("FROM `acme.shop.log_2026`\nLIMIT");
});
