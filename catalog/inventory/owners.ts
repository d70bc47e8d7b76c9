import type { AssetProfile, Owner } from "#catalog/model/asset.ts";
import type { Facts } from "#catalog/model/facts.ts";
import type { Catalog, Curated, DeclaredWords } from "#catalog/store";
import { type Directory, directoryOf } from "./directory.ts";

export type Ownership = Pick<AssetProfile, "owners" | "ownersFrom" | "ownersIn">;

const OWNER_LABEL = /^((data|business|technical)[_-]?)?owners?([_-](email|\d))?$/i;
const TEAM_LABEL = /^((owner|owning)[_-]?)?team$/i;

export function ownerNamed(catalog: Catalog, name: string): Owner {
  return directoryOf(catalog).owner(name);
}

/** The keys and values of the labels that name an owner. */
export function ownerLabelsIn(labels: Record<string, string> = {}): [key: string, value: string][] {
  return Object.entries(labels).filter(
    ([key, value]) => value && (OWNER_LABEL.test(key) || TEAM_LABEL.test(key)),
  );
}

export function ownerOfLabel(directory: Directory, key: string, value: string): Owner {
  return directory.match(value, TEAM_LABEL.test(key) ? "team" : "person");
}

/** The owners of the asset itself, before any inheritance. Those named in Helios come first, then declared ones, then labels. */
export function directOwnership(
  directory: Directory,
  curated: Curated | undefined,
  facts: Facts,
  declared?: DeclaredWords["owned"],
): Ownership {
  const edited = curated?.owners?.value;
  if (edited) return { owners: edited.map((name) => directory.owner(name)), ownersFrom: "edit" };

  const named =
    declared?.names.map((name) => directory.match(name, "person")) ??
    ownerLabelsIn(facts.labels).map(([key, value]) => ownerOfLabel(directory, key, value));
  const owners = [...new Map(named.map((owner) => [owner.name, owner])).values()];
  return {
    owners,
    ownersFrom: owners.length > 0 ? "source" : null,
    ...(declared && { ownersIn: declared.ownersIn }),
  };
}

export const NOBODY = "";
