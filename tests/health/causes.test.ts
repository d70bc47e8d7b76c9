import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { editAsset } from "#catalog/curation";
import { evaluateHealth, listAlerts, readHealth } from "#catalog/health";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { readAssetUsage, usageQuery } from "#catalog/usage";
import { base } from "#tests/lineage/support.ts";
import { ago, select, shop, usageUnderTest } from "#tests/usage/support.ts";
import { databaseText, healthUnderTest, openAlerts, runEvent, send } from "./support.ts";

const seen = (catalog) => asSeenBy(catalog, ADMINISTRATOR);

test("a signal with nothing to judge by is not monitored, and neither is one with only old results", async () => {
  const { catalog, list, report, pass, evaluate } = await healthUnderTest();
  const lights = () =>
    Object.fromEntries(readHealth(seen(catalog)).signals.map((it) => [it.signal, it.light]));
  await list([base("a")]);
  await evaluate();
  expect(lights()).toMatchObject({
    freshness: "none",
    volume: "none",
    tests: "none",
    runs: "none",
    drift: "none",
  });
  report("a", "passed");
  expect(lights().tests).toBe("green");
  pass(1_500);
  expect(lights().tests).toBe("none");
});

test("failures downstream of a failed load stand under it, and are told once, without the data", async () => {
  const { catalog, list, evaluate, messages } = await healthUnderTest();
  await list(["raw", "core", "mart"].map((name) => base(name)));
  await editAsset(seen(catalog), "p.d", { owners: ["ana@example.com"] });
  const jobs = [
    { job: "report", inputs: ["core"], outputs: ["mart"] },
    { job: "model", inputs: ["raw"], outputs: ["core"] },
    { job: "load", outputs: ["raw"] },
  ];
  const facets = { errorMessage: { message: "Could not parse 'secret-4711' as INT64" } };
  for (const job of jobs) {
    await send(catalog, runEvent("COMPLETE", { ...job, run: `${job.job} 1`, at: catalog.now() - 1e6 }));
    await send(catalog, runEvent("FAIL", { ...job, run: `${job.job} 2`, facets }));
  }
  expect(await evaluate()).toHaveLength(3);
  expect(listAlerts(seen(catalog), { state: "open", grouped: true }).items).toMatchObject([
    {
      title: expect.stringContaining("raw"),
      effectCount: 2,
      failure: { error: "invalid-data", runId: "load 2" },
    },
  ]);
  expect(messages()).toMatchObject([{ to: "ana@example.com", title: expect.stringContaining("raw") }]);
  expect(databaseText(catalog)).not.toContain("secret-4711");
});

test("a daily load that failed today alerts, and failed loads show under usage", async () => {
  const { catalog, crawlLog } = await usageUnderTest();
  const load = (days, more) =>
    select("shop.orders", {
      into: "mart.sales",
      labels: { "airflow-dag": "load" },
      creation_time: ago(days, 1),
      ...more,
    });
  const failed = { job_id: "job_7", error_result: { reason: "accessDenied", message: "secret-4711" } };
  await crawlLog([load(3), load(2), load(1), load(0, failed)], { tables: shop() });
  await evaluateHealth(catalog, []);
  expect(openAlerts(catalog)).toMatchObject([
    { signal: "runs", severity: "amber", failure: { error: "access-denied", runId: "job_7" } },
  ]);
  expect(readAssetUsage(seen(catalog), "mart.sales", usageQuery.parse({})).failedWrites).toBeTruthy();
  expect(databaseText(catalog)).not.toContain("secret-4711");
});
