import { and, eq, ne, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import { assets } from "#db/schema/inventory.ts";
import type { Catalog } from "../../catalog.ts";
import type { DatasetFacts } from "../../model/facts.ts";

/**
 * Pairs each table of a linked dataset with the table that it mirrors. BigQuery names the source's project by
 * its number, which the catalog does not know, so every dataset of the right name is taken to be the source.
 */
export function linkedTables(
  { db }: Catalog,
  datasets: Map<number, DatasetFacts>,
): { child: number; parent: number }[] {
  const origin = alias(assets, "origin");
  return [...datasets].flatMap(([id, { linkedFrom }]) => {
    if (!linkedFrom) return [];
    const sourceName = linkedFrom.slice(linkedFrom.lastIndexOf(".") + 1);
    return db
      .select({ child: assets.id, parent: origin.id })
      .from(assets)
      .innerJoin(
        origin,
        and(eq(origin.shortName, sql`${assets.shortName} collate nocase`), eq(origin.dataset, sourceName)),
      )
      .where(and(eq(assets.datasetId, id), ne(origin.datasetId, id)))
      .all();
  });
}
