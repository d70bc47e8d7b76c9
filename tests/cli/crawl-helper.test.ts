import { expect, onTestFinished, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { indexBacklog, search, servingIndex, updateSearchIndex } from "#catalog/search";
import { assetByName, closeCatalog, derivedEdgesOf } from "#catalog/store";
import { withHelper } from "#cli/crawl-helper.ts";
import { CHORES } from "#crawler/derive.ts";
import { emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";
import { waitFor } from "#tests/support/helios.ts";

const log = { addProblem: (problem) => expect.unreachable(problem.message) };

async function large() {
  const catalog = await emptyCatalog();
  onTestFinished(() => closeCatalog(catalog));
  await storeListing(catalog, [
    table("acme.shop.orders", { columns: [{ path: "total", type: "INT64", description: "Walrus" }] }),
    table("acme.shop.totals", {
      kind: "view",
      columns: ["total"],
      view: { sql: "SELECT total FROM acme.shop.orders WHERE total > 0" },
    }),
    ...Array.from({ length: 3_000 }, (_, at) => table(`acme.bulk.filler_${at}_n`)),
  ]);
  return catalog;
}

test("a crawl's helper traces, propagates and indexes, and leaves it to the crawl to open the index", async () => {
  const catalog = await large();
  await withHelper(catalog, log, CHORES, () => waitFor(() => indexBacklog(catalog) === 0));
  const view = assetByName(catalog, "bigquery", "acme.shop.totals");
  expect(derivedEdgesOf(catalog, [view.id], "up")).toHaveLength(1);
  expect(servingIndex(catalog)).toBeUndefined();

  await updateSearchIndex(catalog);
  const { results } = await search(asSeenBy(catalog, ADMINISTRATOR), { q: "walrus" });
  expect(results.map(({ shortName }) => shortName).sort()).toEqual(["orders", "totals"]);
});

test("it stops when the crawl's own work fails", async () => {
  const catalog = await large();
  const failing = withHelper(catalog, log, CHORES, () => Promise.reject(new Error("No log.")));
  await expect(failing).rejects.toThrow("No log.");
  expect(indexBacklog(catalog)).toBeGreaterThan(0);
});
