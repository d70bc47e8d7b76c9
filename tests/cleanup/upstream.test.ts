import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { readAdvice, updateCleanup } from "#catalog/cleanup";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { verdicts } from "#db/schema/cleanup.ts";
import { emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";

test("an application's tables are neither judged for cleanup nor priced as BigQuery's", async () => {
  const catalog = await emptyCatalog();
  const orders = table("acme.tmp.orders", { sizeBytes: 2 ** 40 });
  await storeListing(catalog, [{ ...orders, ref: { ...orders.ref, namespace: "postgres://db:5432" } }]);
  await updateCleanup(catalog);
  expect(catalog.db.select().from(verdicts).all()).toEqual([]);
  expect(readAdvice(asSeenBy(catalog, ADMINISTRATOR)).scratch).toEqual([]);
});
