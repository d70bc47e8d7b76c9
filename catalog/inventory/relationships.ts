import { and, count, eq, inArray } from "drizzle-orm";
import { hiddenByName, resolveAsset, type VisibleCatalog } from "#catalog/access";
import type { Asset } from "#catalog/model/asset.ts";
import type { ForeignKey } from "#catalog/model/facts.ts";
import { fullName, splitName } from "#catalog/model/names.ts";
import { assetByName, assetFields, crawledFacts, wholeOf } from "#catalog/store";
import { preparedFor, unindexed } from "#db/queries.ts";
import { assets, foreignKeyTargets } from "#db/schema/inventory.ts";
import { LISTED } from "./browse.ts";

const REFERRERS_SHOWN = 100;

/** A foreign key seen from one of its ends. `from` is always the column that holds the reference. */
export interface Relationship extends ForeignKey {
  /** The other end, or null where it is not in the catalog. */
  asset: Pick<Asset, "name" | "kind" | "dataset" | "shortName"> | null;
}

const isReferredTo = preparedFor((db) =>
  db.$prepare<[string]>("select 1 from foreign_key_targets where target = ?"),
);

const linkTo = ({ name, kind, dataset, shortName }: Asset) => ({ name, kind, dataset, shortName });

/** The asset's own foreign keys, without those that lead to a table which the caller may not see. */
export function visibleForeignKeys(catalog: VisibleCatalog, { id, namespace }: Asset): ForeignKey[] {
  const isHidden = hiddenByName(catalog);
  return (crawledFacts(catalog, id).foreignKeys ?? []).filter(
    ({ table }) => !isHidden(assetByName(wholeOf(catalog), namespace, table) ?? splitName(namespace, table)),
  );
}

/** The tables to which an asset's foreign keys lead, and the first of those whose keys lead to it. */
export function readRelationships(catalog: VisibleCatalog, name: string) {
  const { db } = catalog;
  const asset = resolveAsset(catalog, name);
  const references = visibleForeignKeys(catalog, asset).map((key): Relationship => {
    const target = assetByName(catalog, asset.namespace, key.table);
    return { ...key, asset: target ? linkTo(target) : null };
  });

  const nameOf = (it: Asset) => fullName({ ...it, table: it.shortName });
  if (!isReferredTo(db).get(nameOf(asset))) return { references, referencedBy: [], moreReferrers: 0 };
  const isShownRecord = and(
    eq(assets.id, foreignKeyTargets.assetId),
    eq(assets.recordId, foreignKeyTargets.recordId),
  );
  const leadsHere = and(
    eq(foreignKeyTargets.target, nameOf(asset)),
    eq(unindexed(assets.namespace), asset.namespace),
    inArray(assets.status, LISTED),
  );
  const referrers = db
    .select(assetFields)
    .from(foreignKeyTargets)
    .innerJoin(assets, isShownRecord)
    .where(leadsHere)
    .orderBy(unindexed(assets.name))
    .limit(REFERRERS_SHOWN)
    .all();
  const referencedBy = referrers.flatMap((referrer) =>
    (crawledFacts(catalog, referrer.id).foreignKeys ?? [])
      .filter(({ table }) => table === nameOf(asset))
      .map(({ columns }): Relationship => ({ table: nameOf(referrer), columns, asset: linkTo(referrer) })),
  );
  const countAll = () =>
    db.select({ n: count() }).from(foreignKeyTargets).innerJoin(assets, isShownRecord).where(leadsHere).get()
      ?.n ?? 0;
  return {
    references,
    referencedBy,
    moreReferrers: referrers.length < REFERRERS_SHOWN ? 0 : countAll() - referrers.length,
  };
}

export type Relationships = ReturnType<typeof readRelationships>;
