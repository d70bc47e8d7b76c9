// Pages and API calls on a small catalog and a large one, each with one huge dataset and one very wide table.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { writeGeneratedExport } from "#tests/support/generated-warehouse.ts";
import { projectWith, startHelios, tableResource } from "#tests/support/helios.ts";
import { medianMs } from "./timing.ts";

const sizes = (process.env.HELIOS_BENCH_SIZES ?? "5000,50000").split(",").map(Number);
const rows = {};

for (const tables of sizes) {
  const cwd = projectWith({ sources: [{ name: "warehouse", type: "bigquery-export", path: "export" }] });
  await writeGeneratedExport(join(cwd, "export"), { tables, tablesPerDataset: tables, seed: 77 });
  const wide = tableResource(
    "acme.wide.measures",
    Array.from({ length: 10_000 }, (_, index) => ({
      name: `m_${index}`,
      type: "FLOAT",
      description: `Measure ${index}`,
    })),
  );
  appendFileSync(join(cwd, "export", "tables.ndjson.gz"), gzipSync(`${JSON.stringify(wide)}\n`));

  const portal = await startHelios({ cwd });
  const [{ name }] = (await portal.api("assets?limit=1")).body.items;
  const dataset = name.slice(0, name.lastIndexOf("."));
  const paths = {
    landing: "",
    browse: "browse",
    "dataset of all tables": `assets/${dataset}`,
    "… sorted by size": `assets/${dataset}?sort=size&descending=true`,
    "… filtered": `assets/${dataset}?filter=order`,
    table: `assets/${name}`,
    "table of 10,000 columns": "assets/acme.wide.measures",
    stewardship: "stewardship",
    "API: table": `api/v1/assets/${name}`,
    "API: 10,000 columns": "api/v1/assets/acme.wide.measures",
    "API: list": "api/v1/assets?limit=100",
  };
  for (const [label, path] of Object.entries(paths)) {
    const ms = await medianMs(15, async () => {
      const response = await fetch(portal.url + path);
      if (!response.ok) throw new Error(`${path} answered ${response.status}`);
      await response.text();
    });
    rows[label] = { ...rows[label], [`${tables} tables, ms`]: ms };
  }
  await portal.stop();
}
console.table(rows);
