// Times the health checks at two sizes, with one table in ten failing a test, a run, its rhythm and its row count.

import { monitorEventLoopDelay } from "node:perf_hooks";
import { asSeenBy } from "#catalog/access";
import {
  evaluateHealth,
  listAlerts,
  listPipelines,
  readHealth,
  readQuality,
  receiveEvents,
  reviewReports,
} from "#catalog/health";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { saveRun, startRun } from "#catalog/store";
import { DAY } from "#catalog/util/time.ts";
import { reportReaders } from "#crawler/report-readers.ts";
import { emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";

const nameOf = (index) => `p.d${Math.floor(index / 500)}.t${index}x`;

function eventOf(index) {
  const success = index % 10 !== 1;
  const inputFacets = { dataQualityAssertions: { assertions: [{ assertion: "unique", success }] } };
  return {
    eventType: index % 10 === 2 ? "FAIL" : "COMPLETE",
    eventTime: new Date().toISOString(),
    run: { runId: `${index}` },
    job: { namespace: "bench", name: `job${index}` },
    inputs: [{ namespace: "bigquery", name: nameOf(index - (index % 100 ? 1 : 0)), inputFacets }],
    outputs: [{ namespace: "bigquery", name: nameOf(index) }],
  };
}

async function measure(size) {
  const catalog = await emptyCatalog({ health: { digestMinutes: 0 } });
  const indexes = [...Array(size).keys()];
  const facts = (index) => ({
    rowCount: index % 10 === 4 ? 1_000 : 5_000,
    modifiedAt: Date.now() - (index % 10 === 3 ? 4 * DAY : 0),
  });
  await storeListing(
    catalog,
    indexes.map((index) => table(nameOf(index), facts(index))),
  );
  catalog.db.$client.exec(`
    with recursive days(ago) as (select 1 union all select ago + 1 from days where ago < 20)
    insert into size_history select id, date('now', -ago || ' days'), 5000 - ago, null from assets, days`);
  const run = await startRun(catalog, { source: "warehouse", trigger: "command", fullSweep: true });
  await saveRun(catalog, { ...run, outcome: "complete", endedAt: Date.now() });

  const sources = [{ name: "warehouse" }];
  const page = { state: "open", offset: 0, limit: 25 } as const;
  const steps = {
    "store one event a table": () =>
      receiveEvents(asSeenBy(catalog, ADMINISTRATOR), reportReaders, indexes.map(eventOf)),
    "first evaluation": () => evaluateHealth(catalog, sources),
    "next evaluation": () => evaluateHealth(catalog, sources),
    "review in the portal": () => reviewReports(catalog, sources),
    overview: () => [
      readHealth(asSeenBy(catalog, ADMINISTRATOR)),
      listAlerts(asSeenBy(catalog, ADMINISTRATOR), page),
    ],
    pipelines: () => listPipelines(asSeenBy(catalog, ADMINISTRATOR), page),
    "quality tab": () => readQuality(asSeenBy(catalog, ADMINISTRATOR), nameOf(2)),
  };
  const rows = [];
  for (const [step, work] of Object.entries(steps)) {
    const delay = monitorEventLoopDelay();
    delay.enable();
    const before = process.cpuUsage();
    await work();
    const { user, system } = process.cpuUsage(before);
    delay.disable();
    rows.push({
      tables: size,
      step,
      "CPU ms": Math.round((user + system) / 1000),
      "longest stall ms": Math.round(delay.max / 1e6) || "",
    });
  }
  console.table(rows);
}

for (const size of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [10_000, 100_000])
  await measure(size);
