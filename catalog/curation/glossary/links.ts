// Between terms and the assets and columns that they point at.
import { eq } from "drizzle-orm";
import { inListParam, listOf, preparedFor } from "#db/queries.ts";
import { termAssets, terms, termVersions } from "#db/schema/glossary.ts";
import type { Caller } from "../../access/caller.ts";
import { hiddenDatasets } from "../../access/visibility.ts";
import type { Catalog } from "../../catalog.ts";
import { assetById, crawledColumns } from "../../inventory/assets.ts";
import { ancestorsOf } from "../../inventory/columns.ts";
import { matchAssets, resolveAsset } from "../../inventory/resolve.ts";
import { columnFinder } from "../../model/column-names.ts";
import { HeliosError } from "../../model/errors.ts";
import { findColumn } from "../edits-of.ts";
import { asVersion, type StoredLink } from "./store.ts";

const statements = preparedFor((db) => ({
  pointingAt: db
    .select({ assetId: termAssets.assetId, version: termVersions })
    .from(termAssets)
    .innerJoin(terms, eq(terms.id, termAssets.termId))
    .innerJoin(termVersions, eq(termVersions.revision, terms.revision))
    .where(inListParam(termAssets.assetId, "ids"))
    .orderBy(terms.sortKey)
    .prepare(),
}));

function termsPointingAt({ db }: Catalog, assetIds: readonly number[]) {
  const rows = statements(db).pointingAt.all({ ids: listOf(assetIds) });
  return rows.map(({ assetId, version }) => ({ assetId, ...asVersion(version) }));
}

/** By asset, the names and synonyms of its terms. */
export function termNamesOf(catalog: Catalog, assetIds: readonly number[]): Map<number, string[]> {
  const names = new Map<number, string[]>();
  for (const { assetId, content } of termsPointingAt(catalog, assetIds)) {
    names.set(assetId, [...(names.get(assetId) ?? []), content.name, ...content.synonyms]);
  }
  return names;
}

/** For an asset that the caller may see. */
export function termsOfAsset(catalog: Catalog, assetId: number) {
  return termsPointingAt(catalog, [assetId]).map(({ termId, content: { name, links } }) => ({
    id: termId,
    name,
    columns: links.flatMap((link) => (link.assetId === assetId && link.column ? link.column : [])),
  }));
}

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
