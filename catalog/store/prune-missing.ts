import { and, eq, lt, ne, not, notExists, sql } from "drizzle-orm";
import type { Facts } from "#catalog/model/facts.ts";
import { DAY, HISTORY_DAYS } from "#catalog/util/time.ts";
import { curatedValues } from "#db/schema/curation.ts";
import { assets, records, sizeHistory } from "#db/schema/inventory.ts";
import { writeInBatches } from "#db/write.ts";
import type { Catalog } from "./catalog.ts";
import { retentionTime } from "./clock.ts";
import { markChanged } from "./feed.ts";
import { dropSchemaIfUnused, indexFacts } from "./writer/records.ts";

/** A daily family leaves a record behind each day. The one whose facts the family shows stays. */
export function pruneShards(catalog: Catalog): Promise<void> {
  const { db } = catalog;
  const longGone = db
    .select({ id: records.id, assetId: assets.id, schemaHash: records.schemaHash })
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
  return writeInBatches(db, longGone, ({ id, assetId, schemaHash }) => {
    indexFacts(catalog, id, assetId, {});
    db.delete(records).where(eq(records.id, id)).run();
    if (schemaHash) dropSchemaIfUnused(catalog, schemaHash);
  });
}

/** No crawl's hash equals this, so a table that comes back is stored whole again. */
const NO_HASH = "";

/**
 * Cuts the records of assets that went long ago down to what their pages need. One whose columns people have
 * written about stays whole, since those words are shown beside the columns.
 */
export function pruneMissing(catalog: Catalog): Promise<void> {
  const { db } = catalog;
  const columnEdits = db
    .select()
    .from(curatedValues)
    .where(and(eq(curatedValues.assetId, assets.id), ne(curatedValues.columnKey, "")));
  const longGone = db
    .select({ id: records.id, assetId: assets.id })
    .from(assets)
    .crossJoin(records)
    .where(
      and(
        eq(assets.status, "missing"),
        lt(assets.statusSince, retentionTime(catalog) - HISTORY_DAYS * DAY),
        eq(records.assetId, assets.id),
        eq(records.status, "missing"),
        not(records.isDeclaration),
        ne(records.hash, NO_HASH),
        notExists(columnEdits),
      ),
    )
    .all();

  return writeInBatches(db, longGone, ({ id, assetId }) => {
    const record = db.select().from(records).where(eq(records.id, id)).get();
    if (!record) return;
    const { kind, title, description, location, createdAt, modifiedAt } = record.facts as Facts;
    const facts = { kind, title, description, location, createdAt, modifiedAt };
    const noColumns = { schemaHash: null, columnCount: 0 };
    db.update(records)
      .set({ facts, hash: NO_HASH, version: null, ...noColumns })
      .where(eq(records.id, id))
      .run();
    db.update(assets)
      .set(noColumns)
      .where(and(eq(assets.id, assetId), eq(assets.recordId, id)))
      .run();
    db.delete(sizeHistory).where(eq(sizeHistory.assetId, assetId)).run();
    indexFacts(catalog, id, assetId, facts);
    if (record.schemaHash) dropSchemaIfUnused(catalog, record.schemaHash);
    // Lineage follows the feed, and drops what it traced from the view's SQL.
    markChanged(catalog, assetId);
  });
}
