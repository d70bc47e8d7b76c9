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

const CORRECTED = "select layer from assets cross join dataset_layers using (dataset_id) where id = ?";

export function layerOf(
  catalog: Catalog,
  { id, kind, dataset, shortName }: Pick<Asset, "id" | "kind" | "dataset" | "shortName">,
  { byNameOnly = false } = {},
): string | null {
  if (kind === "dashboard") return null;
  const isCorrected = !byNameOnly && areLayersGuessed(catalog);
  const corrected = isCorrected
    ? catalog.db.$prepare<[number], string>(CORRECTED).pluck().get(id)
    : undefined;
  const place = {
    ...(!corrected && { dataset }),
    ...(kind !== "dataset" && { table: shortName, folder: nodesOfAsset(catalog, id)[0]?.folder }),
  };
  return findLayer(catalog, place)?.name ?? corrected ?? null;
}
