import { resolveAsset } from "#catalog/access";
import { readProfile, requireEditor } from "#catalog/inventory";
import type { Asset } from "#catalog/model/asset.ts";
import { type Caller, requireRole } from "#catalog/model/caller.ts";
import { type Changes, changesInput } from "#catalog/model/changes.ts";
import {
  type Authorship,
  type Catalog,
  commitEdits,
  type Edit,
  recordEdit,
  requireUnchanged,
  revisionOf,
} from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { parseInput } from "#catalog/util/validation.ts";
import { editsOf } from "./edits-of.ts";

interface EditOptions extends Omit<Authorship, "author"> {
  /** The revision that the editor was looking at. A field that has changed since is not overwritten. */
  seen?: number;
  /** Refuses the edit unless the asset is still at one of these revisions. */
  onlyAt?: number[];
}

/** Changes any of an asset's curated fields, wholly or not at all. */
export async function editAsset(
  catalog: Catalog,
  caller: Caller,
  name: string,
  changes: Changes,
  options: EditOptions = {},
): Promise<{ revision: number }> {
  requireRole(caller, "viewer", "edit");
  return await commitEdits(catalog, () => {
    const asset = resolveAsset(catalog, caller, name);
    changeAsset(catalog, caller, asset, changes, options);
    return { revision: revisionOf(catalog, asset.id) };
  });
}

/** Null lifts the deprecation. */
export function deprecateAsset(
  catalog: Catalog,
  caller: Caller,
  name: string,
  deprecation: NonNullable<Changes["deprecation"]> | null,
  options?: EditOptions,
) {
  return editAsset(catalog, caller, name, { deprecation }, options);
}

/** `editAsset` for use inside `commitEdits`, beside other writes. The caller may see the asset. */
export function changeAsset(
  catalog: Catalog,
  caller: Caller,
  asset: Asset,
  changes: Changes,
  options: EditOptions = {},
): void {
  const edits = editsOf(catalog, caller, asset, parseInput(changesInput, changes));
  applyEdits(catalog, caller, asset.id, edits, options);
}

/** Checks permission and conflicts, then records the edits of one asset. */
export function applyEdits(
  catalog: Catalog,
  caller: Caller,
  assetId: number,
  edits: Edit[],
  { seen, onlyAt, ...authorship }: EditOptions = {},
): void {
  const profile = readProfile(catalog, assetId);
  requireEditor(caller, profile, edits.find(({ field }) => field === "certified")?.field);
  if (onlyAt && !onlyAt.includes(revisionOf(catalog, assetId))) {
    throw new HeliosError(
      "stale",
      `${profile.name} was edited after you read it. Read it again, then retry.`,
    );
  }
  for (const edit of edits) {
    if (seen !== undefined && !edit.isAmendment) requireUnchanged(catalog, edit, seen);
    recordEdit(catalog, edit, { ...authorship, author: caller.id });
  }
}
