import { and, eq, ne } from "drizzle-orm";
import type { Catalog } from "#catalog/store";
import { groupBy } from "#catalog/util/group-by.ts";
import { inListParam, keyedBy, listOf, preparedFor } from "#db/queries.ts";
import { alternatives, tableLinks } from "#db/schema/alternatives.ts";
import { assets } from "#db/schema/inventory.ts";

export type Alternative = Pick<typeof alternatives.$inferSelect, "id" | "mainId" | "reason">;

const fields = { id: alternatives.id, mainId: alternatives.mainId, reason: alternatives.reason };

const statements = preparedFor((db) => ({
  byId: db.select(fields).from(alternatives).where(inListParam(alternatives.id, "ids")),
  byMain: db
    .select({ ...fields, name: assets.name })
    .from(alternatives)
    .innerJoin(assets, eq(assets.id, alternatives.id))
    .where(and(inListParam(alternatives.mainId, "ids"), ne(assets.status, "missing")))
    .orderBy(assets.name),
  backing: db
    .select({ id: assets.id })
    .from(tableLinks)
    .innerJoin(assets, eq(assets.id, tableLinks.backingId))
    .where(and(keyedBy(tableLinks, "assetId"), ne(assets.status, "missing"))),
}));

/** By id, for those of these assets that are an alternative of another. */
export function mainsOf({ db }: Catalog, ids: Iterable<number>): Map<number, Alternative> {
  return new Map(
    statements(db)
      .byId.all({ ids: listOf(ids) })
      .map((row) => [row.id, row]),
  );
}

/** By main, its alternatives that are not missing. */
export function alternativesOf({ db }: Catalog, mainIds: Iterable<number>) {
  return groupBy(
    statements(db)
      .byMain.all({ ids: listOf(mainIds) })
      .map((row) => [row.mainId, row]),
  );
}

/** What a view passes through, nearest first, as far as it may be seen. Views may form a cycle. */
export function backingsOf({ db }: Catalog, viewId: number): number[] {
  const chain = new Set([viewId]);
  for (const assetId of chain) chain.add(statements(db).backing.get({ assetId })?.id ?? viewId);
  return [...chain].slice(1);
}
