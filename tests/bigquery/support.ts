import { expect, onTestFinished } from "vitest";
import { emptyCrawlContext } from "#catalog/model/source.ts";
import { closeCatalog } from "#catalog/store";
import { sourceSettings } from "#crawler/configured-source.ts";
import { crawl } from "#crawler/crawl.ts";
import { assets, records } from "#db/schema/inventory.ts";
import { emptyCatalog } from "#tests/support/catalog.ts";
import { startFakeBigQuery } from "#tests/support/fake-bigquery/server.ts";
import { projectWith, spawnHelios, tableResource } from "#tests/support/helios.ts";

export const configured = (settings) => sourceSettings(".").parse({ name: "warehouse", ...settings });

export const exportSource = (path, settings = {}) => ({ type: "bigquery-export", path, ...settings });

/** Settings that read the inventory of all a fake server's projects, unpaced and with little patience. */
export const liveSource = (fake, settings = {}) => ({
  type: "bigquery",
  projects: [...fake.warehouse.projects.keys()],
  endpoint: fake.url,
  requestsPerSecond: 100_000,
  retries: 1,
  jobLog: { enabled: false },
  ...settings,
});

/** What a source yields on its first crawl. */
export async function inventoryOf(settings) {
  const source = await configured(settings).open();
  const found = [];
  const context = emptyCrawlContext(new AbortController().signal);
  for await (const record of source.inventory(context)) found.push(record);
  return found;
}

/** A real catalog for the length of one test, and ways to crawl into it and look at it. */
export async function catalogUnderTest() {
  const catalog = await emptyCatalog();
  onTestFinished(() => closeCatalog(catalog));
  const allAssets = () => catalog.db.select().from(assets).orderBy(assets.name).all();
  return {
    catalog,
    assets: allAssets,
    asset: (name) => allAssets().find((asset) => asset.name === name),
    /** By name, the status of everything that is not present. */
    absent: () =>
      Object.fromEntries(
        allAssets().flatMap(({ name, status }) => (status === "present" ? [] : [[name, status]])),
      ),
    /** Everything stored about each dataset and physical table, for comparing catalogs. */
    contents() {
      const names = new Map(allAssets().map(({ id, name }) => [id, name]));
      const rows = catalog.db.select().from(records).all();
      return Object.fromEntries(
        rows.map(({ assetId, tableName, status, facts, schemaHash }) => [
          `${names.get(assetId)} ${tableName}`,
          { status, facts, schemaHash },
        ]),
      );
    },
    async crawl(settings, options = {}) {
      // The guard against mass disappearance is lifted, so that it cannot hide a wrong verdict.
      const defaults = { only: [], trigger: "command", confirmedMissing: 1e9, redact: (text) => text };
      const signal = new AbortController().signal;
      const [run] = await crawl(catalog, [configured(settings)], { ...defaults, signal, ...options });
      return run;
    },
  };
}

export async function fakeWith(resources, options = {}) {
  const fake = await startFakeBigQuery(options);
  onTestFinished(() => fake.stop());
  fake.warehouse.put(...resources);
  return fake;
}

export function datasetResource(name, facts = {}) {
  const [projectId, datasetId] = name.split(".");
  return { datasetReference: { projectId, datasetId }, location: "US", ...facts };
}

/** Two projects and two regions. */
export const smallWarehouse = () => [
  datasetResource("acme.europe", { location: "europe-west1" }),
  ...[
    "shop.orders",
    "shop.customers",
    "shop.items",
    "shop.returns",
    "shop.stock",
    "hr.people",
    "europe.visits",
  ].map((name) => tableResource(`acme.${name}`, ["id"], { numRows: "3", lastModifiedTime: "1790000000000" })),
  tableResource("other.misc.notes"),
];

/** A fake server with `smallWarehouse`, two entries to a page, and a catalog that has crawled it once. */
export async function crawledWarehouse(options = {}) {
  const fake = await fakeWith(smallWarehouse(), { pageSize: 2, ...options });
  const helios = await catalogUnderTest();
  const recrawl = (settings = {}, crawlOptions = {}) =>
    helios.crawl(liveSource(fake, settings), crawlOptions);
  const first = await recrawl();
  const firstCalls = fake.calls;
  fake.reset();
  return { ...helios, fake, recrawl, first, firstCalls };
}

export const projectOn = (fake, settings = {}, folder = undefined) =>
  projectWith({ sources: [{ name: "warehouse", ...liveSource(fake, settings) }] }, folder);

/** Runs a command, and kills it as it asks for one more table than `after`. */
export async function killMidway(fake, args, cwd, after) {
  const { child, done } = spawnHelios(args, { cwd });
  fake.inject(() => void child.kill("SIGKILL"), { method: "tables.get", after });
  expect((await done).code).toBe(null);
  fake.reset();
}

/** Expects a live crawl of an export's contents to store what a crawl of the export does. */
export async function crawlBothWays(folder) {
  const fake = await fakeWith([], { pageSize: 70 });
  await fake.warehouse.loadExport(folder);
  const [live, offline] = [await catalogUnderTest(), await catalogUnderTest()];
  expect(await live.crawl(liveSource(fake))).toMatchObject({ outcome: "complete", problems: [] });
  expect(await offline.crawl(exportSource(folder))).toMatchObject({ outcome: "complete", problems: [] });
  expect(live.contents()).toEqual(offline.contents());
  return live;
}
