import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { asSeenBy, resolveAsset } from "#catalog/access";
import { listDrift } from "#catalog/declared";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { splitName } from "#catalog/model/names.ts";
import { describeAssetInFull } from "#catalog/presenters";
import { assetsById, closeCatalog, derivedEdgesOf, storeDeclarations } from "#catalog/store";
import { sourceSettings } from "#crawler/configured-source.ts";
import { crawl } from "#crawler/crawl.ts";
import { traceDeclared } from "#crawler/declared/trace-declared.ts";
import { emptyCatalog } from "#tests/support/catalog.ts";
import { scratchFolder } from "#tests/support/scratch.ts";

/** A node whose key is its table's name: `model("acme.core.orders", { parents: ["acme.raw.orders"] })`. */
export function model(name, fields = {}) {
  const ref = splitName("bigquery", name);
  const lists = { owners: [], tags: [], parents: [], columns: [], tests: [] };
  const where = { tool: "dbt", project: "shop", package: "shop", relation: { ref, kind: "table" } };
  return { key: name, name: ref.table, resourceType: "model", ...where, ...lists, ...fields };
}

/** Stores nodes as all that a source declares, with their lineage. */
export async function declare(catalog, nodes, source = "dbt") {
  await storeDeclarations(
    catalog,
    source,
    nodes.map((node) => ({ node })),
    { isAll: true, confirmedMissing: Number.POSITIVE_INFINITY },
  );
  await traceDeclared(catalog, new AbortController().signal);
}

/** A real catalog for the length of one test, fed by crawls of these sources. */
export async function catalogOf(sources, settings = {}) {
  const catalog = await emptyCatalog(settings);
  onTestFinished(() => closeCatalog(catalog));
  async function crawlWith(options) {
    const configured = sources.map((source) => sourceSettings(".").parse(source));
    const signal = new AbortController().signal;
    return (await crawl(catalog, configured, { ...options, trigger: "command", signal, redact: String })).at(
      -1,
    );
  }
  return {
    catalog,
    sources,
    /** Crawls the named sources, or all, and gives the last run. */
    crawl: (...only) => crawlWith({ only }),
    /** Confirms that a source which has left is to be retired. */
    retire: (name) => crawlWith({ only: [name], confirmedMissing: Number.POSITIVE_INFINITY }),
    show: (name, caller = ADMINISTRATOR) => describeAssetInFull(asSeenBy(catalog, caller), name),
    parentsOf(name) {
      const ids = derivedEdgesOf(
        catalog,
        [resolveAsset(asSeenBy(catalog, ADMINISTRATOR), name).id],
        "up",
      ).map(({ from }) => from);
      return [...assetsById(catalog, ids).values()].map((asset) => asset.name).sort();
    },
    drift: (caller = ADMINISTRATOR) =>
      listDrift(asSeenBy(catalog, caller)).map(({ kind, asset }) => `${kind} ${asset.name}`),
  };
}

const metadataOf = (kind, more = {}) => ({
  dbt_schema_version: `https://schemas.getdbt.com/dbt/${kind}.json`,
  generated_at: "2026-11-20T06:00:00.000000Z",
  invocation_id: "first",
  ...more,
});

/** A manifest's entry: `entry("model.shop.orders", { schema: "core", parents: ["source.shop.raw.orders"] })`. */
export function entry(unique_id, { parents = [], columns = {}, config = {}, ...fields } = {}) {
  const [resource_type, package_name, ...rest] = unique_id.split(".");
  const isSource = resource_type === "source";
  const name = isSource ? rest[1] : rest[0];
  return {
    unique_id,
    resource_type,
    package_name,
    name,
    database: "acme",
    ...(isSource
      ? { schema: rest[0], source_name: rest[0], identifier: name }
      : { schema: "core", alias: name }),
    original_file_path: `models/core/${name}.sql`,
    depends_on: { nodes: parents },
    config: { enabled: true, ...(resource_type === "model" && { materialized: "table" }), ...config },
    columns: Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, { name, ...column }])),
    ...fields,
  };
}

const COLLECTIONS = {
  source: "sources",
  exposure: "exposures",
  metric: "metrics",
  semantic_model: "semantic_models",
  group: "groups",
  function: "functions",
};

export function manifestOf(entries, metadata = {}) {
  const manifest = {
    metadata: metadataOf("manifest/v12", { adapter_type: "bigquery", project_name: "shop", ...metadata }),
    nodes: {},
  };
  for (const it of entries) {
    const collection = COLLECTIONS[it.resource_type] ?? "nodes";
    manifest[collection] ??= {};
    manifest[collection][it.unique_id] = it;
  }
  return manifest;
}

export const runResultsOf = (statuses, which = "build") => ({
  metadata: metadataOf("run-results/v6"),
  args: { which },
  results: Object.entries(statuses).map(([unique_id, status]) => ({ unique_id, status, timing: [] })),
});

export function writeManifest(entries, folder = scratchFolder(), metadata = {}) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "manifest.json"), JSON.stringify(manifestOf(entries, metadata)));
  return folder;
}

export const dbtSource = (path, settings = {}) => ({ name: "analytics", type: "dbt", path, ...settings });
