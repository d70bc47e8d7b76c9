import { and, eq, ne } from "drizzle-orm";
import type { Catalog } from "#catalog/store";
import { groupBy } from "#catalog/util/group-by.ts";
import { inListParam, listOf, preparedFor } from "#db/queries.ts";
import { alternatives } from "#db/schema/alternatives.ts";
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
