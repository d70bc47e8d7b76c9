// Between terms and the assets and columns that they point at.

import { hiddenDatasets, matchAssets, resolveAsset } from "#catalog/access";
import type { Caller } from "#catalog/model/caller.ts";
import { ancestorsOf, columnFinder, findColumn } from "#catalog/model/column-names.ts";
import type { StoredLink } from "#catalog/model/terms.ts";
import { assetById, type Catalog, crawledColumns } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";

export function isLinkHidden(catalog: Catalog, caller: Caller, { assetId }: StoredLink): boolean {
  const asset = assetById(catalog, assetId);
  return !asset || hiddenDatasets(catalog, caller).has(asset.datasetId);
}

/** The links that the caller may see. `name` is what `resolveLink` takes. */
export function shownLinks(catalog: Catalog, caller: Caller, links: StoredLink[]) {
  return links.flatMap((link) => {
    const asset = assetById(catalog, link.assetId);
    if (!asset || isLinkHidden(catalog, caller, link)) return [];
    const { name, kind, dataset, shortName, status } = asset;
    const { column } = link;
    const hasColumn = !column || columnFinder(crawledColumns(catalog, asset.id))(column).length > 0;
    return {
      name: column ? `${name}.${column}` : name,
      asset: { name, kind, dataset, shortName },
      column,
      gone: status === "missing" || !hasColumn,
    };
  });
}

/** Reads the longest part of the name that is an asset, and the rest as a column. */
export function resolveLink(catalog: Catalog, caller: Caller, typed: string): StoredLink {
  const assetName = [typed, ...ancestorsOf(typed).reverse()].find((name) =>
    matchAssets(catalog, caller, name).some(({ kind }) => name === typed || kind !== "dataset"),
  );
  if (!assetName) throw new HeliosError("invalid", `Nothing in the catalog is named "${typed}".`);
  const asset = resolveAsset(catalog, caller, assetName);
  if (assetName === typed) return { assetId: asset.id, column: null };
  const path = typed.slice(assetName.length + 1).replaceAll("`", "");
  const column = findColumn(asset, columnFinder(crawledColumns(catalog, asset.id)), path);
  return { assetId: asset.id, column: column.path };
}
