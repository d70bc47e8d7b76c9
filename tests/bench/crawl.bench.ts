import { startFakeBigQuery } from "#tests/support/fake-bigquery/server.ts";
import { generateWarehouse, writeGeneratedExport } from "#tests/support/generated-warehouse.ts";
import { projectWith } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { timeCrawl } from "./time-crawl.ts";

const RATE_LIMIT = 100;
const LIVE_TABLES = 4_000;
/** One request at a time has a steady rate, which a sample shows. */
const SERIAL_TABLES = 200;

async function crawlLive(tables, settings, times) {
  const fake = await startFakeBigQuery({ latencyMs: 100, rateLimit: RATE_LIMIT });
  fake.warehouse.put(...generateWarehouse({ tables }));
  const projects = [...fake.warehouse.projects.keys()];
  const cwd = projectWith({
    sources: [{ name: "live", type: "bigquery", projects, endpoint: fake.url, ...settings }],
  });
  const runs = [];
  try {
    while (runs.length < times) {
      fake.reset();
      const run = await timeCrawl(cwd);
      const gets = fake.callsTo("tables.get");
      const readingSeconds = gets.length > 0 ? (gets.at(-1).at - gets[0].at) / 1000 : 0;
      runs.push({ ...run, gets: gets.length, readingSeconds });
    }
  } finally {
    await fake.stop();
  }
  return runs;
}

async function crawlExport(tables) {
  const path = await writeGeneratedExport(scratchFolder(), { tables });
  const cwd = projectWith({ sources: [{ name: "export", type: "bigquery-export", path }] });
  return [await timeCrawl(cwd), await timeCrawl(cwd)];
}

const [first, again] = await crawlLive(LIVE_TABLES, {}, 2);
const [serial] = await crawlLive(SERIAL_TABLES, { concurrency: 1 }, 1);
const [small] = await crawlExport(10_000);
const [large, largeAgain] = await crawlExport(100_000);

const rounded = (value) => Number(value.toFixed(1));
const rows = {
  "live, first crawl": first,
  "live, unchanged": again,
  "live, one request at a time": serial,
  "export, 10,000": small,
  "export, 100,000": large,
  "export, 100,000, unchanged": largeAgain,
};
const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
console.table(mapValues(rows, (row) => mapValues(row, rounded)));

const atLeast = (value, goal) => ({ measured: rounded(value), goal: `≥ ${goal}`, met: value >= goal });
const atMost = (value, goal) => ({ measured: rounded(value), goal: `≤ ${goal}`, met: value <= goal });
console.table({
  "first crawl, % of the rate limit": atLeast((100 * first.perSecond) / RATE_LIMIT, 90),
  "while it reads tables, % of the limit": atLeast(
    (100 * first.tables) / first.readingSeconds / RATE_LIMIT,
    90,
  ),
  "first crawl, × one request at a time": atLeast(first.perSecond / serial.perSecond, 8),
  "unchanged re-crawl, % of tables.get calls": atMost((100 * again.gets) / first.gets, 5),
  "100,000 tables, peak MB": atMost(large.megabytes, 500),
  "100,000 tables, × the time of 10,000": atMost(large.seconds / small.seconds, 12),
});
