import { and, eq, lt, ne, sql } from "drizzle-orm";
import { DAY, HISTORY_DAYS } from "#catalog/util/time.ts";
import { assets, foreignKeyTargets, records } from "#db/schema/inventory.ts";
import { writeInBatches } from "#db/write.ts";
import type { Catalog } from "../catalog.ts";
import { retentionTime } from "../clock.ts";
import { dropSchemaIfUnused } from "./records.ts";

/** A daily family leaves a record behind each day. The one whose facts the family shows stays. */
export function pruneShards(catalog: Catalog): Promise<void> {
  const { db } = catalog;
  const longGone = db
    .select({ id: records.id, schemaHash: records.schemaHash })
    .from(assets)
    .crossJoin(records)
    .where(
      and(
        eq(assets.kind, "family"),
        eq(records.assetId, assets.id),
        eq(records.status, "missing"),
        ne(records.id, assets.recordId),
        lt(
          sql`coalesce(${records.modifiedAt}, ${records.createdAt})`,
          retentionTime(catalog) - HISTORY_DAYS * DAY,
        ),
      ),
    )
    .all();
  return writeInBatches(db, longGone, ({ id, schemaHash }) => {
    db.delete(foreignKeyTargets).where(eq(foreignKeyTargets.recordId, id)).run();
    db.delete(records).where(eq(records.id, id)).run();
    if (schemaHash) dropSchemaIfUnused(catalog, schemaHash);
  });
}
