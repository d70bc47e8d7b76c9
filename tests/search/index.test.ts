import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { asSeenBy } from "#catalog/access";
import { catchUp, openCatalog, startJobs } from "#catalog/background";
import { editAsset } from "#catalog/curation";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { catalogSettings } from "#catalog/model/settings/catalog.ts";
import {
  buildIndexAhead,
  indexAhead,
  search,
  searchJobs,
  servingIndex,
  updateSearchIndex,
} from "#catalog/search";
import { readIndexAhead } from "#catalog/search/embedded/reader.ts";
import { listIndexes } from "#catalog/search/embedded/tables.ts";
import { acquireCrawlLock, closeCatalog, latestChange } from "#catalog/store";
import { dataset, storeListing, table } from "#tests/support/catalog.ts";
import { tableResource, waitFor } from "#tests/support/helios.ts";
import { select, usageUnderTest } from "#tests/usage/support.ts";
import { canInstallServers, startMeilisearch } from "./servers.ts";
import { searchableForTest, shortNames } from "./support.ts";

const orders = table("acme.shop.orders", { columns: ["id", "net_total"] });
const refunds = table("acme.shop.refunds");
const many = Array.from({ length: 1_500 }, (_, at) => table(`acme.bulk.filler_n${at}`));

/** A second connection, as a crawl's process has. */
async function beside(catalog, settings = {}) {
  const other = await openCatalog(
    catalog.dataFolder,
    catalogSettings.parse({ search: { semantic: false }, ...settings }),
  );
  onTestFinished(() => closeCatalog(other));
  return other;
}

/** As a portal does. */
async function keepUp(catalog) {
  const portal = await openCatalog(catalog.dataFolder, catalog.ownSettings, { isInPortal: true });
  catalog.followers = portal.followers;
  closeCatalog(portal);
  onTestFinished(
    startJobs(
      catalog,
      [...searchJobs(catalog, () => {}), { name: "catching up", everyMs: 100, run: catchUp }],
      { warn() {} },
    ),
  );
}

