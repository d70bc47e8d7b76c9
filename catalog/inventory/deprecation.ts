import { audienceOf, hiddenDatasets, shownText } from "#catalog/access";
import type { Asset, AssetProfile } from "#catalog/model/asset.ts";
import { labelText } from "#catalog/model/fact-labels.ts";
import type { Deprecation, StoredDeprecation } from "#catalog/model/fields/field.ts";
import type { LabelFacts } from "#catalog/model/labels.ts";
import { assetById, type Catalog, type Curated } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";

/** What people say comes before a label. */
export function ownDeprecation(
  catalog: Catalog,
  edited: Curated | undefined,
  { deprecated, removalDate }: LabelFacts,
): Deprecation | null {
  const written = deprecationFor(catalog, edited?.deprecation?.value);
  if (!deprecated) return written;
  if (written) return { ...written, date: written.date ?? removalDate ?? null };
  const note = `It is labelled "${labelText(deprecated)}" in the warehouse.`;
  return { note, replacement: null, date: removalDate ?? null, from: "label" };
}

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

/** Refuses a replacement that would send readers on to something that is going or gone too. */
export function requireFitReplacement(asset: Pick<Asset, "id">, replacement: AssetProfile): void {
  const { id, datasetId, name, status, deprecation } = replacement;
  if (id === asset.id) throw new HeliosError("invalid", "An asset cannot replace itself.");
  if (datasetId === asset.id)
    throw new HeliosError("invalid", `${name} is in this dataset, and would be deprecated with it.`);
  if (status === "missing") throw new HeliosError("invalid", `The replacement, ${name}, no longer exists.`);
  if (!deprecation) return;
  const advice = deprecation.replacement ? ` It names ${deprecation.replacement} instead.` : "";
  throw new HeliosError("invalid", `The replacement, ${name}, is deprecated too.${advice}`);
}
