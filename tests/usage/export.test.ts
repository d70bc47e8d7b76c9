import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { currentVerdictOf } from "#catalog/cleanup";
import { DAY } from "#catalog/util/time.ts";
import { exportSource, fakeWith, liveSource } from "#tests/bigquery/support.ts";
import { stale, staleView } from "#tests/cleanup/live-warehouse.ts";
import { projectWith, routineResource, runHelios } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { job, script, select, usageUnderTest } from "./support.ts";

const MIB = 2 ** 20;
const daysAgo = (days) => new Date(Date.now() - days * DAY).toISOString();
const at = (days, rows) => rows.map((row) => ({ ...row, creation_time: daysAgo(days) }));

async function warehouseWith(jobRows, settings = {}) {
  const tables = [...["a", "b", "c", "d", "idle"].map((name) => stale(name)), staleView("v", "a")];
  const fake = await fakeWith([...tables, routineResource("acme.shop.clean", "TRIM(x)")], { jobRows });
  const source = liveSource(fake, { jobLog: {}, ...settings });
  const cwd = projectWith({ sources: [{ name: "warehouse", ...source }] });
  const folder = join(cwd, "out");
  async function crawled(from) {
    const usage = await usageUnderTest();
    usage.catalog.now = Date.now;
    await usage.crawlSources(from);
    return {
      ...usage,
      verdict: (name) => currentVerdictOf(usage.catalog, usage.idOf(`shop.${name}`)).verdict,
    };
  }
  return {
    fake,
    folder,
    exportNow: () => runHelios(["export", "out"], { cwd }),
    live: () => crawled(source),
    offline: () => crawled(exportSource(folder)),
  };
}

const evidenceIn = (usage) =>
  usage
    .reads()
    .map(({ asset, day, count, into, outcome, reader }) =>
      JSON.stringify([asset, day, count, into, outcome, reader]),
    )
    .sort();

test("an export gives the reads and verdicts of a live crawl, and holds no literal or comment", async () => {
  const { fake, folder, exportNow, live, offline } = await warehouseWith([
    ...at(3, [
      job("SELECT id FROM shop.v WHERE id = 'secret' -- secret", {
        reads: ["shop.a"],
        labels: { note: "secret" },
      }),
      job('/* {"app": "dbt", "node_id": "test.shop.secret"} */ SELECT id FROM shop.idle', {
        reads: ["shop.idle"],
      }),
      job("SELECT id FROM shop.b WHERE id = secret", {
        error_result: { reason: "invalid", message: "secret" },
      }),
      job("SELECT id FROM shop.c WHERE ( 'secret'", { cache_hit: true }),
      job(null, { job_id: "extract", job_type: "EXTRACT", sources: ["shop.c"] }),
      select("shop.a"),
      select("shop.a"),
      job(null, {
        job_id: "model",
        job_type: "EXTRACT",
        sources: [],
        sourceModel: { projectId: "acme", datasetId: "ml", modelId: "m" },
      }),
      select("shop.d", { project_id: "elsewhere" }),
    ]),
    ...script("s", [["INSERT shop.b (id) SELECT id FROM shop.d", { reads: ["shop.d"], into: "shop.b" }]], {
      start: daysAgo(2),
    }),
    ...at(4, [job(`EXECUTE IMMEDIATE "SELECT 'secret' FROM shop.d"`, { statement_type: "SCRIPT" })]),
  ]);
  fake.showsOrganization = true;
  expect(await exportNow()).toMatchObject({ code: 0, stdout: expect.stringContaining("holds 12 jobs") });
  expect(gunzipSync(readFileSync(join(folder, "jobs.ndjson.gz"))).toString()).not.toContain("secret");

  const [direct, exported] = [await live(), await offline()];
  expect(evidenceIn(exported)).toEqual(evidenceIn(direct));
  expect(["v", "b", "idle"].map(exported.verdict)).toEqual(["used", "used", "unused"]);
});

test("an export and a live crawl both keep the materialized views that a job was answered from", async () => {
  const table_reference = { project_id: "acme", dataset_id: "shop", table_id: "idle" };
  const materialized_view_statistics = { materialized_view: [{ table_reference, chosen: true }] };
  const { exportNow, live, offline } = await warehouseWith(
    at(3, [select("shop.a"), select("shop.a", { materialized_view_statistics })]),
  );
  await exportNow();
  for (const usage of [await live(), await offline()])
    expect(usage.counts()).toEqual({ "shop.a": 2, "shop.idle": 1 });
});

