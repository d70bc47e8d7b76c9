import type { Problem } from "#catalog/model/crawl.ts";
import type { DeclaredNode } from "#catalog/model/declared.ts";
import { classifyError } from "#catalog/model/failure.ts";
import type { RunReport } from "#catalog/model/health.ts";
import { splitName, type TableRef } from "#catalog/model/names.ts";
import type { Source } from "#catalog/model/source.ts";
import { countOf } from "#catalog/util/format.ts";
import { shownUrl, urlBelow } from "../shared/http.ts";
import { instant, type JsonObject, object, objects, text, texts } from "../shared/json.ts";
import { DagsterApi, webAddress } from "./api.ts";
import type { DagsterSettings } from "./index.ts";

const pathOf = (assetKey: unknown) => texts(object(assetKey).path) ?? [];

/** Keys are lists, and a part may itself hold a slash. */
const assetKeyOf = (assetKey: unknown) => pathOf(assetKey).map(encodeURIComponent).join("/");

/** An entry may exist only on the definition, or only on a materialization. */
function entryOf(asset: JsonObject, labels: string[]): JsonObject {
  const entries = [asset, ...objects(asset.latest)].flatMap((place) => objects(place.metadataEntries));
  return entries.find(({ label }) => labels.includes(String(label))) ?? {};
}

