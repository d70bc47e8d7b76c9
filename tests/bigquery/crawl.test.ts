import { describe, expect, test, vi } from "vitest";
import { DAY, dayOf } from "#catalog/util/time.ts";
import { regionView } from "#crawler/sources/bigquery/api/query.ts";
import { generateWarehouse, writeGeneratedExport } from "#tests/support/generated-warehouse.ts";
import { tableResource } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import {
  catalogUnderTest,
  configured,
  crawlBothWays,
  crawledWarehouse,
  fakeWith,
  liveSource,
} from "./support.ts";

const fetched = (fake) =>
  fake
    .callsTo("tables.get")
    .map(({ name }) => name)
    .sort();

describe("a first crawl", () => {
  test("costs one get per table and one capped, labelled query per project and region", async () => {
    const { first, firstCalls, assets } = await crawledWarehouse();
    const calls = (method) => firstCalls.filter((call) => call.method === method);
    expect(first).toMatchObject({ outcome: "complete", tables: 8, retries: 0, problems: [] });
    expect(first).toMatchObject({ apiCalls: 28, bytesBilled: 3 * 20 * 2 ** 20 });
    expect(firstCalls).toHaveLength(28);
    expect(calls("tables.get")).toHaveLength(8);
    expect(assets()).toHaveLength(12);

    const queries = calls("jobs.query");
    const places = queries.map(({ name, body }) => `${name} ${body.location}`).sort();
    expect(places).toEqual(["acme US", "acme europe-west1", "other US"]);
    for (const { body } of queries) {
      expect(body).toMatchObject({ labels: { helios: "crawler" }, maximumBytesBilled: String(10 * 2 ** 30) });
    }
    expect(firstCalls.filter(({ headers }) => headers.authorization)).toEqual([]);
    expect(firstCalls[0].headers["user-agent"]).toContain("google-api-nodejs-client");
  });

  test("runs its queries in the billing project, on the data project's views", async () => {
    const { fake, recrawl } = await crawledWarehouse();
    await recrawl({ projects: ["other"], billingProject: "payer" });
    expect(fake.callsTo("jobs.query")).toMatchObject([
      {
        name: "payer",
        body: { query: expect.stringContaining("`other`.`region-us`.INFORMATION_SCHEMA.TABLES") },
      },
    ]);
  });

  test("escapes odd names in URLs and SQL", async () => {
    const names = ["a b", "größe-ü", "50% off?#", "a/b", "{{projectId}}"];
    const reference = { projectId: "example.com:acme", datasetId: "shop" };
    const fake = await fakeWith(names.map((tableId) => ({ tableReference: { ...reference, tableId } })));
    const helios = await catalogUnderTest();
    expect(await helios.crawl(liveSource(fake))).toMatchObject({ outcome: "complete", problems: [] });
    expect(helios.assets().map(({ shortName }) => shortName)).toEqual(expect.arrayContaining(names));
    expect(regionView("a`b", "US`; --", "TABLES")).toBe(
      "`a\\`b`.`region-us\\`; --`.INFORMATION_SCHEMA.TABLES",
    );
  });

  test("folds a thousand daily shards into one asset, and nothing else", async () => {
    const days = Array.from({ length: 1000 }, (_, age) =>
      dayOf(Date.UTC(2026, 0) - age * DAY).replaceAll("-", ""),
    );
    const names = [...days.map((day) => `events_${day}`), "events", "foo_12345678", "foo_12345679"];
    const fake = await fakeWith([
      ...names.map((name) => tableResource(`acme.web.${name}`)),
      tableResource("acme.app.events_20260101"),
      tableResource("acme._script.temp"),
    ]);
    const helios = await catalogUnderTest();
    await helios.crawl(liveSource(fake));
    expect(helios.assets().flatMap(({ kind, name }) => (kind === "dataset" ? [] : name))).toEqual([
      "acme.app.events_20260101",
      "acme.web.events",
      "acme.web.events_*",
      "acme.web.foo_12345678",
      "acme.web.foo_12345679",
    ]);
    expect(helios.asset("acme.web.events_*").shardCount).toBe(1000);
  });

  test("finds an emulator through BIGQUERY_EMULATOR_HOST", async ({ onTestFinished }) => {
    const fake = await fakeWith([tableResource("acme.shop.orders")]);
    vi.stubEnv("BIGQUERY_EMULATOR_HOST", new URL(fake.url).host);
    onTestFinished(() => vi.unstubAllEnvs());
    const helios = await catalogUnderTest();
    expect(await helios.crawl(liveSource(fake, { endpoint: undefined }))).toMatchObject({ tables: 1 });
  });
});

describe("the live source and the export source store the same", () => {
  test("for a generated warehouse", async () => {
    const live = await crawlBothWays(await writeGeneratedExport(scratchFolder(), { tables: 500 }));
    expect(Object.keys(live.contents())).toHaveLength(503);
  });
});

