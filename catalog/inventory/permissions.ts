import type { AssetProfile } from "#catalog/model/asset.ts";
import { type Caller, hasRole, requireRole } from "#catalog/model/caller.ts";
import { type Field, fieldNamed } from "#catalog/model/fields/registry.ts";
import { HeliosError } from "#catalog/util/errors.ts";

type Owned = Pick<AssetProfile, "owners">;

/** In person or through a team, directly or by inheritance from the dataset. */
export function isOwner(caller: Caller, { owners }: Owned): boolean {
  return owners.some(({ name, type }) =>
    type === "team" ? caller.teams.includes(name) : caller.id === name,
  );
}

/** Without a field, whether they may edit any at all. */
export function canEdit(caller: Caller, asset: Owned, field?: Field): boolean {
  const ownersMay = hasRole(caller, "viewer") && !(field && fieldNamed(field).stewardsOnly);
  return hasRole(caller, "steward") || (ownersMay && isOwner(caller, asset));
}

export function requireEditor(caller: Caller, asset: Owned & { name: string }, fields: Field[] = []): void {
  requireRole(caller, "viewer", "edit");
  for (const { stewardsOnly } of fields.map(fieldNamed)) {
    if (stewardsOnly) requireRole(caller, "steward", stewardsOnly);
  }
  if (canEdit(caller, asset)) return;
  throw new HeliosError("forbidden", `Only stewards and the owners of ${asset.name} can edit it.`);
}
