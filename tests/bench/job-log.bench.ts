import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { projectWithExport, writeExport } from "#tests/support/helios.ts";
import { installTool } from "#tests/support/tools.ts";
import { coverage, tables, writeJobs } from "./generated-job-log.ts";
import { timeCrawl } from "./time-crawl.ts";

// DataHub takes minutes over the shortest of these.
const [COMPARED, SMALL, LARGE] = [20_000, 100_000, 1_000_000];

/** The inventory is crawled beforehand. The timed command still starts up, and reads that inventory again. */
async function crawlLog(jobs) {
  const cwd = projectWithExport({ tables });
  await timeCrawl(cwd);
  const folder = writeExport(join(cwd, "export"), { tables, coverage });
  await writeJobs(folder, jobs);
  const first = await timeCrawl(cwd);
  const again = await timeCrawl(cwd);

  const db = new Sqlite(join(cwd, ".helios", "helios.db"), { readonly: true });
  const stored = (query) => db.prepare(query).pluck().get();
  const [shapes, runs] = [
    stored("select count(*) from usage_queries"),
    stored("select sum(runs) from usage_activity"),
  ];
  db.close();
  if (runs !== jobs) throw new Error(`${runs} of ${jobs} jobs were stored`);
  return { cwd, folder, first: { ...first, jobs, shapes }, again: { ...again, jobs } };
}

function runDataHub(folder) {
  const bin = installTool("datahub", {
    conda: ["python=3.11", "pip"],
    pip: ["acryl-datahub[sql-parser]==1.7.0.19", "sqlparse"],
  });
  if (!bin) return undefined;
  const output = execFileSync(
    join(bin, "python"),
    [join(import.meta.dirname, "datahub-aggregator.py"), folder],
    {
      env: { ...process.env, DATAHUB_TELEMETRY_ENABLED: "false", DO_NOT_TRACK: "1" },
    },
  );
  const result = JSON.parse(String(output));
  if (result.failed > 0 || result.records === 0) throw new Error(`DataHub could not read the log: ${output}`);
  return result;
}

const compared = await crawlLog(COMPARED);
const dataHub = runDataHub(compared.folder);
const small = await crawlLog(SMALL);
const large = await crawlLog(LARGE);
for (const { cwd } of [compared, small, large]) rmSync(cwd, { recursive: true });

const row = ({ jobs, shapes = "", seconds, cpuSeconds, megabytes }) => ({
  jobs,
  shapes,
  seconds: Number(seconds.toFixed(1)),
  "CPU seconds": Number(cpuSeconds.toFixed(1)),
  "peak MB": megabytes ? Math.round(megabytes) : "",
});
console.table({
  ...(dataHub && { "DataHub's aggregator": row({ ...dataHub, jobs: COMPARED }) }),
  "Helios, the same log": row(compared.first),
  "Helios, a longer log": row(small.first),
  "Helios, ten times as long": row(large.first),
  "Helios, that log unchanged": row(large.again),
});
const times = (a, b) => `${(a / b).toFixed(2)} times`;
console.log(
  dataHub
    ? `Helios has ${times(dataHub.cpuSeconds, compared.first.cpuSeconds)} DataHub's speed by CPU time, and ${times(dataHub.seconds, compared.first.seconds)} by the clock.`
    : "DataHub was skipped: installing it takes micromamba.",
);
console.log(`Ten times the jobs take ${times(large.first.megabytes, small.first.megabytes)} the memory.`);
