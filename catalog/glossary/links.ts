// Between terms and the assets and columns that they point at.

import { matchAssets, resolveAsset, type VisibleCatalog } from "#catalog/access";
import { readProfiles } from "#catalog/inventory";
import { ancestorsOf, columnFinder, findColumn } from "#catalog/model/column-names.ts";
import type { StoredLink } from "#catalog/model/terms.ts";
import { assetById, crawledColumns } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";

export const isLinkHidden = (catalog: VisibleCatalog, { assetId }: StoredLink): boolean =>
  !assetById(catalog, assetId);

/** The links that the caller may see. `name` is what `resolveLink` takes. */
export function shownLinks(catalog: VisibleCatalog, links: StoredLink[]) {
  return links.flatMap((link) => {
    const [asset] = readProfiles(catalog, [link.assetId]);
    if (!asset) return [];
    const { name, kind, dataset, shortName, status } = asset;
    const { column } = link;
    const hasColumn = !column || columnFinder(crawledColumns(catalog, asset.id))(column).length > 0;
    return {
      name: column ? `${name}.${column}` : name,
      asset: { name, kind, dataset, shortName },
      column,
      gone: status === "missing" || !hasColumn,
      deprecation: asset.deprecation,
    };
  });
}

/** Reads the longest part of the name that is an asset, and the rest as a column. */
export function resolveLink(catalog: VisibleCatalog, typed: string): StoredLink {
  const assetName = [typed, ...ancestorsOf(typed).reverse()].find((name) =>
    matchAssets(catalog, name).some(({ kind }) => name === typed || kind !== "dataset"),
  );
  if (!assetName) throw new HeliosError("invalid", `Nothing in the catalog is named "${typed}".`);
  const asset = resolveAsset(catalog, assetName);
  if (assetName === typed) return { assetId: asset.id, column: null };
  const path = typed.slice(assetName.length + 1).replaceAll("`", "");
  const column = findColumn(asset, columnFinder(crawledColumns(catalog, asset.id)), path);
  return { assetId: asset.id, column: column.path };
}
