import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { crawledColumns, crawledFacts } from "#catalog/store";
import { writeExport as exportFrom } from "#crawler/sources/bigquery-export/write.ts";
import { status } from "#tests/support/fake-bigquery/faults.ts";
import { routineResource, tableResource, writeExport } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { catalogUnderTest, configured, exportSource, fakeWith, liveSource } from "./support.ts";

const STRING = { typeKind: "STRING" };
const PAIRS = {
  typeKind: "ARRAY",
  arrayElementType: { typeKind: "STRUCT", structType: { fields: [{ name: "order", type: STRING }] } },
};
const tables = [tableResource("acme.shop.orders")];
const routines = [
  routineResource("acme.shop.orders", "SELECT 1", [], {
    routineType: "TABLE_VALUED_FUNCTION",
    returnTableType: { columns: [{ name: "pairs", type: PAIRS }] },
  }),
  routineResource("acme.shop.clean_2024", "TRIM(x)"),
  routineResource("acme.shop.clean_2025", "return x", [], {
    language: "JAVASCRIPT",
    arguments: [{ name: "x", argumentKind: "ANY_TYPE" }],
    returnType: PAIRS,
  }),
];

async function crawledLive() {
  const fake = await fakeWith([...tables, ...routines], { pageSize: 2 });
  const helios = await catalogUnderTest();
  const recrawl = (settings = {}) => helios.crawl(liveSource(fake, settings));
  const first = await recrawl();
  fake.reset();
  return { ...helios, fake, recrawl, first };
}

test("routines are assets that form no family, take no table's name and count as no table", async () => {
  const { catalog, assets, asset, first } = await crawledLive();
  expect(first).toMatchObject({ outcome: "complete", tables: 1, added: 1 });
  expect(assets().map(({ name, kind }) => `${name} ${kind}`)).toEqual([
    "acme.shop dataset",
    "acme.shop.clean_2024 routine",
    "acme.shop.clean_2025 routine",
    "acme.shop.orders table",
    "acme.shop.orders() routine",
  ]);
  expect(crawledFacts(catalog, asset("acme.shop.clean_2025").id).routine).toEqual({
    type: "function",
    language: "JavaScript",
    parameters: [{ name: "x", type: "ANY TYPE" }],
    returns: "ARRAY<STRUCT<`order` STRING>>",
    body: "return x",
  });
  expect(crawledColumns(catalog, asset("acme.shop.orders()").id)).toEqual([
    { path: "pairs", type: "STRUCT", mode: "repeated" },
    { path: "pairs.order", type: "STRING" },
  ]);
});

test("only a routine that changed is fetched again, and one that was dropped goes missing", async () => {
  const { fake, recrawl, absent } = await crawledLive();
  fake.warehouse.put(routineResource("acme.shop.clean_2024", "LOWER(x)"));
  fake.warehouse.dataset({ projectId: "acme", datasetId: "shop" }).routines.delete("clean_2025");
  await recrawl();
  expect(fake.callsTo("routines.get").map(({ name }) => name)).toEqual(["acme.shop.clean_2024"]);
  expect(absent()).toEqual({ "acme.shop.clean_2025": "missing" });
});

test("routines that may not be listed are unreachable, while a dropped table still goes missing", async () => {
  const { fake, recrawl, absent } = await crawledLive();
  fake.inject(status(403, "accessDenied"), { method: "routines.list" });
  fake.warehouse.drop("acme.shop.orders");
  const { problems } = await recrawl();
  expect(problems).toMatchObject([{ notice: true, message: expect.stringContaining("routines") }]);
  expect(absent()).toEqual({
    "acme.shop.clean_2024": "unreachable",
    "acme.shop.clean_2025": "unreachable",
    "acme.shop.orders": "missing",
    "acme.shop.orders()": "unreachable",
  });
});

test("an export gives the same routines as the warehouse, and says which it could not read", async () => {
  const { fake, contents } = await crawledLive();
  const folder = scratchFolder();
  const offline = await catalogUnderTest();
  async function exportAndCrawl() {
    const options = { signal: new AbortController().signal, redact: (text) => text, privacy: undefined };
    const summary = await exportFrom(await configured(liveSource(fake)).open(), folder, options);
    await offline.crawl(exportSource(folder));
    return summary;
  }
  expect(await exportAndCrawl()).toMatchObject({ tables: 1, routines: 3 });
  expect(offline.contents()).toEqual(contents());

  fake.inject(status(403, "accessDenied"), { method: "routines.get", name: "acme.shop.clean_2024" });
  await exportAndCrawl();
  expect(offline.absent()).toEqual({ "acme.shop.clean_2024": "unreachable" });
});

test.each([
  ["whole", "missing", () => {}],
  ["damaged", "unreachable", (file) => appendFileSync(file, "{")],
  ["absent", "unreachable", (file) => rmSync(file)],
])("a routine that is not in a file that is %s is %s", async (_, expected, spoil) => {
  const { crawl, absent } = await catalogUnderTest();
  const folder = writeExport(scratchFolder(), { tables, routines });
  await crawl(exportSource(folder));
  writeExport(folder, { tables, routines: routines.slice(0, 2) });
  spoil(join(folder, "routines.ndjson"));
  await crawl(exportSource(folder));
  expect(absent()["acme.shop.clean_2025"]).toBe(expected);
  expect(absent()["acme.shop.orders"]).toBeUndefined();
});
