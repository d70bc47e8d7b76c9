import { setTimeout as sleep } from "node:timers/promises";
import { countDatasetFlows, countGaps } from "#catalog/lineage";
import type { Asset } from "#catalog/model/asset.ts";
import { copiedParent } from "#catalog/model/derivation.ts";
import { splitName, type TableRef } from "#catalog/model/names.ts";
import {
  ageJobEdges,
  assetsById,
  type Catalog,
  followChanges,
  lineageDefinitionOf,
  pendingTraces,
  saveTrace,
  type Trace,
  writeLineage,
} from "#catalog/store";
import { countOf } from "#catalog/util/format.ts";
import type { RunLog } from "../run-log.ts";
import type { AnalysisOptions } from "../sql/analysis.ts";
import { schemaLookup } from "./schemas.ts";
import { traceView } from "./trace-view.ts";

// About 50 ms of writing. Their SQL is analysed before the write lock is taken.
const TRACES_PER_BATCH = 150;

/** Brings lineage in line with the inventory: views, snapshots and clones, old job edges and the map. */
export async function traceLineage(
  catalog: Catalog,
  log: Pick<RunLog, "update" | "addProblem">,
  signal: AbortSignal,
): Promise<void> {
  await log.update({ activity: "Tracing lineage" });
  await followChanges(catalog, signal);

  const columnsOf = schemaLookup(catalog);
  while (!signal.aborted) {
    const pending = [...assetsById(catalog, pendingTraces(catalog, TRACES_PER_BATCH)).values()];
    if (pending.length === 0) break;
    const traced = pending.map((asset) => [asset.id, trace(catalog, asset, columnsOf)] as const);
    await writeLineage(catalog, () => {
      for (const [id, result] of traced) saveTrace(catalog, id, result);
    });
    await sleep(1);
  }
  if (signal.aborted) return;

  await ageJobEdges(catalog);
  await countDatasetFlows(catalog);
  const { unparsed = 0 } = countGaps(catalog);
  if (unparsed > 0) {
    const message = `The SQL of ${countOf(unparsed, "view")} could not be parsed, so only the tables that it names are traced. The Lineage page says which.`;
    log.addProblem({ subject: "Lineage", message, notice: true });
  }
}

function trace(catalog: Catalog, asset: Asset, columnsOf: AnalysisOptions["columnsOf"]): Trace {
  const { namespace, project, dataset } = asset;
  const inDataset = (table: string): TableRef => ({ namespace, project, dataset, table });
  const { view, copies } = lineageDefinitionOf(catalog, asset);
  return {
    ...(view ? traceView(inDataset(asset.shortName), view, columnsOf) : { view: [] }),
    copy: copies.map(({ table, of }) => ({
      target: inDataset(table),
      parents: [copiedParent(splitName(namespace, of))],
    })),
  };
}
