import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { firstEvidence, observedProjects, readLogCoverage } from "#catalog/usage";
import { DAY, HISTORY_DAYS } from "#catalog/util/time.ts";
import { configured, exportSource } from "#tests/bigquery/support.ts";
import { writeExport } from "#tests/support/helios.ts";
import { ago, covering, job, NOW, select, shop, usageUnderTest } from "./support.ts";

const at = (days, hour = 10, name = "shop.orders") => select(name, { creation_time: ago(days, hour) });
const spansOf = ({ catalog }) =>
  readLogCoverage(catalog).map(({ from, to }) => [from, to].map((time) => new Date(time).toISOString()));

describe("reading a day again", () => {
  test("replaces it whole", async () => {
    const usage = await usageUnderTest();
    const running = { ...at(1), state: "RUNNING" };
    await usage.crawlLog([at(2), running]);
    await usage.crawlLog([at(2), { ...running, state: "DONE" }, at(1, 11)]);
    expect(usage.reads().map(({ day, outcome, count }) => [day, outcome, count])).toEqual([
      ["2026-06-28", "done", 1],
      ["2026-06-29", "done", 2],
    ]);
  });

  test("from a log that has partly expired takes nothing away", async () => {
    const usage = await usageUnderTest();
    const [older, morning, evening] = [at(9), at(5, 8, "shop.customers"), at(5, 20)];
    await usage.crawlLog([older, morning, evening], { coverage: covering(ago(10, 0)) });
    await usage.crawlLog([evening], { coverage: covering(ago(5, 12)) });
    expect(usage.counts()).toEqual({ "shop.orders": 2, "shop.customers": 1 });
    expect(spansOf(usage)).toEqual([[ago(10, 0), ago(0, 0)]]);
  });

  test("from an export that leaves jobs out takes nothing away", async () => {
    const usage = await usageUnderTest();
    const jobs = [at(1, 8), at(1, 9, "shop.customers"), at(1, 10)];
    await usage.crawlLog(jobs);
    await usage.crawlLog([jobs[0], jobs[2]]);
    expect(usage.counts()).toEqual({ "shop.orders": 2, "shop.customers": 1 });
  });

  test("in exports that overlap or are cut at any hour counts each job once, in whatever order its rows come", async () => {
    const hours = fc.integer({ min: 0, max: 71 });
    const exports = fc.array(fc.record({ length: fc.integer({ min: 1, max: 40 }), overlap: fc.nat(30) }), {
      minLength: 2,
      maxLength: 4,
    });
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(hours, fc.boolean()), { maxLength: 25 }),
        exports,
        async (times, cuts) => {
          const usage = await usageUnderTest();
          const jobs = times.map(([hour, isOrders]) =>
            at(4, hour + 0.5, isOrders ? "shop.orders" : "shop.customers"),
          );
          let end = 0;
          for (const { length, overlap } of cuts) {
            const [from, to] = [ago(4, Math.max(0, end - overlap)), ago(4, Math.min(72, end + length))];
            end = Math.min(72, end + length);
            const inside = jobs.filter(({ creation_time }) => from <= creation_time && creation_time < to);
            await usage.crawlLog([...inside, job("SELECT 1", { creation_time: from })], {
              coverage: covering(from, to),
            });
          }
          const expected = {};
          for (const [hour, isOrders] of times) {
            const name = isOrders ? "shop.orders" : "shop.customers";
            if (hour < end) expected[name] = (expected[name] ?? 0) + 1;
          }
          expect(usage.counts()).toEqual(expected);
          expect(spansOf(usage)).toEqual([[ago(4, 0), ago(4, end)]]);
        },
      ),
      { seed: 4, numRuns: 25 },
    );
  });
});

