import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, inject, test } from "vitest";
import { GUEST } from "#catalog/model/caller.ts";
import { LONGEST_QUERY, withFilter } from "#catalog/model/search-syntax.ts";
import { closeCatalog } from "#catalog/store";
import { callerWith } from "#tests/support/callers.ts";
import { table } from "#tests/support/catalog.ts";
import { searchableCompany } from "./company.ts";
import { canInstallServers, startMeilisearch } from "./servers.ts";
import { markedIn, searchableForTest, shortNames } from "./support.ts";

describe.for(inject("searchEngines"))("search on %s", (engine) => {
  describe.skipIf(engine === "meilisearch" && !canInstallServers)("a small company", () => {
    let server;
    let company;
    const settingsFor = (index) => ({
      semantic: false,
      meilisearch: server && { ...server.settings, index },
    });

    async function ask(query, options = {}) {
      const result = await company.ask(query, options);
      expect(result.engine).toBe(engine);
      return result;
    }
    const find = async (query, options = {}) => shortNames(await ask(query, options));
    const findAll = async (query, options = {}) => (await find(query, { limit: 100, ...options })).sort();

    beforeAll(async () => {
      if (engine === "meilisearch") server = await startMeilisearch();
      company = await searchableCompany(settingsFor("company"));
    });
    afterAll(async () => {
      closeCatalog(company.catalog);
      await server?.stop();
    });

    test.for([
      ["an exact name, before a certified table that repeats it", "orders", "shop.orders"],
      ["a name in camel case", "orderItems", "shop.order_items"],
      ["a name in words", "Order items", "shop.order_items"],
      ["a name run together", "bikeshare", "fleet.bike_share"],
      ["a name half typed", "order_it", "shop.order_items"],
      ["one letter", "u", "tokyo.uriage"],
      ["a dotted name", "shop.orders", "shop.orders"],
      ["a backticked name", "`acme.shop.orders`;", "shop.orders"],
      ["a name with a colon", "acme:shop.orders", "shop.orders"],
      ["a name that looks like a filter", "project:misc.things", "project.misc.things"],
      ["a shard's name", "events_20250101", "shop.events_*"],
      ["a family's name", "events_*", "shop.events_*"],
      ["a shard's year", "2025", "shop.events_*"],
      ["a table's name before a column's", "sessions", "mart.fct_sessions"],
      ["a column", "which table has is_active", "shop.customers"],
      ["a column run together", "netrevenue", "shop.orders"],
      ["a nested column", "postal_code", "shop.customers"],
      ["a nested column's description", "parcels", "shop.customers"],
      ["a label", "salesforce", "shop.customers"],
      ["a tag", "pii", "shop.customers"],
      ["an owner", "bo@example.com", "hr.salaries"],
      ["a glossary term", "MAU", "mart.activity"],
      ["a singular", "salary", "hr.salaries"],
      ["a typo", "custmoers", "shop.customers"],
      ["two typos in a long word", "zepelinn", "hr.salaries"],
      ["a word without its accent", "CAFE", "shop.customers"],
      ["a decomposed accent", "cafe\u0301", "shop.customers"],
      ["German as typed abroad", "grosse", "berlin.strassen"],
      ["Japanese", "売上のデータはどこ", "tokyo.uriage"],
      ["one Japanese character", "舗", "tokyo.uriage"],
      ["half-width katakana", "ｶﾀﾛｸﾞ", "tokyo.uriage"],
      ["a question", "where can I find our customer data?", "shop.customers"],
      [
        "a long question that quotes values",
        'What is the net revenue of orders by country for "North Island" buyers paying below -5 percent tax?',
        "mart.orders_by_country",
      ],
    ])("finds %s", async ([, query, first]) => {
      expect((await find(query))[0]).toBe(first);
    });

    test("finds a word inside a name, however that is spelled", async () => {
      expect(await findAll("license")).toEqual(["fleet.driverLicense2", "fleet.driverlicense"]);
      expect(await findAll("driver license")).toEqual(["fleet.driverLicense2", "fleet.driverlicense"]);
    });

    test("finds tables by what is said of their dataset, and the dataset only when asked", async () => {
      expect(await find("storefront")).toHaveLength(5);
      expect(await find("storefront kind:dataset")).toEqual(["shop"]);
    });

    test("lifts certified and finished tables, and sinks deprecated, sandbox and work ones", async () => {
      expect(await find("refund")).toEqual(["billing.refund_c", "billing.refund_b", "billing.refund_a"]);
      expect((await find("invoice")).slice(0, 2)).toEqual(["mart.invoice_a", "raw.invoice_b"]);
    });

    test("needs the telling word, and settles for any where no table has enough", async () => {
      expect(await findAll("sku id")).toEqual(["shop.order_items"]);
      expect(await findAll("sku parcels zeppelin")).toEqual([
        "hr.salaries",
        "shop.customers",
        "shop.order_items",
      ]);
    });

    test("says what it corrected and what it left out", async () => {
      expect(await ask("custmoers qqqq")).toMatchObject({
        corrections: [{ typed: "custmoers", used: "customers" }],
        unknownWords: ["qqqq"],
      });
      expect(await ask("qqqq")).toMatchObject({ total: 0, results: [] });
    });

    test.for([
      ["owner:ana", ["mart.orders_by_country", "shop.customers"]],
      ['Owner: "customer CARE"', ["shop.customers"]],
      ["owner:ana -tag:pii", ["mart.orders_by_country"]],
      ["tag:pii tag:finance", ["mart.orders_by_country", "shop.customers"]],
      ["tag:pii layer:mart", []],
      ["tag:unheard-of", []],
      ["dataset:acme.tokyo", ["tokyo.uriage"]],
      ["dataset:ber*", ["berlin.strassen"]],
      ["orders kind:view", ["shop.open_orders"]],
      ["invoice layer:raw", ["raw.invoice_b"]],
      ["is:deprecated", ["billing.refund_a"]],
      ["column:customerId", ["hr.salaries", "shop.orders"]],
      ["column:customer_id column:net_revenue", ["shop.orders"]],
      ["column:customer_id -column:net_revenue", ["hr.salaries"]],
      ["column:address.postal_code", ["shop.customers"]],
      ["column:start*", ["mart.fct_sessions"]],
      ['"net revenue"', ["shop.orders"]],
      ["“net of tax”", ["mart.orders_by_country"]],
      ['"parcels are delivered"', ["shop.customers"]],
      ['"id sku"', []],
      ["invoice -sandbox -tmp_*", ["mart.invoice_a", "raw.invoice_b"]],
      ['revenue -"net revenue"', ["mart.orders_by_country"]],
      ["sku owner:", ["shop.order_items"]],
    ])("filters by %s", async ([query, expected]) => {
      expect(await findAll(query)).toEqual(expected);
    });

    test("knows who `me` is, teams included", async () => {
      const caller = callerWith({ email: "cy@example.com", teams: ["customer care"] });
      expect(await find("owner:me", { caller })).toEqual(["shop.customers"]);
      expect(await find("owner:me", { caller: callerWith({ email: "new@example.com" }) })).toEqual([]);
    });

    test.for(["", "id", "orders", "invoice layer:mart", "sku parcels zeppelin"])(
      "gives facet counts for %j that clicking bears out",
      async (query) => {
        const { facets, total, results } = await ask(query, { limit: 100 });
        expect(results).toHaveLength(total);
        expect(facets.dataset.length).toBeGreaterThan(0);
        for (const [field, values] of Object.entries(facets)) {
          const others = query.replace(new RegExp(`${field}:\\S+`), "");
          for (const { value, count } of values) {
            expect((await ask(withFilter(others, field, value))).total, `${field}:${value}`).toBe(count);
          }
        }
      },
    );

    test("sorts by name and by last update", async () => {
      expect(await find("order dataset:shop", { sort: "name" })).toEqual([
        "shop.open_orders",
        "shop.order_items",
        "shop.orders",
      ]);
      expect(await find("order dataset:shop", { sort: "updated" })).toEqual([
        "shop.order_items",
        "shop.open_orders",
        "shop.orders",
      ]);
    });

    test("pages through hundreds of results without a gap or a repeat", async () => {
      const many = Array.from({ length: 330 }, (_, at) =>
        table(`acme.d${at % 7}.${at % 3 ? "log" : "note"}_n${at}`, {
          columns: ["log_id", `c${at}`].slice(0, 1 + (at % 2)),
        }),
      );
      const { ask } = await searchableForTest(many, { search: settingsFor("many") });
      const pages = await Promise.all(
        [1, 2, 3, 4, 5, 6].map((page) => ask("log", { cursor: (page - 1) * 70, limit: 70 })),
      );
      expect(pages.map(({ results }) => results.length)).toEqual([70, 70, 70, 70, 50, 0]);
      expect(pages[0]).toMatchObject({ total: 330, next: "70", engine });
      expect(new Set(pages.flatMap(shortNames)).size).toBe(330);
    });

    test.for([
      "id",
      "o",
      "orders",
      "license",
      "bikeshare",
      "storefront",
      "ana",
      "salesforce",
      "acme",
      "parcels",
      "MAU",
      "2025",
      "売上",
      "custmoers",
      "column:id",
      "netrevenue",
    ])("shows why every hit for %j matched", async (query) => {
      const { results } = await ask(query, { limit: 100 });
      expect(results.length).toBeGreaterThan(0);
      for (const { name, why } of results) expect(JSON.stringify(why), name).toMatch(/"marks":\[\[/);
    });

    test("marks the words as the table spells them", async () => {
      const [{ why }] = (await ask("cafe postal")).results;
      expect(why.description.text).toBe("Everyone who has bought at the café: see events_*");
      expect(markedIn(why.description)).toEqual(["café"]);
      expect(why.columns.map(({ path }) => [path.text, ...markedIn(path)])).toEqual([
        ["address.postalCode", "postal"],
      ]);
    });

    test.for([
      "",
      "id",
      "salaries",
      "hr.salaries",
      "zepp",
      "zepelin",
      "alari",
      '"zeppelin crew"',
      "dataset:hr",
      "tag:secret",
      "kind:dataset",
      "column:customer_id",
    ])("leaks nothing of a hidden dataset for %j", async (query) => {
      const { filters, unknownWords, ...answer } = await ask(query, { caller: GUEST, limit: 100 });
      expect(JSON.stringify(answer)).not.toMatch(/salar|zeppelin|secret|bo@|\bhr\b/);
      expect(answer.total).toBe(answer.results.length);
      const insider = await ask(query, { caller: callerWith({ teams: ["people"] }), limit: 100 });
      expect(insider.total).toBe(answer.total + 1);
    });

    test("takes any text as a query", async () => {
      const pieces = `" ' * ^ - -- : ( ) [ ] \\ NEAR AND NOT {x} ; DROP % _ $1 😀 \0 \ud83d ¶ ー ﾞ ́ ǅ ½ ㈱ ß İ orders owner: column: __proto__ constructor`;
      const piece = fc.oneof(
        fc.constantFrom(...pieces.split(" "), " ", " "),
        fc.string({ unit: "binary", maxLength: 4 }),
      );
      await fc.assert(
        fc.asyncProperty(fc.array(piece, { maxLength: 10 }), async (parts) => {
          const { total, results } = await ask(parts.join(""), { limit: 100 });
          expect(results).toHaveLength(total);
        }),
        { seed: 1, numRuns: 300 },
      );
    });

    test("refuses a query past its limits", async () => {
      expect((await ask("ab ".repeat(LONGEST_QUERY).slice(0, LONGEST_QUERY))).total).toBe(0);
      await expect(ask("a".repeat(LONGEST_QUERY + 1))).rejects.toThrow("q must be at most 2,000 characters");
      await expect(ask("-a ".repeat(51))).rejects.toThrow("at most 50 filters");
      await expect(ask('"a b" '.repeat(11))).rejects.toThrow("10 phrases");
    });
  });
});
