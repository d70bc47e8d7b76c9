import type { Caller } from "../access/caller.ts";
import { hiddenDatasets } from "../access/visibility.ts";
import type { Catalog } from "../catalog.ts";
import { assetById } from "../inventory/assets.ts";
import type { Deprecation } from "../model/asset.ts";
import type { Values } from "./values.ts";

/** A stored deprecation as this reader may see it. With no reader, the replacement is left out. */
export function deprecationFor(
  catalog: Catalog,
  reader: Caller | undefined,
  stored: Values["deprecation"] | null | undefined,
): Deprecation | null {
  if (!stored) return null;
  const { note, date, replacementId } = stored;
  const replacement = reader && replacementId ? assetById(catalog, replacementId) : undefined;
  const isShown = reader && replacement && !hiddenDatasets(catalog, reader).has(replacement.datasetId);
  return { note, date, replacement: isShown ? replacement.name : null };
}
