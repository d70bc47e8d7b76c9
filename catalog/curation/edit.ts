import { resolveAsset, type VisibleCatalog } from "#catalog/access";
import { readProfile, requireEditor } from "#catalog/inventory";
import type { Asset } from "#catalog/model/asset.ts";
import { requireRole } from "#catalog/model/caller.ts";
import { type Changes, changesInput, hasAmendments } from "#catalog/model/changes.ts";
import {
  type Authorship,
  awaitRecordedImport,
  commitEdits,
  type Edit,
  recordEdit,
  requireUnchanged,
  revisionOf,
  wholeOf,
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
  visible: VisibleCatalog,
  name: string,
  changes: Changes,
  options: EditOptions = {},
): Promise<{ revision: number }> {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, "viewer", "edit");
  const change = () => {
    if (hasAmendments(changes)) awaitRecordedImport(catalog);
    const asset = resolveAsset(visible, name);
    changeAsset(visible, asset, changes, options);
    return { revision: revisionOf(catalog, asset.id) };
  };
  return await commitEdits(catalog, change, { overwrites: true });
}

/** Null lifts the deprecation. */
export function deprecateAsset(
  catalog: VisibleCatalog,
  name: string,
  deprecation: NonNullable<Changes["deprecation"]> | null,
  options?: EditOptions,
) {
  return editAsset(catalog, name, { deprecation }, options);
}

/** `editAsset` for use inside `commitEdits`, beside other writes. The caller may see the asset. */
export function changeAsset(
  catalog: VisibleCatalog,
  asset: Asset,
  changes: Changes,
  options: EditOptions = {},
): void {
  const edits = editsOf(catalog, asset, parseInput(changesInput, changes));
  applyEdits(catalog, asset.id, edits, options);
}

/** Checks permission and conflicts, then records the edits of one asset. */
export function applyEdits(
  visible: VisibleCatalog,
  assetId: number,
  edits: Edit[],
  { seen, onlyAt, ...authorship }: EditOptions = {},
): void {
  const catalog = wholeOf(visible);
  const profile = readProfile(catalog, assetId);
  requireEditor(
    visible.caller,
    profile,
    edits.map(({ field }) => field),
  );
  if (onlyAt && !onlyAt.includes(revisionOf(catalog, assetId))) {
    throw new HeliosError(
      "stale",
      `${profile.name} was edited after you read it. Read it again, then retry.`,
    );
  }
  for (const edit of edits) {
    if (seen !== undefined && !edit.isAmendment) requireUnchanged(catalog, edit, seen);
    recordEdit(catalog, edit, { ...authorship, author: visible.caller.id });
  }
}
