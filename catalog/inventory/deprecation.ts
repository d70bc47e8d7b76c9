import { asSeenBy, hiddenDatasets, shownText } from "#catalog/access";
import type { Deprecation } from "#catalog/model/asset.ts";
import { type Caller, GUEST } from "#catalog/model/caller.ts";
import { assetById, type Catalog, type Values } from "#catalog/store";

export type StoredDeprecation = Values["deprecation"];

/** A stored deprecation as this reader may see it; by default, as anyone may. */
export function deprecationFor(
  catalog: Catalog,
  stored: StoredDeprecation | null | undefined,
  reader: Caller = GUEST,
): Deprecation | null {
  if (!stored) return null;
  const replacement = stored.replacementId ? assetById(catalog, stored.replacementId) : undefined;
  const isShown = replacement && !hiddenDatasets(asSeenBy(catalog, reader)).has(replacement.datasetId);
  return {
    note: shownText(asSeenBy(catalog, reader), stored.note),
    replacement: isShown ? replacement.name : null,
    date: stored.date,
  };
}

export function adviceOn({ date, replacement, note }: Deprecation): string {
  return [date && `It may be removed from ${date}.`, replacement && `Use ${replacement} instead.`, note]
    .filter(Boolean)
    .join(" ");
}
