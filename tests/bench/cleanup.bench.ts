// Verdicts and the queue page, on warehouses in which about half of the assets are dead.

import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openCatalog } from "#catalog/background";
import { updateVerdicts } from "#catalog/cleanup/verdicts/update.ts";
import { closeCatalog } from "#catalog/store";
import { loadConfig } from "#cli/config.ts";
import { knownTruth } from "#tests/cleanup/known-truth.ts";
import { projectWith, startHelios } from "#tests/support/helios.ts";
import { medianMs } from "./timing.ts";

const ASSETS_PER_SLICE = 200;
const sizes = (process.env.HELIOS_BENCH_SIZES ?? "10000,100000").split(",").map(Number);

function projectOf(assets) {
  const cwd = projectWith({ sources: [{ name: "warehouse", type: "bigquery-export", path: "export" }] });
  const folder = join(cwd, "export");
  mkdirSync(folder);
  const now = Date.now();
  let jobCount = 0;
  for (let slice = 0; slice < assets / ASSETS_PER_SLICE; slice++) {
    const { tables, datasets, jobs, coverage } = knownTruth({
      seed: 500 + slice,
      now,
      assets: ASSETS_PER_SLICE,
      prefix: `s${slice}`,
    });
    for (const [name, rows] of Object.entries({ tables, datasets, jobs })) {
      appendFileSync(join(folder, `${name}.ndjson`), rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
    }
    // The stories leave months without a job, which in a log of this size would look like a loss.
    const spans = coverage.map((span) => ({ ...span, idle: true }));
    writeFileSync(join(folder, "coverage.json"), JSON.stringify(spans));
    jobCount += jobs.length;
  }
  return { cwd, jobCount };
}

const rows = {};
for (const size of sizes) {
  const { cwd, jobCount } = projectOf(size);
  const portal = await startHelios({ cwd });
  const catalog = await openCatalog(join(cwd, ".helios"), loadConfig(join(cwd, "helios.yaml")));
  const page = (path) => medianMs(15, async () => (await fetch(portal.url + path)).text());
  rows[size] = {
    jobs: jobCount,
    candidates: (await portal.api("cleanup")).body.candidateCount,
    "verdicts from nothing, ms": await medianMs(3, () => {
      catalog.db.$client.exec(
        "delete from verdicts; delete from verdict_totals; delete from candidate_links",
      );
      return updateVerdicts(catalog);
    }),
    "queue page, ms": await page("cleanup"),
    "filtered by name, ms": await page("cleanup?filter=n17"),
    "evidence page, ms": await page("assets/s0n40_t/cleanup"),
  };
  if (rows[size].candidates === 0) throw new Error("The queue is empty, so its pages were not timed.");
  closeCatalog(catalog);
  await portal.stop();
}
console.table(rows);
const [small, large] = sizes.map((size) => rows[size]["verdicts from nothing, ms"]);
if (large)
  console.log(`${sizes[1] / sizes[0]} times the assets take ${(large / small).toFixed(1)} times as long.`);
