import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, inject, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { editAsset } from "#catalog/curation";
import { addTerm } from "#catalog/glossary";
import { reviewReports } from "#catalog/health";
import { ADMINISTRATOR, GUEST } from "#catalog/model/caller.ts";
import { withFilter } from "#catalog/model/search-syntax.ts";
import { describeAsset, presentSearch } from "#catalog/presenters";
import { search, updateSearchIndex } from "#catalog/search";
import { mostUsedAssets } from "#catalog/usage";
import { runEvent, send } from "#tests/health/support.ts";
import { tableResource } from "#tests/support/helios.ts";
import { job, NOW, usageUnderTest, view } from "#tests/usage/support.ts";
import { canInstallServers, startMeilisearch } from "./servers.ts";
import { markedIn, shortNames } from "./support.ts";

const table = (name, columns = ["id"], description = undefined, facts = {}) =>
  tableResource(`acme.${name}`, columns, { description, ...facts });
const passing = (name, from, columns) => view(name, `SELECT * FROM acme.${from}`, columns);
const readBy = (count, sql, from, account = (at) => `person${at}@example.com`) =>
  Array.from({ length: count }, (_, at) => job(sql, { reads: [from], user_email: account(at) }));

const VISITS = ["id", "referrer"];
const VERSIONS = [
  table("web_derived.visits_v1", [...VISITS, "legacy_cookie"]),
  table("web_derived.visits_v2", VISITS, "One row for each stay on the storefront", { numRows: "70" }),
  passing("web.visits", "web_derived.visits_v2", VISITS),
  table("web.visit_goals"),
];

describe.for(inject("searchEngines"))("ranking on %s", (engine) => {
  describe.skipIf(engine === "meilisearch" && !canInstallServers)("a warehouse", () => {
    let server;
    let count = 0;
    beforeAll(async () => {
      if (engine === "meilisearch") server = await startMeilisearch();
    });
    afterAll(() => server?.stop());

    async function crawled(tables, jobs = [], settings = {}) {
      const meilisearch = server && { ...server.settings, index: `ranking-${++count}` };
      const { catalog, crawlLog } = await usageUnderTest({
        search: { semantic: false, meilisearch },
        ...settings,
      });
      await crawlLog(jobs, { tables });
      const as = (caller = ADMINISTRATOR) => asSeenBy(catalog, caller);
      async function ask(q, { caller = undefined, ...input } = {}) {
        await updateSearchIndex(catalog);
        const result = await search(as(caller), { q, ...input });
        expect(result.engine).toBe(engine);
        return result;
      }
      const find = async (q, options = {}) => shortNames(await ask(q, options));
      return { catalog, as, ask, find, first: async (q) => (await find(q))[0] };
    }

    test("of the tables with a column, the one that people read for it wins, and pipelines are no readers", async () => {
      const copies = ["a", "b", "c"].map((name) => table(`reports.${name}`, ["hours_online"]));
      const { first } = await crawled(
        [...copies, table("core.clients", ["id", "country", "hours_online"])],
        [
          ...readBy(5, "SELECT hours_online FROM core.clients", "core.clients"),
          ...readBy(
            20,
            "SELECT hours_online FROM reports.a",
            "reports.a",
            (at) => `etl${at}@acme.iam.gserviceaccount.com`,
          ),
        ],
      );
      expect(await first("hours_online")).toBe("core.clients");
    });

    test("with no log and no layers, the one that the others are built on wins", async () => {
      const copies = ["a", "b", "c"].map((name) =>
        view(`x.${name}`, "SELECT margin FROM acme.y.ledger_lines WHERE id > 0", ["margin"]),
      );
      const { first } = await crawled([...copies, table("y.ledger_lines", ["id", "margin"])], [], {
        layers: [],
      });
      expect(await first("margin")).toBe("y.ledger_lines");
    });

    test("a logical table is one row, which shows the one to use", async () => {
      const { ask, find } = await crawled(VERSIONS);
      const { total, results } = await ask("referrer");
      expect([total, results[0].name, ...results[0].alternatives.sort()]).toEqual([
        1,
        "acme.web.visits",
        "acme.web_derived.visits_v1",
        "acme.web_derived.visits_v2",
      ]);
      // Only the table says this, and the view has its rows.
      const [described] = (await ask("storefront")).results;
      expect([described.name, described.rowCount, ...markedIn(described.why.description)]).toEqual([
        "acme.web.visits",
        70,
        "storefront",
      ]);
      expect(await find("legacy_cookie")).toEqual(["web_derived.visits_v1"]);
      expect((await find("visits_v1"))[0]).toBe("web_derived.visits_v1");
      expect(await find("referrer dataset:web_derived")).toHaveLength(1);
      expect(await find("dataset:web_derived")).toHaveLength(2);
    });

    test("each facet's count is the number of rows that choosing it gives, and pages hold each row once", async () => {
      const { ask, find } = await crawled([
        ...VERSIONS,
        table("mart.stays_v1", VISITS),
        table("mart.stays_v2", VISITS),
      ]);
      const words = fc.subarray(["visit", "referrer", "stay", "cookie", "goals", "kind:view"], {
        minLength: 1,
      });
      const countsHold = fc.asyncProperty(words, async (some) => {
        const q = some.join(" ");
        const { total, facets } = await ask(q);
        for (const { value, count } of facets.dataset)
          expect((await ask(withFilter(q, "dataset", value))).total).toBe(count);
        const paged = [];
        for (let cursor = 0; cursor <= total; cursor++) paged.push(...(await find(q, { cursor, limit: 1 })));
        expect([paged.length, ...paged]).toEqual([total, ...(await find(q))]);
      });
      await fc.assert(countsHold, { seed: 17, numRuns: 15 });
    });

    test("a hidden member lends a view neither its name nor its words", async () => {
      const { as, ask } = await crawled(VERSIONS, [], {
        access: { restricted: [{ datasets: ["web_derived"] }] },
      });
      const told = [await ask("visits", { caller: GUEST }), describeAsset(as(GUEST), "web.visits")];
      expect(JSON.stringify(told)).not.toMatch(/visits_v|storefront|"rowCount":70/);
      expect((await ask("storefront", { caller: GUEST })).total).toBe(0);
    });

    test.for([
      ["value added tax", "x.vat_rates", "vat"],
      ["SRM", "x.sample_ratio_mismatch", "sample ratio mismatch"],
      ["transaction amount", "x.fct_txn_amt", "txn"],
      ["customer address", "x.dim_cust_addr", "cust"],
      ["acct balance", "x.account_balance", "account"],
      ["accessibility", "x.a11y_reports", "a11y"],
    ])("%s finds its other form, and says so", async ([query, name, used]) => {
      const names =
        "vat_rates tax_forms sample_ratio_mismatch fct_txn_amt dim_cust_addr customer_orders account_balance a11y_reports";
      const { ask } = await crawled(names.split(" ").map((it) => table(`x.${it}`)));
      const result = await ask(query);
      expect(shortNames(result)[0]).toBe(name);
      expect(result.otherForms.map((form) => form.used)).toContain(used);
    });

    test("other scripts, and signs that belong to a word", async () => {
      const { first } = await crawled([
        table("x.gifts", ["id"], "ふるさと納税の申込一覧"),
        table("x.deals", ["id"], "Übersicht der Kundenaufträge"),
        table("x.monthly", ["id"], "بيانات المبيعات الشهرية"),
        table("x.ledger", ["id"], "Monthly P&L by entity"),
        table("x.crashes", ["id"], "C# SDK crashes"),
        table("x.b2c_leads"),
        table("x.pl_shipments"),
      ]);
      const found = [];
      for (const query of ["ふるさと", "Aufträge", "مبيعات", "P&L", "C#"]) found.push(await first(query));
      expect(found).toEqual(["x.gifts", "x.deals", "x.monthly", "x.ledger", "x.crashes"]);
    });

    test("a guess never beats what was typed, and a slip in a column's name is mended", async () => {
      const { ask, first } = await crawled([
        table("x.gdp", ["year"]),
        table("x.deletion_request_volume", ["day"]),
        table("x.rivers", ["oder", "date"]),
        table("x.baskets", ["order_date", "account_id"]),
      ]);
      const gdpr = await ask("GDPR deletion requests");
      expect([shortNames(gdpr), gdpr.corrections]).toEqual([["x.deletion_request_volume"], []]);
      expect([await first("oder_date"), await first("acount_id")]).toEqual(["x.baskets", "x.baskets"]);
    });

    test("a term's tables come first, in the steward's order, and words of intent are no subject", async () => {
      const { as, find, first } = await crawled([
        ...["raw.orders", "legacy.orders", "core.fct_purchases", "core.fct_orders"].map((name) =>
          table(name),
        ),
        table("x.official_holidays"),
      ]);
      await addTerm(as(), {
        name: "Orders",
        definition: "Paid baskets.",
        links: ["fct_purchases", "fct_orders"],
      });
      expect((await find("orders")).slice(0, 2)).toEqual(["core.fct_purchases", "core.fct_orders"]);
      expect(await first("official orders table")).toBe("core.fct_purchases");
      expect(await first("raw.orders")).toBe("raw.orders");
      const filtered = await presentSearch(as(), { q: "orders dataset:core" });
      expect([shortNames(filtered)[0], filtered.answers[0].name]).toEqual(["core.fct_purchases", "Orders"]);
    });
  });
});

