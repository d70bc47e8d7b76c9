import { mkdirSync, readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { crawl } from "#crawler/crawl.ts";
import { configured } from "#tests/bigquery/support.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { healthUnderTest, openAlerts, storedTests } from "./support.ts";

const SAMPLES = { unexpected_count: 2, partial_unexpected_list: ["SECRET"], observed_value: "SECRET" };

const older = (success, validation_time) => ({
  meta: { expectation_suite_name: "frames", validation_time, batch_spec: { batch_data: "PandasDataFrame" } },
  results: [
    {
      success,
      expectation_config: { expectation_type: "unique", kwargs: { column: "id" } },
      result: SAMPLES,
    },
  ],
});

const between = (success, extra = {}) => ({
  success,
  expectation_config: { type: "between", kwargs: { column: "total", value_set: ["SECRET"] } },
  result: SAMPLES,
  ...extra,
});

const newer = {
  suite_name: "orders",
  meta: {
    run_id: { run_time: "2026-06-30T09:00:00+02:00" },
    batch_spec: { schema_name: "shop", table_name: "orders" },
  },
  results: [
    between(true),
    between(false),
    between(false, { exception_info: { metric: { raised_exception: true, exception_message: "SECRET" } } }),
  ],
};

test("a folder's results load in both formats, bad files are named, and no sample is stored", async () => {
  const { catalog } = await healthUnderTest();
  const path = scratchFolder();
  mkdirSync(join(path, "suite"));
  const save = (name, content) =>
    writeFileSync(join(path, name), typeof content === "string" ? content : JSON.stringify(content));
  const crawlFolder = async (folder = path) => {
    const source = configured({
      name: "gx",
      type: "great-expectations",
      path: folder,
      project: "p",
      tables: { frames: "p.ml.frames" },
    });
    const options = {
      only: [],
      trigger: "command",
      redact: (text) => text,
      signal: new AbortController().signal,
    };
    return (await crawl(catalog, [source], options))[0];
  };
  save("suite/a.json", older(true, "20260630T080000.000000Z"));
  save("suite/b.json", older(false, "20260629T080000.000000Z"));
  save("orders.json", `\uFEFF${JSON.stringify(newer, null, 2).replaceAll("\n", "\r\n")}`);
  expect((await crawlFolder()).outcome).toBe("complete");
  const stored = [
    "frames unique id passed",
    ...["errored", "failed", "passed"].map((it) => `orders between total ${it}`),
  ];
  expect(storedTests(catalog)).toEqual(stored);
  expect(openAlerts(catalog)).toMatchObject([{ title: "2 tests fail on shop.orders" }]);

  save("orders.json", '{"results": [SECRET');
  save("run_results.json", { metadata: {}, results: [] });
  save("huge.json", "");
  truncateSync(join(path, "huge.json"), 65 * 2 ** 20);
  expect((await crawlFolder()).problems).toEqual([
    { subject: "huge.json", message: "It is larger than 64 MiB." },
    { subject: "orders.json", message: "It is not JSON, or it was cut short." },
    { subject: "run_results.json", message: "It is not a Great Expectations validation result." },
  ]);
  expect((await crawlFolder(join(path, "absent"))).outcome).toBe("failed");
  expect(storedTests(catalog)).toEqual(stored);

  const files = readdirSync(catalog.dataFolder, { withFileTypes: true }).filter((entry) => entry.isFile());
  const text = files.map(({ name }) => readFileSync(join(catalog.dataFolder, name), "latin1")).join();
  expect([text.includes("between"), text.includes("SECRET")]).toEqual([true, false]);
});
