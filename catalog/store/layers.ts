import type { Asset } from "#catalog/model/asset.ts";
import { type Layer, USUAL_LAYERS } from "#catalog/model/settings/layers.ts";
import { matchesAny } from "#catalog/util/patterns.ts";
import { type Catalog, stateOf } from "./catalog.ts";
import { nodesOfAsset } from "./declarations/nodes.ts";

const matchers = stateOf("layer matchers", ({ settings }) =>
  settings.layers.map((layer) => ({
    layer,
    hasDataset: matchesAny(layer.datasets, { ignoreCase: true }),
    hasTable: matchesAny(layer.tables, { ignoreCase: true }),
    hasFolder: matchesAny(
      layer.folders.flatMap((folder) => [folder, `${folder}/*`]),
      { ignoreCase: true },
    ),
  })),
);

/** The last layer that matches wins, so that `sandbox_core.stg_orders` is in the sandbox. */
export function findLayer(catalog: Catalog, { dataset = "", table = "", folder = "" }): Layer | undefined {
  return matchers(catalog).findLast(
    (it) => it.hasDataset(dataset) || it.hasTable(table) || it.hasFolder(folder),
  )?.layer;
}

/** True while the configuration has neither layers nor a preset. */
export const areLayersGuessed = ({ settings }: Catalog): boolean => settings.layers === USUAL_LAYERS;

const CORRECTED = "select layer from dataset_layers where dataset_id = ?";

type Placed = Pick<Asset, "id" | "kind" | "datasetId" | "dataset" | "shortName">;

/** For many assets, whose datasets it then looks up once each. */
export function layerFinder(catalog: Catalog, { byNameOnly = false } = {}) {
  const isCorrected = !byNameOnly && areLayersGuessed(catalog);
  const correctedLayer = catalog.db.$prepare<[number], string>(CORRECTED).pluck();
  const layers = matchers(catalog);
  const datasets = new Map<number, { corrected?: string; at: number }>();
  function ofDataset({ datasetId, dataset }: Placed) {
    const corrected = isCorrected ? correctedLayer.get(datasetId) : undefined;
    const found = { corrected, at: corrected ? -1 : layers.findLastIndex((it) => it.hasDataset(dataset)) };
    datasets.set(datasetId, found);
    return found;
  }
  return (asset: Placed, nodes = nodesOfAsset(catalog, asset.id)): string | null => {
    if (asset.kind === "dashboard") return null;
    const { corrected, at } = datasets.get(asset.datasetId) ?? ofDataset(asset);
    const folder = nodes[0]?.folder ?? "";
    const found = layers.findLast(
      (it, place) =>
        place === at || (asset.kind !== "dataset" && (it.hasTable(asset.shortName) || it.hasFolder(folder))),
    );
    return found?.layer.name ?? corrected ?? null;
  };
}

export const layerOf = (catalog: Catalog, asset: Placed, options?: { byNameOnly: boolean }) =>
  layerFinder(catalog, options)(asset);
