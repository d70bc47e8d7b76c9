// Helios's time is that of the whole `helios crawl`: reading, storing, column lineage, drift and the search
// index. DataHub's is that of `datahub ingest` into a file, with its defaults, which trace columns too.

import { join } from "node:path";
import { installDataHubForDbt } from "#tests/support/declaring-tools.ts";
import { projectWith } from "#tests/support/helios.ts";
import { timeDataHub } from "./datahub-ingest.ts";
import { writeProject } from "./generated-dbt.ts";
import { timeCrawl } from "./time-crawl.ts";

const [COMPARED, LARGE] = [1_000, 5_000];

async function load(models) {
  const cwd = projectWith({ sources: [{ name: "analytics", type: "dbt", path: "target" }] });
  const size = { models, bytes: writeProject(join(cwd, "target"), models) };
  const first = await timeCrawl(cwd);
  if (first.tables !== models * 1.2) throw new Error(`Only ${first.tables} tables were read`);
  return { cwd, size, first, again: await timeCrawl(cwd) };
}

function runDataHub(cwd) {
  const bin = installDataHubForDbt();
  if (!bin) return undefined;
  const config = {
    manifest_path: "target/manifest.json",
    catalog_path: "target/catalog.json",
    target_platform: "bigquery",
    write_semantics: "OVERRIDE",
  };
  return timeDataHub(bin, cwd, { type: "dbt", config }, `model_${COMPARED - 1}_of_sales`);
}

const compared = await load(COMPARED);
const dataHub = runDataHub(compared.cwd);
const large = await load(LARGE);

const row = ({ models, bytes }, { seconds, cpuSeconds, megabytes }) => ({
  models,
  "manifest MB": Math.round(bytes / 1e6),
  seconds: Number(seconds.toFixed(1)),
  "CPU seconds": Number(cpuSeconds.toFixed(1)),
  "peak MB": Math.round(megabytes),
});
console.table({
  ...(dataHub && { "datahub ingest, to a file": row(compared.size, dataHub) }),
  "Helios, the same project": row(compared.size, compared.first),
  "Helios, that one unchanged": row(compared.size, compared.again),
  "Helios, a larger project": row(large.size, large.first),
  "Helios, the larger unchanged": row(large.size, large.again),
});
const speedBy = (measure) => `${(dataHub[measure] / compared.first[measure]).toFixed(1)} times`;
console.log(
  dataHub
    ? `Helios has ${speedBy("cpuSeconds")} DataHub's speed by CPU time, and ${speedBy("seconds")} by the clock.`
    : "DataHub was skipped: installing it takes micromamba.",
);