test("an export and a live crawl both keep which work ran in a reservation", async () => {
  const ranIn = (reservation_id, total_slot_ms) =>
    select("shop.a", { into: "shop.idle", reservation_id, total_slot_ms, total_bytes_billed: 100 });
  const { exportNow, live, offline } = await warehouseWith(
    at(3, [ranIn(null, 1), ranIn("admin:US.etl", 20), ranIn("default-pipeline", 300)]),
  );
  await exportNow();
  for (const usage of [await live(), await offline()])
    expect(usage.writes()).toMatchObject([{ bytesBilled: 300, reservedBytes: 100, reservedSlotMs: 20 }]);
});

test("each export goes on from the last, under the cap, and counts no job twice", async () => {
  const rows = [170, 100, 40, 0.01].flatMap((days) => at(days, [select("shop.a")]));
  const { fake, exportNow, offline } = await warehouseWith(rows, { maxBytesBilled: 60 * MIB });
  fake.logBytesPerDay = MIB;
  expect((await exportNow()).stderr).toContain("maxBytesBilled");
  expect((await offline()).verdict("idle")).toBe("unknown");
  await exportNow();
  expect((await exportNow()).stdout).toMatch(/holds 4 jobs. Reading it billed 20(\.0)? Mi?B/);
  const { counts, verdict } = await offline();
  expect([counts(), verdict("idle")]).toEqual([{ "shop.a": 4 }, "unused"]);
});

test("a project whose log cannot be read leaves the export's tables unknown", async () => {
  const { fake, exportNow, offline } = await warehouseWith(at(1, [select("shop.a")]), {
    jobLog: { projects: ["reports"] },
  });
  fake.missingRoles.add("resourceViewer reports");
  // The organization's log lacks cache hits and the sources of extracts.
  fake.showsOrganization = true;
  expect((await exportNow()).stderr).toContain("Grant roles/bigquery.resourceViewer on reports");
  expect(["a", "idle"].map((await offline()).verdict)).toEqual(["used", "unknown"]);
});

test("a job log that another tool wrote stays as it is", async () => {
  const { folder, exportNow } = await warehouseWith([]);
  await exportNow();
  writeFileSync(join(folder, "coverage.json"), "[]");
  expect((await exportNow()).stderr).toContain("not written by this command");
  expect(readFileSync(join(folder, "coverage.json"), "utf8")).toBe("[]");
});

test("a copy of an export shows when any of its files is cut, emptied, lost or out of date", async () => {
  const { folder, exportNow, offline } = await warehouseWith(at(3, [select("shop.a"), select("shop.b")]));
  await exportNow();
  const older = readFileSync(join(folder, "coverage.json"));
  await exportNow();
  const usage = await offline();
  const unpacked = scratchFolder();
  for (const name of readdirSync(folder)) {
    const bytes = readFileSync(join(folder, name));
    writeFileSync(
      join(unpacked, name.replace(/\.gz$/, "")),
      name.endsWith(".gz") ? gunzipSync(bytes) : bytes,
    );
  }
  async function outcomeAfter(...changes) {
    const copy = scratchFolder();
    cpSync(unpacked, copy, { recursive: true });
    for (const [name, change] of changes) change(join(copy, name));
    const { outcome } = await usage.crawlSources(exportSource(copy));
    const missing = usage.catalog.db.$client.prepare("select name from assets where status = 'missing'");
    expect(missing.all()).toEqual([]);
    return outcome;
  }
  const keepLines = (from, to) => (path) =>
    writeFileSync(path, readFileSync(path, "utf8").split(/^/m).slice(from, to).join(""));
  const [cut, emptied] = [keepLines(0, -1), keepLines(0, 0)];
  const withoutManifest = ["manifest.json", rmSync];

  expect(await outcomeAfter()).toBe("complete");
  for (const name of readdirSync(unpacked)) {
    for (const change of name === "manifest.json" ? [cut, emptied] : [cut, emptied, rmSync])
      expect(await outcomeAfter([name, change]), name).not.toBe("complete");
  }
  expect(await outcomeAfter(["coverage.json", (path) => writeFileSync(path, older)])).toBe("partial");

  expect(await outcomeAfter(withoutManifest)).toBe("complete");
  for (const name of ["tables.ndjson", "jobs.ndjson"]) {
    for (const change of [cut, keepLines(1)])
      expect(await outcomeAfter(withoutManifest, [name, change]), name).toBe("partial");
  }
});
