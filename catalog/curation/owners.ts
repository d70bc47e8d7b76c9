import type { Catalog } from "../catalog.ts";
import type { Facts } from "../inventory/assets.ts";
import type { AssetProfile, Owner } from "../model/asset.ts";
import type { Curated } from "./values.ts";

export type Ownership = Pick<AssetProfile, "owners" | "ownersFrom">;

export function ownerNamed(_catalog: Catalog, name: string): Owner {
  return { name, type: name.includes("@") ? "person" : "team", title: name };
}

/** The owners of the asset itself, before any inheritance. */
export function directOwnership(catalog: Catalog, curated: Curated | undefined, _facts: Facts): Ownership {
  const edited = curated?.owners?.value;
  if (edited) return { owners: edited.map((name) => ownerNamed(catalog, name)), ownersFrom: "edit" };
  return { owners: [], ownersFrom: null };
}
