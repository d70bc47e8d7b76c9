import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { startJobs } from "#catalog/background";
import { closeCatalog, tryCrawlLock, wake } from "#catalog/store";
import { HOUR } from "#catalog/util/time.ts";
import { emptyCatalog } from "#tests/support/catalog.ts";
import { waitFor } from "#tests/support/helios.ts";

async function running(jobs, prepare = () => {}) {
  const catalog = await emptyCatalog();
  prepare(catalog);
  const log = [];
  const stop = startJobs(catalog, jobs, {
    warn: ({ err }, message) => log.push(`${message}: ${err.message}`),
  });
  onTestFinished(() => stop().then(() => closeCatalog(catalog)));
  return { catalog, log, stop };
}

test("a job that is woken, even while it runs, runs again before it is due", async () => {
  let runs = 0;
  const run = (catalog) => void (++runs === 2 && wake(catalog, "alerts"));
  const { catalog } = await running([{ name: "alerts", everyMs: HOUR, run }]);
  wake(catalog, "alerts");
  await waitFor(() => runs === 3, "two more runs");
  expect(runs).toBe(3);
});

test("a trouble is logged once for as long as it lasts", async () => {
  const troubles = ["disk", "disk", "lock", undefined, "lock"];
  function run() {
    const trouble = troubles.shift();
    if (trouble) throw new Error(trouble);
  }
  const { log } = await running([{ name: "upkeep", everyMs: 1, run }]);
  await waitFor(() => troubles.length === 0, "every run");
  expect(log).toEqual(["upkeep failed: disk", "upkeep failed: lock", "upkeep failed: lock"]);
});

test("a job that hangs or yields to a crawl holds up no other, and stopping waits for it", async () => {
  const hanging = new AbortController();
  const events = [];
  let endCrawl;
  let runs = 0;
  const { stop } = await running(
    [
      {
        name: "slow",
        everyMs: 1,
        run: () => once(hanging.signal, "abort"),
        close: () => events.push("closed"),
      },
      { name: "yielding", everyMs: 1, yieldsToCrawls: true, run: () => void events.push("yielding") },
      { name: "quick", everyMs: 1, run: () => void runs++ },
    ],
    (catalog) => {
      endCrawl = tryCrawlLock(catalog);
    },
  );
  await waitFor(() => runs > 3, "the quick job");
  const stopping = stop().then(() => events.push("stopped"));
  hanging.abort();
  await stopping;
  endCrawl();
  expect(events).toEqual(["closed", "stopped"]);
});