function tableOf(
  asset: JsonObject,
  { namespace, project = "", keysAreTables }: DagsterSettings,
): TableRef | undefined {
  const labels = ["dagster/table_name", "dagster/relation_identifier"];
  const name = text(entryOf(asset, labels).text);
  const fromKey = keysAreTables ? pathOf(asset.assetKey).slice(-2).join(".") : "";
  const ref = splitName(namespace, name?.replace(/["`]/g, "") ?? fromKey);
  return ref.dataset && ref.table ? { ...ref, project: ref.project || project } : undefined;
}

function nodeOf(asset: JsonObject, settings: DagsterSettings): DeclaredNode {
  const key = assetKeyOf(asset.assetKey);
  const ref = tableOf(asset, settings);
  const { schema } = entryOf(asset, ["dagster/column_schema"]);
  return {
    key,
    tool: "dagster",
    resourceType: "asset",
    name: pathOf(asset.assetKey).join("/"),
    project: text(object(object(asset.repository).location).name) ?? "dagster",
    group: text(asset.groupName),
    relation: ref && { ref, kind: "table" },
    description: text(asset.description),
    owners: objects(asset.owners).flatMap(({ email, team }) => text(email) ?? text(team) ?? []),
    tags: objects(asset.tags)
      .filter(({ key }) => !/^\.?dagster[\w-]*\//.test(String(key)))
      .map(({ key, value }) => (text(value) ? `${key}:${value}` : String(key))),
    parents: objects(asset.dependencyKeys).map(assetKeyOf),
    // Dagster's types are free text, and default to "string", so they are not held against the table.
    columns: objects(object(schema).columns).map(({ name, description }) => ({
      path: String(name),
      description: text(description),
    })),
    tests: [],
    url: shownUrl(urlBelow(webAddress(settings.url), `assets/${key}`)),
  };
}

interface ReadAsset {
  asset: JsonObject;
  node: DeclaredNode;
  inputs: TableRef[];
}

/** Each asset is a job of its own, so that one that failed is not hidden by another's success. */
function reportOf(
  { node, inputs }: ReadAsset,
  runId: unknown,
  result: Pick<RunReport, "at" | "startedAt" | "outcome" | "failure">,
): RunReport {
  const job = { namespace: node.project, name: node.name };
  const outputs = node.relation ? [node.relation.ref] : [];
  return { type: "run", tool: "dagster", runId: `${runId}:${node.key}`, job, ...result, inputs, outputs };
}

/** Newest first. A materialization's time is a string of milliseconds, and one reported from outside has no run. */
function materializationsOf(read: ReadAsset): RunReport[] {
  return objects(read.asset.assetMaterializations).flatMap(({ runId, timestamp }) => {
    const at = instant(timestamp);
    return at ? reportOf(read, runId || at, { at, outcome: "succeeded" }) : [];
  });
}

/** A run's log is long, so only so many are read for their errors in one crawl. */
const LOGS_READ = 20;

const millisecondsOf = (seconds: unknown) =>
  typeof seconds === "number" ? Math.round(seconds * 1000) : undefined;

/** Of the assets that a failed run left unwritten, those whose own step failed, and those whose step never ran. */
async function* failuresIn(api: DagsterApi, assets: ReadAsset[], { url }: DagsterSettings) {
  const byKey = new Map(assets.map((read) => [read.node.key, read]));
  let logsLeft = LOGS_READ;
  for (const run of await api.failedRuns()) {
    const runId = String(run.runId);
    const at = millisecondsOf(run.endTime);
    if (!at) continue;
    const link = shownUrl(urlBelow(webAddress(url), `runs/${encodeURIComponent(runId)}`));
    const statuses = new Map(objects(run.stepStats).map(({ stepKey, status }) => [stepKey, status]));
    let errors: Map<unknown, string | undefined> | undefined;

    for (const read of objects(run.assets).flatMap(({ key }) => byKey.get(assetKeyOf(key)) ?? [])) {
      const made = objects(read.asset.assetMaterializations);
      if (made.some((it) => it.runId === runId)) continue;
      const steps = texts(read.asset.opNames) ?? [];
      const failed = steps.find((step) => statuses.get(step) === "FAILURE");
      if (!failed && steps.some((step) => statuses.has(step))) continue;
      const isUnmended = at > (instant(made[0]?.timestamp) ?? 0);
      if (failed && isUnmended && !errors && logsLeft-- > 0) errors = await api.stepErrors(runId);
      const failure = { error: classifyError(errors?.get(failed)), runId, url: link };
      const startedAt = failed ? millisecondsOf(run.startTime) : undefined;
      yield reportOf(read, runId, { at, startedAt, outcome: failed ? "failed" : "skipped", failure });
    }
  }
}

const notLoaded = (location: string): Problem => ({
  subject: `Code location ${location}`,
  message: "It has not loaded in Dagster, so its assets stay as they were.",
});

export function openDagster(settings: DagsterSettings): Source {
  return {
    covers: () => false,
    async *inventory(context) {
      const api = new DagsterApi(settings, context);
      const { unloaded } = await api.workspace();
      const found = (await api.assets()).map((asset) => ({ asset, node: nodeOf(asset, settings) }));
      const tables = new Map(found.map(({ node }) => [node.key, node.relation?.ref]));
      // Another location's dependency on an unloaded one shows as a bare stub, which must not replace the asset.
      const assets = found
        .filter(({ node }) => unloaded.length === 0 || node.relation)
        .map((it) => ({ ...it, inputs: it.node.parents.flatMap((key) => tables.get(key) ?? []) }));

      for (const read of assets) {
        const runs = materializationsOf(read);
        yield { type: "declaration", node: read.node, builtAt: runs[0]?.at };
        yield* runs;
      }
      yield* failuresIn(api, assets, settings);

      for (const location of unloaded) yield { type: "problem", problem: notLoaded(location) };
      if (unloaded.length === 0) yield { type: "all-declared" };

      const tableless = found.filter(({ node }) => !node.relation).length;
      if (tableless === 0) return;
      const message = `No table is named for ${countOf(tableless, "asset")}, so lineage passes through without a page. Set dagster/table_name in an asset's metadata to give it one.`;
      yield { type: "problem", problem: { subject: "Assets", message, notice: true } };
    },
    async diagnose() {
      const api = new DagsterApi(settings, {});
      const { version, unloaded } = await api.workspace();
      const message = `Dagster ${version} has ${countOf((await api.assetKeys()).length, "asset")}.`;
      return [
        { subject: "connection", outcome: "ok", message },
        ...unloaded.map((location) => ({ ...notLoaded(location), outcome: "warning" as const })),
      ];
    },
  };
}
