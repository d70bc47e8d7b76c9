import { audienceOf, hiddenDatasets, shownText } from "#catalog/access";
import type { Deprecation } from "#catalog/model/asset.ts";
import { assetById, type Catalog, type Values } from "#catalog/store";

export type StoredDeprecation = Values["deprecation"];

export function deprecationFor(
  catalog: Catalog,
  stored: StoredDeprecation | null | undefined,
): Deprecation | null {
  if (!stored) return null;
  const audience = audienceOf(catalog);
  const replacement = stored.replacementId ? assetById(catalog, stored.replacementId) : undefined;
  const isShown = replacement && !hiddenDatasets(audience).has(replacement.datasetId);
  return {
    note: shownText(audience, stored.note),
    replacement: isShown ? replacement.name : null,
    date: stored.date,
  };
}

export function adviceOn({ date, replacement, note }: Deprecation): string {
  return [date && `It may be removed from ${date}.`, replacement && `Use ${replacement} instead.`, note]
    .filter(Boolean)
    .join(" ");
}