test("pages point to the one to use, and a view shows its table's facts and trouble", async () => {
  const { catalog, crawlLog } = await usageUnderTest();
  await crawlLog(readBy(3, "SELECT id FROM web_derived.visits_v2", "web_derived.visits_v2"), {
    tables: VERSIONS,
  });
  const seen = asSeenBy(catalog, ADMINISTRATOR);
  expect(describeAsset(seen, "visits_v1").useInstead).toEqual({ name: "acme.web.visits", reason: "version" });
  expect(describeAsset(seen, "web.visits")).toMatchObject({
    useInstead: null,
    backing: { name: "acme.web_derived.visits_v2", rowCount: 70 },
    backingDescription: { text: "One row for each stay on the storefront" },
  });
  expect(mostUsedAssets(seen, { limit: 5 })).toMatchObject([
    { name: "acme.web.visits", usage: { readers: 3 } },
  ]);

  const outputs = [{ namespace: "bigquery", name: "acme.web_derived.visits_v2" }];
  await send(catalog, runEvent("FAIL", { at: NOW, outputs }));
  await reviewReports(catalog, []);
  const [hit] = (await presentSearch(seen, { q: "referrer" })).results;
  expect([hit.name, hit.alert.severity]).toEqual(["acme.web.visits", "red"]);
});

test("a deprecated table is marked where it is recommended", async () => {
  const { catalog, crawlLog } = await usageUnderTest();
  await crawlLog(readBy(1, "SELECT id FROM shop.orders", "shop.orders"));
  const seen = asSeenBy(catalog, ADMINISTRATOR);
  await addTerm(seen, { name: "Takings", definition: "Money in.", links: ["shop.orders"] });
  await editAsset(seen, "shop.orders", { deprecation: { note: "Going" } });
  const { answers } = await presentSearch(seen, { q: "takings" });
  for (const it of [answers[0].links[0], mostUsedAssets(seen, { limit: 1 })[0]])
    expect(it.deprecation.note).toBe("Going");
});