describe("an export", () => {
  async function written(jobs = [at(1), at(2)]) {
    const usage = await usageUnderTest();
    writeExport(usage.folder, { tables: shop(), jobs, coverage: covering() });
    return {
      ...usage,
      jobsFile: join(usage.folder, "jobs.ndjson"),
      coverageFile: join(usage.folder, "coverage.json"),
    };
  }
  const gzip = (path, keep = 1) => {
    const bytes = gzipSync(readFileSync(path));
    writeFileSync(`${path}.gz`, bytes.subarray(0, bytes.length * keep));
    rmSync(path);
  };
  const line = (changes) => `${JSON.stringify({ ...at(3), ...changes })}\n`;

  test("may be gzipped, and states exactly what it covers", async () => {
    const usage = await written();
    gzip(usage.jobsFile);
    expect(await usage.recrawl()).toMatchObject({ outcome: "complete", problems: [] });
    expect(usage.counts()).toEqual({ "shop.orders": 2 });
    expect(readLogCoverage(usage.catalog)).toEqual([
      {
        log: "jobs",
        project: "acme",
        location: "us",
        from: Date.parse(ago(100, 0)),
        to: Date.parse(ago(0, 0)),
      },
    ]);
  });

  test("is read as BigQuery's own tools write it", async () => {
    const columns = {
      location: undefined,
      cache_hit: "true",
      total_slot_ms: "12",
      error_result: { reason: null },
    };
    const times = [
      "2026-06-28 23:30:00.123456 UTC",
      "2026-06-28T23:30:00",
      "2026-06-29T01:30:00.123456789+02:00",
    ];
    const usage = await written(
      times.map((creation_time) => select("shop.orders", { ...columns, creation_time })),
    );
    await usage.recrawl();
    expect(usage.reads()).toMatchObject([{ day: "2026-06-28", count: 3, outcome: "cached" }]);
  });

  test.each([
    [
      "a line that is not JSON",
      ({ jobsFile }) => appendFileSync(jobsFile, '{"job_id": "x", "query": "SEL'),
      "line 3",
    ],
    [
      "a job without a time",
      ({ jobsFile }) => appendFileSync(jobsFile, line({ creation_time: "June" })),
      "creation_time",
    ],
    [
      "a job without a project",
      ({ jobsFile }) => appendFileSync(jobsFile, line({ project_id: null })),
      "project_id",
    ],
    [
      "tables that are not a list",
      ({ jobsFile }) => appendFileSync(jobsFile, line({ referenced_tables: "a.b.c" })),
      "referenced_tables",
    ],
    [
      "a table without its dataset",
      ({ jobsFile }) => appendFileSync(jobsFile, line({ referenced_tables: [{ table_id: "c" }] })),
      "referenced_tables",
    ],
    ["a gzip file cut short", ({ jobsFile }) => gzip(jobsFile, 0.9), "cut short"],
    ["no jobs file", ({ jobsFile }) => rmSync(jobsFile), "does not exist"],
    ["no coverage file", ({ coverageFile }) => rmSync(coverageFile), "does not exist"],
    [
      "a coverage without an end",
      ({ coverageFile }) =>
        writeFileSync(coverageFile, '[{"project": "acme", "location": "US", "from": "2026-01-01"}]'),
      "[0].to is required",
    ],
  ])("with %s covers no day, until it is mended", async (_, damage, cause) => {
    const usage = await written();
    damage(usage);
    for (const run of [await usage.recrawl(), await usage.recrawl()]) {
      expect(run.outcome).toBe("partial");
      expect(`${run.problems[0].subject} ${run.problems[0].message}`).toContain(cause);
    }
    expect(readLogCoverage(usage.catalog)).toEqual([]);
    const diagnoses = await (await configured(exportSource(usage.folder)).open()).diagnose();
    expect(diagnoses.at(-1).outcome).toBe("failed");
    expect(usage.counts()["shop.orders"] ?? 0).toBeLessThanOrEqual(2);

    rmSync(`${usage.jobsFile}.gz`, { force: true });
    expect(await usage.crawlLog([at(1), at(2), at(3)])).toMatchObject({ outcome: "complete" });
    expect([usage.counts(), spansOf(usage).length]).toEqual([{ "shop.orders": 3 }, 1]);
  });

  test("that is damaged still adds the reads that it shows, and keeps its projects expected", async () => {
    const usage = await usageUnderTest();
    await usage.crawlLog([at(1)], { coverage: [...covering(), ...covering(ago(9), ago(1), "bi")] });
    await usage.crawlLog([at(1, 11, "shop.customers")], { coverage: "damaged" });
    expect(usage.counts()).toEqual({ "shop.orders": 1, "shop.customers": 1 });
    expect(observedProjects(usage.catalog)).toEqual(["acme", "bi"]);
  });

  test("that has not changed is not read again", async () => {
    const usage = await written();
    await usage.recrawl();
    usage.catalog.db.$client.exec("delete from usage_activity");
    expect(await usage.recrawl()).toMatchObject({ outcome: "complete" });
    expect(usage.reads()).toEqual([]);
  });

  test("without any job covers no day", async () => {
    const usage = await usageUnderTest();
    expect((await usage.crawlLog([])).problems).toMatchObject([{ notice: true }]);
    expect(readLogCoverage(usage.catalog)).toEqual([]);
  });

  test("cannot cover the future", async () => {
    const usage = await usageUnderTest();
    await usage.crawlLog([at(1)], { coverage: covering(ago(3), "2030-01-01") });
    expect(readLogCoverage(usage.catalog)).toMatchObject([{ to: Date.parse(at(1).creation_time) }]);
  });

  test("that leaves the configuration keeps its history, and its projects are no longer expected", async () => {
    const usage = await written();
    await usage.recrawl();
    const other = writeExport(join(usage.folder, "other"), { tables: shop() });
    await usage.crawlSources(exportSource(other, { name: "other" }));
    expect([observedProjects(usage.catalog), usage.counts()]).toEqual([[], { "shop.orders": 2 }]);
  });
});

test("history is kept for 25 months, and the first sight of a table for good", async () => {
  const usage = await usageUnderTest();
  const old = select("shop.customers", {
    creation_time: ago(HISTORY_DAYS - 1),
    user_email: "gone@example.com",
  });
  await usage.crawlLog([at(HISTORY_DAYS + 5), old, at(1)], { coverage: covering(ago(900)) });
  expect(usage.counts()).toEqual({ "shop.customers": 1, "shop.orders": 1 });

  usage.catalog.now = () => NOW + 3 * DAY;
  await usage.crawlLog([at(-2)], { coverage: covering(ago(0, 0), ago(-3, 0)) });
  expect(usage.counts()).toEqual({ "shop.orders": 2 });
  expect(spansOf(usage)).toEqual([[ago(HISTORY_DAYS - 2, 0), ago(-3, 0)]]);
  expect(
    usage.catalog.db.$client.prepare("select distinct account from usage_readers").pluck().all(),
  ).toEqual(["ana@example.com"]);
  expect(usage.catalog.db.$client.prepare("select sql from usage_queries").pluck().all()).toEqual([
    "SELECT id FROM shop.orders",
  ]);
  expect(firstEvidence(usage.catalog).get(usage.idOf("shop.customers"))).toBe(Date.parse(old.creation_time));
});
