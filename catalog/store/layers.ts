import type { Asset } from "#catalog/model/asset.ts";
import type { Layer } from "#catalog/model/settings/layers.ts";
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

export function layerOf(
  catalog: Catalog,
  { id, kind, dataset, shortName }: Pick<Asset, "id" | "kind" | "dataset" | "shortName">,
): string | null {
  if (kind === "dashboard") return null;
  const place =
    kind === "dataset"
      ? { dataset }
      : { dataset, table: shortName, folder: nodesOfAsset(catalog, id)[0]?.folder };
  return findLayer(catalog, place)?.name ?? null;
}
