import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { listCandidates, queueFilter } from "#catalog/cleanup";
import { readEvidence } from "#catalog/cleanup/evidence.ts";
import { editAsset } from "#catalog/curation";
import { exportSource } from "#tests/bigquery/support.ts";
import { routineResource, writeExport } from "#tests/support/helios.ts";
import { job } from "#tests/usage/support.ts";
import { cleanupUnderTest, created, old, steward } from "./support.ts";

const reading = (table, facts = {}) =>
  routineResource("acme.shop.f", `(SELECT MAX(id) FROM shop.${table})`, [], { ...created(800), ...facts });
const tables = [old("t"), old("u")];
const call = job("SELECT shop.f()", { cache_hit: true });

test.each([
  ["a function", reading("t"), call],
  [
    "a table function",
    reading("t", { routineType: "TABLE_VALUED_FUNCTION" }),
    job("SELECT * FROM shop.f()", { cache_hit: true }),
  ],
  [
    "a procedure",
    reading("t", { routineType: "PROCEDURE" }),
    job("CALL shop.f()", { statement_type: "SCRIPT" }),
  ],
])("a table that %s in use reads is in use", async (_, routine, use) => {
  const { verdicts } = await cleanupUnderTest(tables, [use], { routines: [routine] });
  expect(verdicts("t", "u")).toEqual(["used", "unused"]);
});

test("so is one that a new body reads, before any call has shown it", async () => {
  const { verdicts, crawlSources, folder } = await cleanupUnderTest(tables, [call], {
    routines: [reading("t")],
  });
  writeExport(folder, { tables: [old("busy"), ...tables], routines: [reading("u")] });
  rmSync(join(folder, "jobs.ndjson"));
  await crawlSources(exportSource(folder));
  expect(verdicts("u")).toEqual(["used"]);
});

test("a certified routine keeps what it reads, and the evidence names it", async () => {
  const { catalog, standing } = await cleanupUnderTest(tables, [], { routines: [reading("t")] });
  const visible = asSeenBy(catalog, steward);
  expect(readEvidence(visible, "t").routines).toMatchObject([{ name: "acme.shop.f" }]);
  await editAsset(visible, "f", { certified: true });
  expect(["t", "u"].map((name) => standing(name).candidate)).toEqual([false, true]);
});

test("calls of a project's routines do not show that its tables' readers are in the log", async () => {
  const routines = [routineResource("lib.udf.f", "1", [], created(800))];
  const { verdicts } = await cleanupUnderTest([old("lib.udf.t")], [job("SELECT lib.udf.f()")], { routines });
  expect(verdicts("t")).toEqual(["unknown"]);
});

test("a routine that nobody calls keeps nothing, and is no candidate itself", async () => {
  const { catalog, decide } = await cleanupUnderTest(tables, [], { routines: [reading("t")] });
  const { items } = listCandidates(asSeenBy(catalog, steward), queueFilter.parse({}));
  expect(JSON.stringify(items)).toContain("acme.shop.t");
  expect(JSON.stringify(items)).not.toContain("acme.shop.f");
  expect(catalog.db.$client.prepare("select total(asset_count) from verdict_totals").pluck().get()).toBe(3);
  await expect(async () => decide("drop", "f")).rejects.toThrow("is a routine");
});
