import { expect, test } from "vitest";
import { table } from "#tests/support/catalog.ts";
import { searchableForTest } from "./support.ts";

test("label: finds a key, a value or the start of either, and every sign counts", async () => {
  const refunds = table("acme.shop.refunds", { labels: { tier: "gold-2", dag: "sales-daily" } });
  const { find, crawl } = await searchableForTest([
    table("acme.shop.orders", { labels: { tier: "gold", dag: "sales_daily", größe: "" } }),
    refunds,
    table("acme.shop.tier_gold"),
  ]);
  for (const [query, found] of [
    ["label:tier=gold", ["orders"]],
    ["label:TIER=Gold", ["orders"]],
    ["label:tier", ["orders", "refunds"]],
    ["label:tier=gold*", ["orders", "refunds"]],
    ["label:dag=sales-daily", ["refunds"]],
    ["label:größe", ["orders"]],
    ["label:tier label:dag=sales_daily", ["orders"]],
    ["gold -label:tier", ["tier_gold"]],
    ["label:tie", []],
    ['label:"tier=gold*"', []],
  ] as const)
    expect([query, (await find(query)).sort()]).toEqual([query, found.map((name) => `shop.${name}`)]);

  await crawl([table("acme.shop.orders", { labels: { tier: "silver" } }), refunds]);
  expect([await find("label:tier=gold"), await find("label:tier=silver")]).toEqual([[], ["shop.orders"]]);
});
