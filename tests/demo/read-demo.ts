import { readFileSync } from "node:fs";
import { join } from "node:path";
import { writeDemoExport } from "#demo/warehouse/write-demo.ts";
import { scratchFolder } from "#tests/support/scratch.ts";

export const NOW = Date.parse("2027-01-02T09:30:00Z");

/** The full name in a REST reference or in a row of the job log. */
export const nameOf = (id) =>
  `${id.projectId ?? id.project_id}.${id.datasetId ?? id.dataset_id}.${id.tableId ?? id.table_id}`;

/** Writes a demo and returns the text of its files. */
export async function demoFiles(options) {
  const folder = join(scratchFolder(), "export");
  await writeDemoExport(folder, options);
  const read = (file) => readFileSync(join(folder, file), "utf8").trimEnd();
  return {
    datasets: read("datasets.ndjson").split("\n"),
    tables: read("tables.ndjson").split("\n"),
    jobs: read("jobs.ndjson").split("\n"),
    coverage: read("coverage.json"),
  };
}

export function parseDemo(files) {
  const parse = (lines) => lines.map((line) => JSON.parse(line));
  return {
    datasets: parse(files.datasets),
    tables: new Map(parse(files.tables).map((table) => [nameOf(table.tableReference), table])),
    jobs: parse(files.jobs),
    coverage: JSON.parse(files.coverage),
  };
}
