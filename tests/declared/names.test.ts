// One table under the several names that dbt and OpenLineage give it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { editAsset } from "#catalog/curation";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { opaqueParent } from "#catalog/model/derivation.ts";
import { splitName } from "#catalog/model/names.ts";
import { latestChange, storeDerivation } from "#catalog/store";
import { MIGRATIONS } from "#db/version.ts";
import { named, rowsOf, runEvent, send } from "#tests/health/support.ts";
import { edges } from "#tests/lineage/support.ts";
import { storeListing, table } from "#tests/support/catalog.ts";
import { catalogOf, dbtSource, entry, writeManifest } from "./support.ts";

const SERVER = "postgres://db:5432";

const projects = (adapter_type, byName, settings = {}) =>
  catalogOf(
    Object.entries(byName).map(([name, entries]) =>
      dbtSource(writeManifest(entries, undefined, { adapter_type }), { name, ...settings }),
    ),
  );

const listed = (catalog) =>
  rowsOf(catalog, "select name from assets where status in ('present', 'declared') order by name").flat();

function crawlServer(catalog, partitions = ["store.public.parcels_rest"]) {
  const records = ["orders", "Invoice", "invoice", "parcels"].map((name) => {
    const record = table(`store.public.${name}`);
    const isPartitioned = name === "parcels";
    return { ...record, ref: { ...record.ref, namespace: SERVER }, ...(isPartitioned && { partitions }) };
  });
  return storeListing(catalog, records);
}

describe("dbt on PostgreSQL", () => {
  const source = (identifier, fields) =>
    entry(`source.shop.public.${identifier}`, { database: "store", description: identifier, ...fields });
  const sources = [
    source("ORDERS", { quoting: { identifier: false } }),
    ...["Invoice", "invoice", "parcels_rest"].map((name) => source(name)),
  ];
  const TABLES = ["Invoice", "invoice", "orders", "parcels"].map((name) => `store.public.${name}`);

  test.each([false, true])("each source finds its table (dbt crawled first: %s)", async (isFirst) => {
    const { catalog, crawl, show } = await projects("postgres", { sources }, { namespace: SERVER });
    if (isFirst) await crawl();
    await crawlServer(catalog);
    await crawl("sources");
    expect(listed(catalog)).toEqual(["store.public", ...TABLES]);
    expect(TABLES.map((name) => show(name).description)).toEqual([
      "Invoice",
      "invoice",
      "ORDERS",
      "parcels_rest",
    ]);
  });

  test("a quoted name in the wrong case and a dropped partition are found nowhere", async () => {
    const wrong = [source("Orders"), source("parcels_rest")];
    const { catalog, crawl, show } = await projects("postgres", { wrong }, { namespace: SERVER });
    await crawlServer(catalog);
    await crawlServer(catalog, []);
    await crawl("wrong");
    for (const name of ["Orders", "parcels_rest"])
      expect(show(`store.public.${name}`).status).toBe("declared");
  });
});

describe("dbt on a warehouse that ignores case", () => {
  const sales = [entry("model.sales.orders", { database: "analytics", schema: "mart" })];
  const upper = entry("source.board.MART.ORDERS", { database: "ANALYTICS" });
  const board = [
    upper,
    entry("source.board.mart.Orders", { database: "Analytics", description: "Once more" }),
    entry("model.board.summary", { database: "ANALYTICS", schema: "REP", parents: [upper.unique_id] }),
  ];

  test("every spelling is one asset, which a second crawl leaves alone", async () => {
    const { catalog, crawl, parentsOf } = await projects("snowflake", { sales, board });
    await crawl();
    expect(listed(catalog)).toEqual([
      "analytics.REP",
      "analytics.REP.summary",
      "analytics.mart",
      "analytics.mart.orders",
    ]);
    expect(parentsOf("summary")).toEqual(["analytics.mart.orders"]);
    const position = latestChange(catalog);
    await crawl();
    expect(latestChange(catalog)).toBe(position);
  });

  test("twins that 0.1.0 stored become the one that people wrote about", async () => {
    // BigQuery keeps them apart, as 0.1.0 did everywhere.
    const { catalog, crawl, sources, show } = await projects("bigquery", { sales, board: [upper] });
    await crawl();
    await editAsset(asSeenBy(catalog, ADMINISTRATOR), "ANALYTICS.MART.ORDERS", { description: "Ours" });
    catalog.db.$client.exec(
      "update assets set namespace = 'snowflake'; update lineage_names set namespace = 'snowflake'",
    );
    for (const source of sources) source.namespace = "snowflake";
    await crawl();
    expect(listed(catalog)).toEqual(["ANALYTICS.MART", "ANALYTICS.MART.ORDERS"]);
    expect(show("orders").description).toBe("Ours");
  });
});

