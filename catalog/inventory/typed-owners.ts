// People and teams as someone types them: whom a name means, whom to offer, and which names fit nobody.
import { and, eq, gt, notInArray } from "drizzle-orm";
import type { VisibleCatalog } from "#catalog/access";
import type { Owner } from "#catalog/model/asset.ts";
import type { Catalog } from "#catalog/store";
import { isMisspelt } from "#catalog/util/edit-distance.ts";
import { holdingTotals } from "#db/schema/stewardship.ts";
import { bare, directoryOf } from "./directory.ts";
import { NOBODY } from "./owners.ts";

type OwnerType = Owner["type"];

/** For every name that a person types. One that fits nobody stands as it is, in lower case. */
export function resolveOwner(catalog: Catalog, typed: string, only?: OwnerType): Owner {
  return directoryOf(catalog).resolve(typed, only);
}

/** For looking at what someone owns. A name that owns something as it is spelt means that owner, whoever is like it. */
export function resolveHolder(catalog: Catalog, name: string): Owner {
  const holds = and(eq(holdingTotals.holder, name), gt(holdingTotals.assets, 0));
  const isHolder = catalog.db.select().from(holdingTotals).where(holds).get();
  return isHolder ? directoryOf(catalog).owner(name) : resolveOwner(catalog, name);
}

export function resolveTeams(catalog: Catalog, typed: string[]): string[] {
  return [...new Set(typed.map((name) => resolveOwner(catalog, name, "team").name))];
}

/** The directory, and those whom only a label or an edit names, if they own something that the caller sees. */
function knownOwners(catalog: VisibleCatalog) {
  const directory = directoryOf(catalog);
  const holders = catalog.db
    .selectDistinct({ name: holdingTotals.holder })
    .from(holdingTotals)
    .where(and(gt(holdingTotals.assets, 0), notInArray(holdingTotals.holder, ["*", NOBODY])))
    .all();
  const names = new Set([...directory.names(), ...holders.map(({ name }) => name)]);
  return [...names].map((name) => {
    const owner = directory.owner(name);
    return { owner, name: bare(name), title: bare(owner.title) };
  });
}

const knownOfType = (catalog: VisibleCatalog, only?: OwnerType) =>
  knownOwners(catalog).filter(({ owner }) => !only || owner.type === only);

/** For a picker: those whose name or title holds the text. */
export function suggestOwners(
  catalog: VisibleCatalog,
  { q, limit, type }: { q: string; limit: number; type?: OwnerType },
): Owner[] {
  const wanted = bare(q);
  const starts = ({ title }: { title: string }) => Number(title.startsWith(wanted));
  return knownOfType(catalog, type)
    .filter(({ name, title }) => name.includes(wanted) || title.includes(wanted))
    .sort((a, b) => starts(b) - starts(a))
    .slice(0, limit)
    .map(({ owner }) => owner);
}

export interface UnknownOwner {
  name: string;
  /** Who may be meant. */
  resembles: Owner[];
  /** Never said of an address, as colleagues' addresses often differ by a letter. */
  isLikelyTypo: boolean;
}

const RESEMBLING_SHOWN = 3;

/** `squad-a` and `tier2` are siblings of `squad-b` and `tier1`, and not slips of the hand. */
const withoutOrdinals = (name: string) => bare(name.replace(/\d+|(?<![\p{L}])\p{L}{1,2}(?![\p{L}])/gu, ""));

/** Those of the typed names that fit nobody. They are allowed, since people own data before they first sign in. */
export function unknownOwners(catalog: VisibleCatalog, typed: string[], only?: OwnerType): UnknownOwner[] {
  if (typed.length === 0) return [];
  const known = knownOfType(catalog, only);
  const names = new Set(typed.map((name) => resolveOwner(catalog, name, only).name));
  for (const { owner } of known) names.delete(owner.name);
  return [...names].map((name) => {
    const [key, stem] = [bare(name), withoutOrdinals(name)];
    const isSibling = (other: string) => withoutOrdinals(other) === stem && bare(other) !== key;
    const resembles = known
      .filter((it) => (isMisspelt(key, it.name) || isMisspelt(key, it.title)) && !isSibling(it.owner.name))
      .slice(0, RESEMBLING_SHOWN)
      .map(({ owner }) => owner);
    return { name, resembles, isLikelyTypo: resembles.length > 0 && !name.includes("@") };
  });
}

export function describeUnknown({ name, resembles }: UnknownOwner): string {
  const meant = resembles.map((it) => (it.title === it.name ? it.name : `${it.title} (${it.name})`));
  return `Helios knows nobody named "${name}".${meant.length > 0 ? ` Did you mean ${meant.join(" or ")}?` : ""}`;
}