describe("the embedded index", () => {
  test("lets a portal answer others while it takes in the edit of a dataset whose tables are slow to read", async () => {
    const { catalog, ask } = await searchableForTest(many.slice(0, 40));
    const portal = await openCatalog(catalog.dataFolder, catalog.ownSettings, { isInPortal: true });
    onTestFinished(() => closeCatalog(portal));
    let now = performance.now();
    const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 5));
    onTestFinished(() => clock.mockRestore());

    let [turns, isAnswered] = [0, false];
    const changes = { owners: ["zoo@example.com"], description: "Giraffes" };
    editAsset(asSeenBy(portal, ADMINISTRATOR), "acme.bulk", changes).finally(() => (isAnswered = true));
    for (; !isAnswered; await nextTurn()) turns++;

    expect(turns).toBeGreaterThan(5);
    expect((await ask("filler owner:zoo@example.com")).total).toBe(40);
  });

  test("answers after any changes as a reader that has cached nothing does", async () => {
    const words = ["orders", "refunds", "net total", "daily orders", "revenue"];
    const description = fc.subarray(words).map((some) => some.join(" "));
    const listing = fc.dictionary(
      fc.constantFrom("a.orders", "a.refunds", "b.orders", "b.sales"),
      description,
      { minKeys: 1 },
    );
    // So many hold these words that the cache updates their postings, and reads only the others anew.
    const crowd = Array.from({ length: 200 }, (_, n) =>
      table(`acme.c.t${n}`, { description: "daily orders" }),
    );
    const { catalog, crawl, ask } = await searchableForTest([orders]);
    const steps = fc.array(fc.tuple(listing, fc.subarray(words)), { maxLength: 4 });
    await fc.assert(
      fc.asyncProperty(steps, async (taken) => {
        const fresh = await beside(catalog);
        for (const [tables, queries] of taken) {
          await crawl(
            Object.entries(tables)
              .map(([name, description]) => table(`acme.${name}`, { description }))
              .concat(crowd),
          );
          for (const q of queries) {
            fresh.state.clear();
            expect(await ask(q)).toEqual(await search(asSeenBy(fresh, ADMINISTRATOR), { q }));
          }
        }
      }),
      { seed: 9, numRuns: 20 },
    );
  });

  test("follows what another process stores, changes and loses", async () => {
    const { catalog, find } = await searchableForTest([orders, refunds]);
    expect(await find('"net total"')).toEqual(["shop.orders"]);
    const crawler = await beside(catalog);
    const listing = [table("acme.shop.orders", { columns: ["gross_total"] }), table("acme.shop.parcels")];
    await storeListing(crawler, listing, { confirmedMissing: 9 });
    await updateSearchIndex(crawler);
    expect(await find("gross")).toEqual(["shop.orders"]);
    expect(await find("parcels")).toEqual(["shop.parcels"]);
    for (const gone of ["refunds", "net", '"net total"']) expect(await find(gone)).toEqual([]);
  });

  test("built ahead of a crawl's end, serves only once it is whole, and follows later changes", async () => {
    const { catalog, crawl, find } = await searchableForTest([]);
    await storeListing(catalog, [orders, refunds]);
    await buildIndexAhead(catalog);
    expect(listIndexes(catalog)).toMatchObject([{ ready: false, position: latestChange(catalog) }]);

    await crawl([table("acme.shop.orders", { columns: ["gross_total"] }), refunds]);
    expect([await find("gross"), await find("refunds"), await find("net")]).toEqual([
      ["shop.orders"],
      ["shop.refunds"],
      [],
    ]);
  });

  test("keeps an edit that is made while its asset's batch waits for the lock", async () => {
    const { catalog, find } = await searchableForTest([orders]);
    await storeListing(catalog, [table("acme.shop.orders", { description: "Crawled" })]);
    const editor = await beside(catalog);
    editor.db.$client.exec("begin immediate");
    const indexing = updateSearchIndex(catalog);
    editor.db.$client.exec("rollback");
    await editAsset(asSeenBy(editor, ADMINISTRATOR), "orders", { description: "Walrus" });
    await indexing;
    expect([await find("walrus"), await find("crawled")]).toEqual([["shop.orders"], []]);
  });

  test("loaded in slices, answers as when it is loaded at once", async () => {
    const { catalog, crawl, ask } = await searchableForTest(many);
    await crawl([...many, ...many.map(({ ref }) => table(`acme.more.${ref.table}`)), orders]);
    const sliced = await beside(catalog);
    expect(readIndexAhead(sliced)).toBe(true);
    while (readIndexAhead(sliced));
    for (const q of ["filler", "net total", "dataset:more"])
      expect(await search(asSeenBy(sliced, ADMINISTRATOR), { q })).toEqual(await ask(q));
  });

  test("ends the merging of its segments, though edits keep adding more", async () => {
    const { catalog } = await searchableForTest([]);
    const columnsOf = (at) => Array.from({ length: 40 }, (_, n) => `w${at.toString(36)}x${n}_part`);
    await storeListing(
      catalog,
      many.map(({ ref }, at) => table(`acme.bulk.${ref.table}`, { columns: columnsOf(at) })),
    );
    await indexAhead(catalog, new AbortController().signal);
    let isMerging = true;
    const merging = updateSearchIndex(catalog).then(() => (isMerging = false));
    let edits = 0;
    for (; isMerging && edits < 500; edits++) {
      await editAsset(asSeenBy(catalog, ADMINISTRATOR), "filler_n1", { description: `Edit ${edits}` });
      await sleep(0);
    }
    await merging;
    expect(edits).toBeLessThan(500);
  });

  test("shows that a table is unread once a log covers it, though the table has not changed", async () => {
    const { catalog, crawlLog } = await usageUnderTest();
    const usageOf = async () =>
      (await search(asSeenBy(catalog, ADMINISTRATOR), { q: "acme.mart.sales" })).results[0].usage;
    await crawlLog([], { coverage: [] });
    expect(await usageOf()).toBeNull();
    await crawlLog([select("shop.orders")]);
    expect(await usageOf()).toEqual({ reads: 0, readers: 0 });
  });

  test("gives tables their dataset's new description", async () => {
    const { crawl, find } = await searchableForTest([dataset("acme.shop", { description: "Till" }), orders]);
    await crawl([dataset("acme.shop", { description: "Storefront" }), orders]);
    expect([await find("storefront"), await find("till")]).toEqual([["shop.orders"], []]);
  });

  test("writes nothing when nothing has changed", async () => {
    const { catalog, crawl } = await searchableForTest([orders]);
    const before = servingIndex(catalog);
    await crawl([orders]);
    expect(servingIndex(catalog)).toEqual(before);
  });

  test("lifts what people read, but never above an exact name", async () => {
    const { catalog, crawlLog } = await usageUnderTest();
    const tables = ["sales", "sales_east", "sales_west"].map((name) => tableResource(`acme.shop.${name}`));
    const jobs = Array.from({ length: 30 }, (_, at) =>
      select("shop.sales_west", { user_email: `p${at}@example.com` }),
    );
    await crawlLog(jobs, { tables });
    const find = async (sort) =>
      shortNames(await search(asSeenBy(catalog, ADMINISTRATOR), { q: "sales", sort }));
    expect(await find("relevance")).toEqual(["shop.sales", "shop.sales_west", "shop.sales_east"]);
    expect((await find("popular"))[0]).toBe("shop.sales_west");
  });

  test("finds an edit straight away, while a crawl's changes wait", async () => {
    const { catalog, find } = await searchableForTest([orders]);
    onTestFinished(await acquireCrawlLock(catalog, {}));
    await keepUp(catalog);
    await storeListing(catalog, [orders, ...many]);
    await editAsset(asSeenBy(catalog, ADMINISTRATOR), "orders", {
      description: "Baskets that were paid for",
    });
    expect(await find("baskets")).toEqual(["shop.orders"]);
    expect(await find('"filler n0"')).toEqual([]);
  });

  test("serves the old index until a new one is whole", async () => {
    const { catalog, ask } = await searchableForTest([orders, ...many]);
    const rebuilder = await beside(catalog, { layers: [{ name: "heap", datasets: ["bulk"] }] });
    const seen = new Set();
    const rebuilt = updateSearchIndex(rebuilder);
    await waitFor(async () => {
      const indexes = listIndexes(catalog).length;
      const { total, facets } = await ask("filler");
      seen.add(`${indexes} indexes, ${total} tables, ${facets.layer.length} layers`);
      return facets.layer.length > 0;
    }, "the new index");
    await rebuilt;
    expect(seen).toContain("2 indexes, 1500 tables, 0 layers");
    expect([...seen].every((state) => state.includes("1500 tables"))).toBe(true);
    expect(listIndexes(catalog)).toHaveLength(1);
  });

  test("rebuilds itself when it is lost, and says so meanwhile", async () => {
    const { catalog, ask } = await searchableForTest([orders]);
    catalog.db.$client.exec(`drop table search_${servingIndex(catalog).id}_terms`);
    expect(await ask("orders")).toMatchObject({
      total: 0,
      notices: [expect.stringContaining("being built")],
    });
    await keepUp(catalog);
    await waitFor(async () => (await ask("orders")).total === 1, "the rebuild");
  });

  test("answers after any run of crawls as an index built afresh does", async () => {
    const words = fc.subarray(["order", "customer", "price", "city"], { minLength: 1 });
    const record = fc
      .tuple(fc.constantFrom("a.order", "a.city", "b.price", "b.log_2024", "b.log_2025"), words, words)
      .map(([name, columns, said]) => table(`acme.${name}`, { columns, description: said.join(" ") }));
    const listing = fc.uniqueArray(record, { selector: ({ ref }) => ref.table });
    const { catalog, crawl, ask } = await searchableForTest([]);
    const answers = () =>
      Promise.all(["", "order", "price city", '"order customer"', "column:city", "2024"].map((q) => ask(q)));
    await fc.assert(
      fc.asyncProperty(fc.array(listing, { minLength: 1, maxLength: 3 }), async (listings) => {
        for (const each of listings) await crawl(each);
        const followed = await answers();
        catalog.db.$client.exec("update search_indexes set format = format || ' outdated'");
        await updateSearchIndex(catalog);
        expect(followed).toEqual(await answers());
      }),
      { seed: 1, numRuns: 15 },
    );
  });
});

