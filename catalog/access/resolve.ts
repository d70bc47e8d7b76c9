import { and, sql } from "drizzle-orm";
import type { Asset } from "#catalog/model/asset.ts";
import { spellingsOf } from "#catalog/model/names.ts";
import { familyNameOf } from "#catalog/model/shards.ts";
import { systemOf } from "#catalog/model/systems.ts";
import { assetByName, assetFields, type Catalog, formerlyNamed } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { someOf } from "#catalog/util/format.ts";
import { keyedBy, param, preparedFor } from "#db/queries.ts";
import { assets } from "#db/schema/inventory.ts";
import type { VisibleCatalog } from "./visibility.ts";

const statements = preparedFor((db) => ({
  named: db.select(assetFields).from(assets).where(keyedBy(assets, "name")),
  endingIn: db
    .select(assetFields)
    .from(assets)
    .where(
      and(
        sql`${assets.shortName} = ${param("last")} collate nocase`,
        sql`substr('.' || ${assets.name}, -length(${param("name")}) - 1) = '.' || ${param("name")} collate nocase`,
      ),
    ),
}));

/**
 * All the assets that a typed or pasted name may mean. Stricter interpretations are tried first, and the first that
 * matches wins.
 */
export function matchAssets(catalog: VisibleCatalog, typed: string): Asset[] {
  const { named, endingIn } = statements(catalog.db);
  const spellings = spellingsOf(typed);
  const names = [...spellings, ...spellings.flatMap((name) => familyNameOf(name) ?? [])];

  const readings = [
    (name: string) => named.all({ name }),
    (name: string) => inNamespace(catalog, name),
    (name: string) => formerlyNamed(catalog, name),
    (name: string) => endingIn.all({ name, last: name.slice(name.lastIndexOf(".") + 1) }),
    // The own name of a topic or collection may hold dots.
    (name: string) => endingIn.all({ name, last: name }),
  ];
  for (const lookUp of readings) {
    for (const name of names) {
      const found = lookUp(name);
      if (found.length > 0) return likeliest(found, name);
    }
  }
  return [];
}

function inNamespace(catalog: Catalog, qualified: string): Asset[] {
  const [, namespace, name] = /^(\w+:\/\/[^/]+)\/(.+)$/s.exec(qualified) ?? [];
  const asset = namespace && name && assetByName(catalog, namespace, name);
  return asset ? [asset] : [];
}

function likeliest(found: Asset[], name: string): Asset[] {
  const preferences = [
    (asset: Asset) => asset.name.endsWith(name) || systemOf(asset.namespace).tableCase === "ignored",
    (asset: Asset) => asset.status !== "missing" && asset.status !== "out-of-scope",
    (asset: Asset) => asset.kind !== "dataset",
  ];
  return preferences.reduce((left, prefers) => (left.some(prefers) ? left.filter(prefers) : left), found);
}

const NAMES_TO_OFFER = 5;

/** A hidden asset gives the same error as one that does not exist. */
export function resolveAsset(catalog: VisibleCatalog, typed: string): Asset {
  const [asset, ...others] = matchAssets(catalog, typed);
  if (!asset) throw new HeliosError("not-found", "Nothing in the catalog has that name.");
  if (others.length === 0) return asset;

  const names = [asset, ...others].map(({ name }) => name).sort();
  throw new HeliosError(
    "ambiguous",
    `"${typed}" could mean ${someOf(names, NAMES_TO_OFFER)}. Give the full name.`,
  );
}
