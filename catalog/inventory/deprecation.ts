import { audienceOf, hiddenDatasets, shownText } from "#catalog/access";
import type { Deprecation, StoredDeprecation } from "#catalog/model/fields/field.ts";
import { assetById, type Catalog } from "#catalog/store";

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
