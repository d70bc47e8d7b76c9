// The sources' descriptions without people's edits: declared text, or else the warehouse's.

import type { ColumnProfile } from "#catalog/model/asset.ts";
import { crawledColumns, crawledFacts } from "../assets.ts";
import type { Catalog } from "../catalog.ts";
import { mergeWords, withDeclaredText } from "./merge.ts";
import { nodesOfAsset } from "./nodes.ts";

export function sourceDescription(catalog: Catalog, id: number): string | undefined {
  return (
    mergeWords(nodesOfAsset(catalog, id)).described?.description ?? crawledFacts(catalog, id).description
  );
}

export function sourceColumns(catalog: Catalog, id: number): ColumnProfile[] {
  return withDeclaredText(crawledColumns(catalog, id), nodesOfAsset(catalog, id));
}
