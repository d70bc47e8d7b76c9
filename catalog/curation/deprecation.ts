import type { z } from "zod";
import { type Caller, GUEST } from "../access/caller.ts";
import { hiddenDatasets } from "../access/visibility.ts";
import type { Catalog } from "../catalog.ts";
import { assetById } from "../inventory/assets.ts";
import { matchAssets, resolveAsset } from "../inventory/resolve.ts";
import type { Asset, Deprecation } from "../model/asset.ts";
import { HeliosError } from "../model/errors.ts";
import type { deprecationInput } from "./changes.ts";
import { shownText, WITHHELD } from "./shown-text.ts";
import { deprecationOf, storedValue, type Values } from "./values.ts";

type StoredDeprecation = Values["deprecation"];

/** A stored deprecation as this reader may see it; by default, as anyone may. */
export function deprecationFor(
  catalog: Catalog,
  stored: StoredDeprecation | null | undefined,
  reader: Caller = GUEST,
): Deprecation | null {
  if (!stored) return null;
  const replacement = stored.replacementId ? assetById(catalog, stored.replacementId) : undefined;
  const isShown = replacement && !hiddenDatasets(catalog, reader).has(replacement.datasetId);
  return {
    note: shownText(catalog, reader, stored.note),
    replacement: isShown ? replacement.name : null,
    date: stored.date,
  };
}

export function adviceOn({ date, replacement, note }: Deprecation): string {
  return [date && `It may be removed from ${date}.`, replacement && `Use ${replacement} instead.`, note]
    .filter(Boolean)
    .join(" ");
}

/** An absent part stays as it was. So does what the editor was not shown, unless they put something in its place. */
export function deprecationToStore(
  catalog: Catalog,
  caller: Caller,
  asset: Asset,
  { note, replacement, date }: z.output<typeof deprecationInput>,
): StoredDeprecation {
  const stored = storedValue(catalog, deprecationOf(asset.id))?.value;
  const isRemoved = replacement !== undefined && deprecationFor(catalog, stored, caller)?.replacement;
  const keptId = isRemoved ? null : (stored?.replacementId ?? null);
  return {
    note: stored && note === WITHHELD ? stored.note : (note ?? stored?.note ?? ""),
    replacementId: replacement ? replacementFor(catalog, caller, asset, replacement) : keptId,
    date: date === undefined ? (stored?.date ?? null) : date,
  };
}

function replacementFor(catalog: Catalog, caller: Caller, asset: Asset, name: string): number {
  if (matchAssets(catalog, caller, name).length === 0) {
    throw new HeliosError("invalid", "Nothing in the catalog has the replacement's name.");
  }
  const { id } = resolveAsset(catalog, caller, name);
  if (id === asset.id) throw new HeliosError("invalid", "An asset cannot replace itself.");
  return id;
}
