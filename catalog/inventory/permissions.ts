import type { AssetProfile } from "#catalog/model/asset.ts";
import { type Caller, hasRole, requireRole } from "#catalog/model/caller.ts";
import type { Field } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";

type Owned = Pick<AssetProfile, "owners">;

/** In person or through a team, directly or by inheritance from the dataset. */
export function isOwner(caller: Caller, { owners }: Owned): boolean {
  return owners.some(({ name, type }) =>
    type === "team" ? caller.teams.includes(name) : caller.id === name,
  );
}

export function canEdit(caller: Caller, asset: Owned): boolean {
  return hasRole(caller, "steward") || (hasRole(caller, "viewer") && isOwner(caller, asset));
}

/** Certification is the company's word on an asset, so owners cannot give it to themselves. */
export function requireEditor(caller: Caller, asset: Owned & { name: string }, field?: Field): void {
  requireRole(caller, "viewer", "edit");
  if (field === "certified") requireRole(caller, "steward", "certify assets");
  if (canEdit(caller, asset)) return;
  throw new HeliosError("forbidden", `Only stewards and the owners of ${asset.name} can edit it.`);
}
