import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { generateWarehouse, writeGeneratedExport } from "#tests/support/generated-warehouse.ts";
import { tableResource, writeExport } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { catalogUnderTest, configured, datasetResource, exportSource, inventoryOf } from "./support.ts";

const tables = ["orders", "customers", "größen"].map((name) => tableResource(`acme.shop.${name}`));
const datasets = [datasetResource("acme.shop", { description: "The shop" })];
const lines = tables.map((table) => JSON.stringify(table));

function exportWith(content = undefined, name = "tables.ndjson") {
  const folder = writeExport(scratchFolder(), { tables, datasets });
  if (content !== undefined) replace(folder, name, content);
  return folder;
}

function replace(folder, name, content) {
  rmSync(join(folder, name.replace(".gz", "")));
  writeFileSync(join(folder, name), content);
}

test.each([
  ["a byte-order mark and CRLF", `\uFEFF${lines.join("\r\n")}\r\n`],
  ["blank and indented lines", `\n  ${lines.join("\n \t\n")}\n\n`],
  ["no final line break", lines.join("\n")],
  ["gzip", gzipSync(lines.join("\n")), "tables.ndjson.gz"],
  ["gzip files joined by cat", Buffer.concat(lines.map((line) => gzipSync(`${line}\n`))), "tables.ndjson.gz"],
])("a file with %s reads like a clean one", async (_, content, name = undefined) => {
  expect(await inventoryOf(exportSource(exportWith(content, name)))).toEqual(
    await inventoryOf(exportSource(exportWith())),
  );
});

test("bare references are enough, in any order, and a table implies its dataset", async () => {
  const bare = ["a.x.t1", "b.y.t", "a.x.t2"].map((name) => ({
    tableReference: tableResource(name).tableReference,
  }));
  const helios = await catalogUnderTest();
  const run = await helios.crawl(exportSource(writeExport(scratchFolder(), { tables: bare, datasets: [] })));
  expect(run.outcome).toBe("complete");
  expect(helios.assets().map(({ name }) => name)).toEqual(["a.x", "a.x.t1", "a.x.t2", "b.y", "b.y.t"]);
  expect(helios.absent()).toEqual({});
});

test("what a whole export lacks is missing, and what a pattern leaves out is out of scope", async () => {
  const helios = await catalogUnderTest();
  await helios.crawl(exportSource(exportWith()));
  await helios.crawl(exportSource(exportWith(lines.slice(1).join("\n")), { exclude: ["*.cust*"] }));
  expect(helios.absent()).toEqual({ "acme.shop.orders": "missing", "acme.shop.customers": "out-of-scope" });
});

describe("damage gives one message and marks nothing missing", () => {
  const second = (line) =>
    Buffer.concat([`${lines[0]}\n`, line, `\n${lines[2]}\n`].map((part) => Buffer.from(part)));
  const nested = `${'{"name":"n","fields":['.repeat(60)}${"]}".repeat(60)}`;
  const zipped = gzipSync(`${lines[0]}\n`);

  test.each([
    ["half a line", () => second(lines[1].slice(0, 40)), /tables.ndjson, line 2: The line is not valid JSON/],
    ["a list", () => second("[1]"), /line 2: The line is not a JSON object/],
    [
      "no reference",
      () => second('{"tableReference":{"tableId":7}}'),
      /line 2: The line has no tableReference/,
    ],
    ["Latin-1", () => second(Buffer.from(lines[2], "latin1")), /line 2: The line is not UTF-8/],
    [
      "deep nesting",
      () => second(lines[1].replace('"fields":[', `"fields":[${nested},`)),
      /line 2: .*50 levels/,
    ],
    ["an endless line", () => second("x".repeat(65 * 2 ** 20)), /line 2: .*longer than 64 MiB/],
    ["many bad lines", () => "x\n".repeat(500), /line 1: .*500 lines could not be read/],
    [
      "a cut gzip file",
      () => zipped.subarray(0, -4),
      /ndjson.gz, line \d: The gzip file is cut short/,
      ".gz",
    ],
    ["an empty gzip file", () => "", /line 1: The gzip file is cut short/, ".gz"],
    ["text named .gz", () => lines[0], /line 1: The gzip file is damaged/, ".gz"],
  ])("%s", async (_, content, message, suffix = "") => {
    await expectUnharmedBy((folder) => replace(folder, `tables.ndjson${suffix}`, content()), message);
  });

  test("a missing file", async () => {
    await expectUnharmedBy(
      (folder) => rmSync(join(folder, "tables.ndjson")),
      /tables.ndjson: The file does not exist/,
    );
  });

  test("a file that cannot be opened", async () => {
    await expectUnharmedBy((folder) => {
      rmSync(join(folder, "tables.ndjson"));
      mkdirSync(join(folder, "tables.ndjson"));
    }, /line 1: Reading stopped: EISDIR/);
  });

  test("a file both plain and gzipped", async () => {
    await expectUnharmedBy(
      (folder) => writeFileSync(join(folder, "tables.ndjson.gz"), zipped),
      /both plain and/,
    );
  });

  test("a damaged dataset line, whose stored facts stay", async () => {
    await expectUnharmedBy((folder) => replace(folder, "datasets.ndjson", "{"), /datasets.ndjson, line 1/);
  });

  test("a missing folder", async () => {
    await expectUnharmedBy(
      (folder) => rmSync(folder, { recursive: true }),
      /does not exist. Set "path"/,
      "failed",
    );
  });

  async function expectUnharmedBy(damage, message, outcome = "partial") {
    const folder = exportWith();
    const helios = await catalogUnderTest();
    await helios.crawl(exportSource(folder));
    const before = helios.contents();

    damage(folder);
    const run = await helios.crawl(exportSource(folder));
    expect(run.outcome).toBe(outcome);
    expect(run.problems.map((problem) => `${problem.subject}: ${problem.message}`)).toEqual([
      expect.stringMatching(message),
    ]);
    expect(Object.values(helios.absent())).not.toContain("missing");
    expect(helios.contents()["acme.shop "].facts.description).toBe("The shop");

    await helios.crawl(exportSource(exportWith()));
    expect(helios.contents()).toEqual(before);
  }
});

test("the lines after a damaged one are still read", async () => {
  const records = await inventoryOf(exportSource(exportWith(`{\n${lines.join("\n")}`)));
  expect(records.filter(({ type }) => type === "table")).toHaveLength(3);
});

test("the diagnosis counts what is there and finds damage", async () => {
  const folder = exportWith();
  appendFileSync(join(folder, "tables.ndjson"), "{");
  expect(await (await configured(exportSource(folder)).open()).diagnose()).toMatchObject([
    { outcome: "ok", message: "Holds 3 tables in 1 dataset." },
    { outcome: "failed", subject: expect.stringContaining("line 4") },
  ]);
});

test("the generated warehouse has the size asked for, 15 columns a table, and follows its seed", async () => {
  const folder = await writeGeneratedExport(scratchFolder(), { tables: 3_001 });
  const found = (await inventoryOf(exportSource(folder))).filter(({ type }) => type === "table");
  expect(new Set(found.map(({ ref }) => JSON.stringify(ref))).size).toBe(3_001);
  expect(Math.round(found.flatMap(({ columns }) => columns).length / found.length)).toBe(15);
  const sample = (seed) => [...generateWarehouse({ tables: 20, seed })];
  expect(sample(1)).toEqual(sample(1));
  expect(sample(1)).not.toEqual(sample(2));
});