describe.skipIf(!canInstallServers)("the copy in Meilisearch", () => {
  async function withMeilisearch(change = {}) {
    const server = await startMeilisearch();
    onTestFinished(() => server.stop());
    const search = { semantic: false, meilisearch: { ...server.settings, ...change } };
    const headers = { authorization: `Bearer ${server.settings.key}` };
    const call = async (method, path) =>
      (await fetch(server.settings.url + path, { method, headers })).json();
    return { server, call, ...(await searchableForTest([orders, refunds], { search })) };
  }
  const servedAgain = (ask) => waitFor(async () => (await ask("")).engine === "meilisearch", "Meilisearch");

  test("is stood in for while it is down, and gets what it missed", async () => {
    const { server, catalog, ask, find, crawl } = await withMeilisearch();
    await server.stop();
    expect(await ask("orders")).toMatchObject({
      total: 1,
      engine: "embedded",
      notices: [expect.stringContaining("Meilisearch is not available")],
    });
    expect(await crawl([orders, table("acme.shop.parcels")])).toMatchObject([{ notice: true }]);

    await server.start();
    await keepUp(catalog);
    await servedAgain(ask);
    expect((await find("")).sort()).toEqual(["shop.orders", "shop.parcels"]);
    expect((await ask("")).notices).toEqual([]);
  });

  test("gets edits, which are found before they reach it", async () => {
    const { catalog, ask, find } = await withMeilisearch();
    await keepUp(catalog);
    await editAsset(asSeenBy(catalog, ADMINISTRATOR), "orders", { description: "Baskets" });
    expect(await find("baskets")).toEqual(["shop.orders"]);
    await servedAgain(ask);
    expect(await find("baskets")).toEqual(["shop.orders"]);
  });

  test("is swapped for a new one when it is wiped, or the catalog is restored to an earlier state", async () => {
    const { catalog, ask, call } = await withMeilisearch();
    const indexes = async () => (await call("GET", "/indexes")).results.map(({ uid }) => uid);
    const swaps = async () => (await call("GET", "/tasks?types=indexSwap&statuses=succeeded")).results.length;
    await call("DELETE", "/indexes/helios");
    await waitFor(async () => (await indexes()).length === 0, "the wipe");
    await updateSearchIndex(catalog);
    catalog.db.$client.exec("update search_indexes set meilisearch_position = 1");
    await updateSearchIndex(catalog);
    expect(await ask("")).toMatchObject({ total: 2, engine: "meilisearch" });
    expect([await indexes(), await swaps()]).toEqual([["helios"], 3]);
  });

  test("is not taken over by another catalog", async () => {
    const { server, ask } = await withMeilisearch();
    const search = { semantic: false, meilisearch: server.settings };
    const other = await searchableForTest([table("acme.shop.parcels")], { search });
    expect(other.notices).toMatchObject([{ message: expect.stringContaining("another catalog") }]);
    expect(await other.find("parcels")).toEqual(["shop.parcels"]);
    expect(await ask("refunds")).toMatchObject({ total: 1, engine: "meilisearch" });
  });

  test("is done without when the key is wrong, with a notice that names the cause", async () => {
    const { notices, find } = await withMeilisearch({ key: "wrong" });
    expect(notices).toMatchObject([{ notice: true, message: expect.stringContaining("API key is invalid") }]);
    expect(await find("orders")).toEqual(["shop.orders"]);
  });
});
