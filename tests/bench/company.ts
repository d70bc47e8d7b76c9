// A generated company for the scale benchmarks: a warehouse with a hub, its job log, teams and a restriction.
import {
  appendFileSync,
  cpSync,
  createReadStream,
  createWriteStream,
  existsSync,
  mkdirSync,
  readFileSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { finished, pipeline } from "node:stream/promises";
import { createGzip, gzipSync } from "node:zlib";
import { DAY, dayOf, startOfDay } from "#catalog/util/time.ts";
import {
  DOMAINS,
  generateWarehouse,
  PROJECTS,
  seededRandom,
  writeGeneratedExport,
} from "#tests/support/generated-warehouse.ts";
import { projectWith, tableResource } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { hubJobs, hubResources, hubSize } from "./hub.ts";
import { timeCrawl } from "./time-crawl.ts";

export const SEED = Number(process.env.HELIOS_BENCH_SEED ?? 9);
const LOG_DAYS = 120;
const today = startOfDay(dayOf(Date.now()));

const nameOf = ({ tableReference }) => Object.values(tableReference).join(".");
const idOf = ({ tableReference: { projectId, datasetId, tableId } }) => ({
  project_id: projectId,
  dataset_id: datasetId,
  table_id: tableId,
});

/** About one job for every two tables: people read three tables in ten, and pipelines build one in ten. */
function* jobLines(tables) {
  const random = seededRandom(SEED + 1);
  const earlier = { US: [], EU: [] };
  let count = 0;
  for (const table of generateWarehouse({ tables: tables - hubSize(tables), seed: SEED })) {
    if (table.type !== "TABLE") continue;
    const job = (user, query, reads, more = {}) =>
      `${JSON.stringify({
        creation_time: new Date(today - random.between(1, LOG_DAYS * DAY - 1)).toISOString(),
        project_id: table.tableReference.projectId,
        location: table.location,
        job_id: `job_${count++}`,
        user_email: user,
        job_type: "QUERY",
        statement_type: "SELECT",
        state: "DONE",
        query,
        referenced_tables: reads.map(idOf),
        total_bytes_billed: random.between(10, 5000) * 2 ** 20,
        ...more,
      })}\n`;
    const select = (from) =>
      `SELECT ${from.schema.fields.slice(0, 4).map(({ name }) => `\`${name}\``)} FROM \`${nameOf(from)}\``;
    for (let reads = random.chance(0.3) ? random.between(1, 2) : 0; reads > 0; reads--)
      yield job(`person${random.between(0, 999)}@example.com`, select(table), [table]);

    const parents = earlier[table.location];
    if (parents.length > 0 && random.chance(0.1)) {
      const parent = random.pick(parents);
      const build = { statement_type: "CREATE_TABLE_AS_SELECT", destination_table: idOf(table) };
      yield job(
        "etl@acme-prod.iam.gserviceaccount.com",
        `CREATE OR REPLACE TABLE \`${nameOf(table)}\` AS ${select(parent)}`,
        [parent],
        build,
      );
    }
    if (parents.push(table) > 500) parents.shift();
  }
  for (const job of hubJobs(tables, SEED, { until: today, days: LOG_DAYS })) yield `${JSON.stringify(job)}\n`;
}

/** Each `edition` gives one table in twenty new rows and a new description, as a busy day might. */
export async function writeCompanyTables(folder, tables, { edition = 0 } = {}) {
  let count = 0;
  const change = (table) =>
    edition && count++ % 20 === 0
      ? { ...table, numRows: String(edition), description: `Loaded in batch ${edition}.` }
      : table;
  await writeGeneratedExport(folder, { tables: tables - hubSize(tables), seed: SEED }, change);
  // The permission table's sample requests name the last.
  const more = [...hubResources(tables, SEED), tableResource("acme.shop.orders")];
  for (const [file, key] of [
    ["tables", "tableReference"],
    ["datasets", "datasetReference"],
  ]) {
    const lines = more.flatMap((resource) => (resource[key] ? `${JSON.stringify(resource)}\n` : []));
    appendFileSync(join(folder, `${file}.ndjson.gz`), gzipSync(lines.join("")));
  }
}

export async function writeCompanyExport(folder, tables) {
  await writeCompanyTables(folder, tables);
  await pipeline(
    jobLines(tables),
    createGzip({ level: 1 }),
    createWriteStream(join(folder, "jobs.ndjson.gz")),
  );
  const span = { from: dayOf(today - LOG_DAYS * DAY), to: dayOf(today) };
  const coverage = PROJECTS.flatMap((project) =>
    ["US", "EU"].map((location) => ({ project, location, ...span })),
  );
  writeFileSync(join(folder, "coverage.json"), JSON.stringify(coverage));
}

export const companySettings = {
  sources: [{ name: "warehouse", type: "bigquery-export", path: "export" }],
  teams: DOMAINS.map((name) => ({ name })),
  access: { restricted: [{ datasets: ["*_people*"], teams: ["people"] }] },
};

/** A crawled project, with the crawl's figures. `HELIOS_BENCH_KEEP` names a folder that keeps them between runs. */
export async function crawledCompany(tables) {
  const cwd = join(process.env.HELIOS_BENCH_KEEP ?? scratchFolder(), `${tables}-${SEED}`);
  const figures = join(cwd, "crawl.json");
  if (!existsSync(figures)) {
    mkdirSync(cwd, { recursive: true });
    await writeCompanyExport(join(projectWith(companySettings, cwd), "export"), tables);
    writeFileSync(figures, JSON.stringify(await timeCrawl(cwd)));
  }
  return { cwd, crawl: JSON.parse(readFileSync(figures, "utf8")) };
}

/** The same in a folder of its own, for a benchmark that changes it. */
export async function copyOfCompany(tables, settings) {
  const { cwd: kept, crawl } = await crawledCompany(tables);
  const cwd = scratchFolder();
  cpSync(kept, cwd, { recursive: true });
  // Other settings can mean minutes of work on a large catalog, which must be over before anything is timed.
  await timeCrawl(projectWith({ ...companySettings, ...settings }, cwd));
  return { cwd, crawl };
}

/** Mozilla's warehouse, or any other export, if `HELIOS_BENCH_EXPORT` names one. */
export const realSettings = process.env.HELIOS_BENCH_EXPORT && {
  sources: [{ name: "warehouse", type: "bigquery-export", path: process.env.HELIOS_BENCH_EXPORT }],
};

/** Reads it through, so that the system caches it as on a machine that has been serving for a while. */
export const cacheFile = (file) => finished(createReadStream(file, { highWaterMark: 2 ** 22 }).resume());

/** Resident memory now and at its peak, in MB. */
export function memoryOf(pid) {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const read = (name) => Math.round((Number(new RegExp(`${name}:\\s+(\\d+)`).exec(status)[1]) * 1024) / 1e6);
  return { now: read("VmRSS"), peak: read("VmHWM") };
}

export const childrenOf = (pid) =>
  readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];

/** The time that its main thread has run, which other work on the machine disturbs less than the clock. */
export const cpuMsOf = (pid) => Number.parseInt(readFileSync(`/proc/${pid}/schedstat`, "utf8"), 10) / 1e6;
