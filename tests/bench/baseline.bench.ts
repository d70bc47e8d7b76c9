// This build against another, such as the last release's. `HELIOS_BENCH_BASELINE` names that one's build/cli/main.js.
import { Agent, get } from "node:http";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { seededRandom } from "#tests/support/generated-warehouse.ts";
import { ADMIN_TOKEN, builtCommand, projectWith, startHelios } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { companySettings, realSettings, SEED, writeCompanyExport } from "./company.ts";
import { timeCrawl } from "./time-crawl.ts";
import { medianMs, runUnread } from "./timing.ts";

const TABLES = Number(process.env.HELIOS_BENCH_TABLES ?? 100_000);
const BUILDS = { baseline: process.env.HELIOS_BENCH_BASELINE, "this build": builtCommand };
const VISITORS = 16;
const PAGE_SECONDS = 8;

if (!BUILDS.baseline) {
  console.log("Skipped: needs another build in HELIOS_BENCH_BASELINE.");
  process.exit();
}

/** Whole pages of assets, the landing page and Browse, each asked for as soon as the last has come. */
async function pagesPerSecond(cwd, command) {
  const db = new Sqlite(join(cwd, ".helios/helios.db"), { readonly: true });
  const names = db
    .prepare("select name from assets where kind in ('table', 'view') order by name")
    .pluck()
    .all();
  db.close();
  const random = seededRandom(SEED);
  const portal = await startHelios({ cwd, command });
  const headers = { authorization: `Bearer ${ADMIN_TOKEN}`, "accept-encoding": "gzip, deflate, br" };
  const agent = new Agent({ keepAlive: true });
  const visit = (path) =>
    new Promise((resolve, reject) => {
      get(portal.url + path, { agent, headers }, (response) => {
        if (response.statusCode !== 200) reject(new Error(`${path} answered ${response.statusCode}`));
        response.resume().on("end", resolve);
      }).on("error", reject);
    });
  async function countVisits() {
    let count = 0;
    const deadline = performance.now() + PAGE_SECONDS * 1000;
    async function visitor() {
      for (; performance.now() < deadline; count++)
        await visit(
          random.chance(0.8)
            ? `assets/${encodeURIComponent(random.pick(names))}`
            : random.pick(["", "browse"]),
        );
    }
    await Promise.all(Array.from({ length: VISITORS }, visitor));
    return count;
  }
  await countVisits();
  return countVisits()
    .then((count) => count / PAGE_SECONDS)
    .finally(portal.stop);
}

async function compare(title, settings) {
  const rows = {};
  for (const [build, command] of Object.entries(BUILDS)) {
    const cwd = projectWith(settings);
    const seconds = async (...args) => (await medianMs(3, () => runUnread(args, { cwd, command }))) / 1000;
    const figures = {
      "first crawl, s": (await timeCrawl(cwd, { command })).seconds,
      "curation export, s": await seconds("curation", "export"),
      "cleanup list, s": await seconds("cleanup", "list"),
      "pages a second": await pagesPerSecond(cwd, command),
    };
    for (const [name, figure] of Object.entries(figures))
      rows[name] = { ...rows[name], [build]: Number(figure.toFixed(2)) };
  }
  for (const [name, row] of Object.entries(rows))
    row["times as fast"] = Number(
      ((row.baseline / row["this build"]) ** (name.endsWith(", s") ? 1 : -1)).toFixed(2),
    );
  console.log(title);
  console.table(rows);
}

const path = join(scratchFolder(), "export");
await writeCompanyExport(path, TABLES);
const sources = [{ ...companySettings.sources[0], path }];
await compare(`${TABLES.toLocaleString("en")} tables`, { ...companySettings, sources });
if (realSettings) await compare("The real warehouse", realSettings);
