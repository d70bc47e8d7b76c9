import { cpSync } from "node:fs";
import { join } from "node:path";
import { toCsv } from "#catalog/util/csv.ts";
import { writeGeneratedExport } from "#tests/support/generated-warehouse.ts";
import { ADMIN_TOKEN, projectWith, runHelios, startHelios } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { timesDuring } from "./timing.ts";

const TABLES = Number(process.env.HELIOS_BENCH_TABLES ?? 20_000);
const IMPORT_SIZES = [10_000, 100_000];
const sources = [{ name: "warehouse", type: "bigquery-export", path: "export" }];

async function timed(work) {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

function summary(times) {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share) => Math.round(sorted[Math.min(sorted.length - 1, Math.floor(share * sorted.length))]);
  return {
    requests: sorted.length,
    "median ms": at(0.5),
    "95th percentile ms": at(0.95),
    "slowest ms": at(1),
  };
}

async function timesOf(count, request) {
  const times = [];
  while (times.length < count) times.push(await timed(request));
  return times;
}

async function call(portal, path, init = {}) {
  const response = await fetch(portal.url + path, {
    ...init,
    headers: { authorization: `Bearer ${ADMIN_TOKEN}` },
  });
  const text = await response.text();
  if (!response.ok) throw new Error(`${path} answered ${response.status}: ${text.slice(0, 500)}`);
  return text;
}

/** Every row changes something: each table and each of its columns gets a new description. */
function* changedRows(csv) {
  for (const [, name, column] of csv.matchAll(/^([\w-]+\.\w+\.[\w*]+),([\w.]*),/gm))
    yield [name, column, `What ${column || name} means`];
}

const cwd = projectWith({ sources });
await writeGeneratedExport(join(cwd, "export"), { tables: TABLES });
await runHelios(["crawl"], { cwd });
let csv = "";
const exportMs = await timed(async () => {
  csv = (await runHelios(["curation", "export"], { cwd })).stdout;
});
const rows = [...changedRows(csv)];
const [name] = rows[0];
console.log(
  `${TABLES.toLocaleString("en")} tables; ${rows.length.toLocaleString("en")} rows exported in ${(exportMs / 1000).toFixed(1)} s`,
);

const imports = {};
const meanwhile = {};
for (const size of IMPORT_SIZES) {
  const copy = scratchFolder();
  cpSync(cwd, copy, { recursive: true });
  const portal = await startHelios({ cwd: copy });
  try {
    const body = toCsv([["name", "column", "description"], ...rows.slice(0, size)]);
    const post = (query) => call(portal, `api/v1/curation/import${query}`, { method: "POST", body });
    const previewMs = await timed(() => post("?dryRun=true"));
    const applying = timed(() => post(""));
    meanwhile[`Read an asset during the import of ${size}`] = summary(
      await timesDuring(applying, () => call(portal, `api/v1/assets/${name}`)),
    );
    const applyMs = await applying;
    imports[`${size} rows`] = {
      "preview s": +(previewMs / 1000).toFixed(2),
      "apply s": +(applyMs / 1000).toFixed(2),
      "µs a row": Math.round((applyMs * 1000) / Math.min(size, rows.length)),
    };
  } finally {
    await portal.stop();
  }
}
console.table(imports);

const portal = await startHelios({ cwd });
try {
  let count = 0;
  const edit = () =>
    call(portal, `api/v1/assets/${name}`, {
      method: "PATCH",
      body: JSON.stringify({ description: `Take ${count++}` }),
    });
  const requests = { "Edit, idle": summary(await timesOf(100, edit)) };
  for (const page of [
    "stewardship",
    "stewardship?view=unowned",
    "stewardship?view=datasets",
    "stewardship?view=teams",
    "my-data",
  ])
    requests[`/${page}`] = summary(await timesOf(20, () => call(portal, page)));

  // Another seed is another warehouse, so the crawl writes every table.
  await writeGeneratedExport(join(cwd, "export"), { tables: TABLES, seed: 2 });
  requests["Edit during a crawl"] = summary(await timesDuring(runHelios(["crawl"], { cwd }), edit));
  console.table({ ...requests, ...meanwhile });
} finally {
  await portal.stop();
}