describe("a re-crawl", () => {
  test("fetches only tables that were written, altered or created", async () => {
    const { fake, recrawl, asset, absent } = await crawledWarehouse();
    await recrawl();
    expect(fetched(fake)).toEqual([]);
    expect(absent()).toEqual({});

    fake.warehouse.change("acme.shop.orders", { lastModifiedTime: "1790000000001" });
    fake.warehouse.change("acme.europe.visits", { schema: { fields: [{ name: "a" }, { name: "b" }] } });
    fake.warehouse.put(tableResource("acme.hr.teams"));
    await recrawl();
    expect(fetched(fake)).toEqual(["acme.europe.visits", "acme.hr.teams", "acme.shop.orders"]);
    expect(asset("acme.europe.visits").columnCount).toBe(2);
  });

  test("catches what the region views do not show at the next full sweep, and is cheap again after it", async () => {
    const { fake, recrawl, catalog, asset } = await crawledWarehouse();
    const before = asset("acme.hr.people").schemaHash;
    const fields = [{ name: "id", type: "STRING", policyTags: { names: ["tags/1"] } }];
    fake.warehouse.change("acme.hr.people", { schema: { fields } });
    await recrawl();
    expect(asset("acme.hr.people").schemaHash).toBe(before);

    catalog.now = () => Date.now() + DAY;
    await recrawl();
    expect(asset("acme.hr.people").schemaHash).not.toBe(before);
    await recrawl();
    expect(fetched(fake)).toHaveLength(8);
  });

  test.each([
    [{ tableStorage: "off" }, {}, "enable_info_schema_storage"],
    [{ missingRoles: new Set(["jobUser"]) }, {}, "roles/bigquery.jobUser"],
    [{ missingRoles: new Set(["metadataViewer"]) }, {}, "roles/bigquery.metadataViewer"],
    [{}, { maxBytesBilled: 10 * 2 ** 20 }, "Raise maxBytesBilled"],
    [{ tableStorage: "filling" }, {}, undefined],
    [{}, { changeDetection: false }, undefined],
  ])("misses no change when the region views are of no use: %j %j", async (server, settings, advice) => {
    const { fake, recrawl, asset } = await crawledWarehouse();
    Object.assign(fake, server);
    await recrawl(settings);
    fake.warehouse.change("acme.shop.orders", { numRows: "4" });
    const run = await recrawl(settings);
    expect(run.outcome).toBe("complete");
    expect(asset("acme.shop.orders").rowCount).toBe(4);
    const notice = { notice: true, message: expect.stringContaining(advice ?? "") };
    expect(run.problems).toMatchObject(advice ? [notice, notice, notice] : []);
  });

  test("waits for a slow query, pages through its rows and meters its cost", async () => {
    const { fake, recrawl } = await crawledWarehouse({ pollsPerQuery: 2, rowsPerPage: 2 });
    expect(await recrawl()).toMatchObject({ problems: [], bytesBilled: 3 * 20 * 2 ** 20 });
    expect(fetched(fake)).toEqual([]);
  });

  test("marks a dropped table missing, and present when it is back", async () => {
    const { fake, recrawl, absent } = await crawledWarehouse();
    const table = fake.warehouse.table({ projectId: "acme", datasetId: "hr", tableId: "people" });
    fake.warehouse.drop("acme.hr.people");
    await recrawl();
    expect(absent()).toEqual({ "acme.hr.people": "missing" });
    fake.warehouse.put(table);
    await recrawl();
    expect(absent()).toEqual({});
  });

  test("retires a deleted dataset and its tables", async () => {
    const { fake, recrawl, absent } = await crawledWarehouse();
    fake.warehouse.drop("acme.hr");
    expect(await recrawl()).toMatchObject({ outcome: "complete", problems: [] });
    expect(absent()).toEqual({ "acme.hr": "missing", "acme.hr.people": "missing" });
  });

  test("takes a narrower filter for no deletion, and asks for nothing outside it", async () => {
    const { fake, recrawl, absent } = await crawledWarehouse();
    await recrawl({ projects: ["acme"], exclude: ["hr", "shop.stock"] }, { fullSweep: true });
    const left = ["acme.hr", "acme.hr.people", "acme.shop.stock", "other.misc", "other.misc.notes"];
    expect(absent()).toEqual(Object.fromEntries(left.map((name) => [name, "out-of-scope"])));
    expect(fake.calls.filter(({ name }) => left.includes(name))).toEqual([]);
    await recrawl();
    expect(absent()).toEqual({});
  });
});

describe("concurrency", () => {
  test("spans datasets, up to its limit", async () => {
    const fake = await fakeWith(generateWarehouse({ tables: 60, tablesPerDataset: 1 }), { latencyMs: 50 });
    await (await catalogUnderTest()).crawl(liveSource(fake, { concurrency: 12 }));
    expect(fake.mostAtOnce).toBe(12);
  });

  test("gets through when the account's rate limit is lower than the settings say", async () => {
    const fake = await fakeWith(generateWarehouse({ tables: 120 }), { rateLimit: 40 });
    const run = await (await catalogUnderTest()).crawl(
      liveSource(fake, { requestsPerSecond: 100, retries: 7 }),
    );
    expect(run).toMatchObject({ outcome: "complete", tables: 120 });
    expect(run.retries).toBe(fake.calls.filter(({ refused }) => refused).length);
  });

  test("runs no further ahead of a stalled reader than its limit", async () => {
    const fake = await fakeWith(generateWarehouse({ tables: 300 }));
    const source = await configured(liveSource(fake, { concurrency: 5 })).open();
    const meter = { apiCalls: 0, retries: 0, bytesBilled: 0 };
    for await (const { type } of source.resources({ knownDatasets: () => [], meter })) {
      if (type !== "table") continue;
      await new Promise((resolve) => setTimeout(resolve, 300));
      break;
    }
    expect(fetched(fake).length).toBeLessThanOrEqual(5);
  });
});
