import type { Catalog } from "../catalog.ts";
import type { AssetProfile, ColumnProfile } from "../model/asset.ts";
import { assetsById, crawledColumns, crawledFacts } from "./assets.ts";
import { layerOf } from "./layers.ts";

/** In the order of `ids`. The caller has checked that it may show them. */
export function readProfiles(catalog: Catalog, ids: readonly number[]): AssetProfile[] {
  const found = assetsById(catalog, ids);
  return ids.flatMap((id) => {
    const asset = found.get(id);
    if (!asset) return [];
    const facts = crawledFacts(catalog, id);
    return {
      ...asset,
      title: facts.title ?? null,
      description: facts.description ?? null,
      labels: facts.labels ?? {},
      layer: layerOf(catalog, asset),
      owners: [],
      tags: [],
      terms: [],
      certified: false,
      deprecation: null,
      usage: null,
    };
  });
}

export function readColumns(catalog: Catalog, id: number): ColumnProfile[] {
  return crawledColumns(catalog, id);
}
