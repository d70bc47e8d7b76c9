import { setTimeout as sleep } from "node:timers/promises";
import { correctLayers, countDatasetFlows, countGaps } from "#catalog/lineage";
import type { Asset } from "#catalog/model/asset.ts";
import { copiedParent } from "#catalog/model/derivation.ts";
import { splitName, type TableRef } from "#catalog/model/names.ts";
import {
  ageJobEdges,
  assetsById,
  type Catalog,
  followChanges,
  inSnapshot,
  lineageDefinitionOf,
  pendingTraces,
  saveLineageTraces,
  type Trace,
} from "#catalog/store";
import { countOf } from "#catalog/util/format.ts";
import type { RunLog } from "../run-log.ts";
import { type Lookups, lookupsBySystem } from "./schemas.ts";
import { traceSql } from "./trace-view.ts";

// Their SQL is analysed before the write lock is taken.
const TRACES_PER_BATCH = 500;

/** Brings lineage in line with the inventory: views, routines, snapshots and clones, old job edges, the map and layers. */
export async function traceLineage(
  catalog: Catalog,
  log: Pick<RunLog, "update" | "addProblem">,
  signal: AbortSignal,
): Promise<void> {
  await log.update({ activity: "Tracing lineage" });
  await traceDefinitions(catalog, signal);
  if (signal.aborted) return;

  await ageJobEdges(catalog);
  await countDatasetFlows(catalog);
  await correctLayers(catalog);
  const { unparsed = 0 } = countGaps(catalog);
  if (unparsed > 0) {
    const message = `The SQL of ${countOf(unparsed, "view")} could not be parsed, so only the tables that it names are traced. The Lineage page says which.`;
    log.addProblem({ subject: "Lineage", message, notice: true });
  }
}

/** Of the views, routines, snapshots and clones that are new, or whose definitions or parents have changed. */
export async function traceDefinitions(catalog: Catalog, signal: AbortSignal): Promise<void> {
  await followChanges(catalog, signal);
  const lookupsFor = lookupsBySystem(catalog);
  while (!signal.aborted) {
    const pending = [...assetsById(catalog, pendingTraces(catalog, TRACES_PER_BATCH)).values()];
    if (pending.length === 0) break;
    const traced = inSnapshot(catalog, () =>
      pending.map((asset) => [asset.id, trace(catalog, asset, lookupsFor(asset.namespace))] as const),
    );
    await saveLineageTraces(catalog, traced);
    await sleep(1);
  }
}

function trace(catalog: Catalog, asset: Asset, lookups: Lookups): Trace {
  const { namespace, project, dataset } = asset;
  const inDataset = (table: string): TableRef => ({ namespace, project, dataset, table });
  const definition = lineageDefinitionOf(catalog, asset);
  return {
    ...traceSql(inDataset(asset.shortName), definition, lookups),
    copy: definition.copies.map(({ table, of }) => ({
      target: inDataset(table),
      parents: [copiedParent(splitName(namespace, of))],
    })),
  };
}