test.each([
  ["its SQL names", { database: "finance", compiled_code: "select * from `prod`.`core`.`accounts`" }],
  ["is in its own database", { database: "prod" }],
])("of another project's environments, a model stands on the one that %s", async (_, fields) => {
  const core = (database) => [entry("model.core.accounts", { database })];
  const finance = [entry("model.finance.revenue", { parents: ["model.core.accounts"], ...fields })];
  const { crawl, parentsOf } = await projects("bigquery", {
    dev: core("dev"),
    prod: core("prod"),
    test: core("test"),
    finance,
  });
  await crawl();
  expect(parentsOf("revenue")).toEqual(["prod.core.accounts"]);
});

test("a model stands on the tables that its dbt functions read", async () => {
  const fx = [
    entry("model.fx.rates"),
    entry("function.fx.rate", { parents: ["model.fx.rates"] }),
    entry("function.fx.to_euro", { parents: ["function.fx.rate"] }),
    entry("model.fx.euro_sales", { parents: ["function.fx.to_euro"] }),
  ];
  const { crawl, parentsOf } = await projects("bigquery", { fx });
  await crawl();
  expect(parentsOf("euro_sales")).toEqual(["acme.core.rates"]);
});

describe("OpenLineage", () => {
  const SPELLINGS = [
    ["postgresql://db:5432", "store.public.orders", "orders"],
    ["jdbc:postgresql://db/store", "public.orders", "orders"],
    ["postgres://db:5432/store", "public.orders", "orders"],
    [SERVER, "STORE.PUBLIC.ORDERS", "orders"],
    [SERVER, '"store"."public"."Invoice"', "Invoice"],
    [SERVER, "store.public.invoice", "invoice"],
    [SERVER, "store.public.parcels_rest", "parcels"],
    ["postgres://db:5433", "store.public.orders", undefined],
  ];

  test.each([false, true])("an input is found however it is spelled (sent first: %s)", async (isFirst) => {
    const outputs = SPELLINGS.map((_, index) => entry(`model.shop.t${index}`));
    const { catalog, crawl, parentsOf } = await projects("bigquery", { outputs });
    if (!isFirst) await crawlServer(catalog);
    for (const [index, [namespace, name]] of SPELLINGS.entries()) {
      const job = `t${index}`;
      const run = {
        job,
        run: job,
        at: Date.now(),
        inputs: [{ namespace, name }],
        outputs: [`acme.core.${job}`],
      };
      await send(catalog, runEvent("COMPLETE", run));
    }
    if (isFirst) await crawlServer(catalog);
    await crawl("outputs");
    expect(outputs.map(({ name }) => parentsOf(name))).toEqual(
      SPELLINGS.map(([, , found]) => (found ? [`store.public.${found}`] : [])),
    );
  });

  test("names that 0.1.0 stored as they came find their tables after the upgrade", async () => {
    const stored = [
      ["postgresql://db:5432", "store", "public", "orders"],
      ["postgres://db:5432/store", "", "public", "parcels_rest"],
      [SERVER, '"store"', '"public"', '"Invoice"'],
    ].map(([namespace, project, dataset, table]) => opaqueParent({ namespace, project, dataset, table }));
    const { catalog, crawl, parentsOf } = await projects("bigquery", { outputs: [entry("model.shop.copy")] });
    const seen = { firstSeenAt: Date.now(), lastSeenAt: Date.now() };
    const evidence = { source: "openlineage", origin: "openlineage", key: "job", ...seen };
    storeDerivation(catalog, {
      ...evidence,
      target: splitName("bigquery", "acme.core.copy"),
      parents: stored,
    });
    await crawlServer(catalog);
    catalog.db.$client.exec(readFileSync(join(MIGRATIONS, "0012_event_name_spellings.sql"), "utf8"));
    await crawl("outputs");
    expect(parentsOf("copy")).toEqual(["Invoice", "orders", "parcels"].map((name) => `store.public.${name}`));
  });

  test("column lineage may name an input without its database", async () => {
    const { catalog, crawl } = await projects("bigquery", {
      outputs: [entry("model.shop.copy", { columns: { id: {} } })],
    });
    await crawlServer(catalog);
    const inputFields = [{ namespace: SERVER, name: "public.orders", field: "id" }];
    const output = named("acme.core.copy", {
      facets: { columnLineage: { fields: { id: { inputFields } } } },
    });
    const inputs = [{ namespace: SERVER, name: "store.public.orders" }];
    await send(catalog, runEvent("COMPLETE", { at: Date.now(), inputs, outputs: [output] }));
    await crawl("outputs");
    expect(edges(catalog, "acme.core.copy", { column: "id", direction: "up" })).toEqual([
      "store.public.orders:id > acme.core.copy:id",
    ]);
  });
});
