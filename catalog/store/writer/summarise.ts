import { desc, getTableColumns, sql } from "drizzle-orm";
import type { Asset, AssetStatus } from "#catalog/model/asset.ts";
import { respellings } from "#catalog/model/column-names.ts";
import { keyedBy, param, params, preparedFor } from "#db/queries.ts";
import { assets, datasetTotals, records } from "#db/schema/inventory.ts";
import { columnsOfSchema } from "../assets.ts";
import type { Catalog } from "../catalog.ts";
import { latestNow } from "../clock.ts";
import { followRespellings } from "../curated-values.ts";
import { markChanged } from "../feed.ts";
import { recordEvent, recordSize } from "../history.ts";
import { diffSchemas } from "../schema-diff.ts";
import { familyNameFor } from "./identity.ts";

const { facts, hash, version, ...summaryFields } = getTableColumns(records);
type RecordSummary = Pick<typeof records.$inferSelect, keyof typeof summaryFields>;

const SUMMARY = [
  "kind",
  "familyName",
  "status",
  "statusSince",
  "recordId",
  "schemaHash",
  "modifiedAt",
  "rowCount",
  "sizeBytes",
  "columnCount",
  "shardCount",
] as const;

const statements = preparedFor((db) => ({
  asset: db.select().from(assets).where(keyedBy(assets, "id")),
  records: db
    .select(summaryFields)
    .from(records)
    .where(keyedBy(records, "assetId"))
    .orderBy(desc(records.tableName)),
  save: db
    .update(assets)
    .set(Object.fromEntries(SUMMARY.map((name) => [name, param(name)])))
    .where(keyedBy(assets, "id")),
  addToTotals: db
    .insert(datasetTotals)
    .values(params("datasetId", "status", "assetCount", "sizeBytes"))
    .onConflictDoUpdate({
      target: [datasetTotals.datasetId, datasetTotals.status],
      set: {
        assetCount: sql`asset_count + excluded.asset_count`,
        sizeBytes: sql`size_bytes + excluded.size_bytes`,
      },
    }),
}));

// Which status wins when records disagree. Among one source's shards, expired ones say nothing about those that it no
// longer crawls. Among sources, one that still crawls the table outranks one that does not.
const AMONG_SHARDS: AssetStatus[] = ["present", "unreachable", "declared", "out-of-scope", "missing"];
const AMONG_SOURCES: AssetStatus[] = ["present", "unreachable", "missing", "declared", "out-of-scope"];

function firstBy(order: AssetStatus[], candidates: RecordSummary[]): RecordSummary {
  return candidates.reduce((best, next) =>
    order.indexOf(next.status) < order.indexOf(best.status) ? next : best,
  );
}

function leadingRecord(all: RecordSummary[]): RecordSummary {
  const crawled = all.filter(({ isDeclaration }) => !isDeclaration);
  const newestFirst = crawled.length > 0 ? crawled : all;
  const sources = [...new Set(newestFirst.map(({ source }) => source))];
  const leaders = sources.map((source) =>
    firstBy(
      AMONG_SHARDS,
      newestFirst.filter((record) => record.source === source),
    ),
  );
  return firstBy(AMONG_SOURCES, leaders);
}

function combine<Field extends string>(
  rows: Record<Field, number | null>[],
  field: Field,
  merge: typeof add,
) {
  const known = rows.map((row): number | null => row[field]).filter((value) => value !== null);
  return known.length === 0 ? null : known.reduce((a, b) => merge(a, b));
}

const add = (a: number, b: number) => a + b;

/**
 * Brings an asset's row, totals and history in line with its records. An asset first seen at or after
 * `newSince` is still being discovered, shard by shard, so its differences are not yet history.
 */
export function summariseAsset(catalog: Catalog, id: number, newSince: number): void {
  const run = statements(catalog.db);
  const before = run.asset.get({ id });
  const all = run.records.all({ assetId: id });
  if (!before || all.length === 0) return;

  const leader = leadingRecord(all);
  const shards = all.filter(
    ({ source, status }) =>
      source === leader.source && (status === leader.status || status === "unreachable"),
  );
  const isFamily = before.kind === "family";
  const after = {
    ...before,
    kind: isFamily ? before.kind : leader.kind,
    familyName: isFamily ? before.familyName : familyNameFor(before.shortName, leader.kind),
    status: leader.status,
    statusSince: leader.status === before.status ? before.statusSince : latestNow(catalog),
    recordId: leader.id,
    schemaHash: leader.schemaHash,
    columnCount: leader.columnCount,
    shardCount: isFamily && !leader.isDeclaration ? shards.length : 0,
    modifiedAt: combine(shards, "modifiedAt", Math.max),
    rowCount: combine(shards, "rowCount", add),
    sizeBytes: combine(shards, "sizeBytes", add),
  };
  run.save.run(after);
  markChanged(catalog, id);

  const wasSummarised = before.recordId !== null;
  if (wasSummarised) addToTotals(catalog, before, -1);
  addToTotals(catalog, after, 1);
  if (after.rowCount !== before.rowCount || after.sizeBytes !== before.sizeBytes)
    recordSize(catalog, id, after);
  if (!wasSummarised || before.firstSeenAt >= newSince) return;

  if (after.status !== before.status) {
    recordEvent(catalog, id, { type: "status", from: before.status, to: after.status });
  }
  if (after.schemaHash === before.schemaHash) return;

  const formerColumns = columnsOfSchema(catalog, before.schemaHash);
  const columns = columnsOfSchema(catalog, after.schemaHash);
  followRespellings(catalog, id, respellings(formerColumns, columns));
  // Declared columns may be only a subset, so a difference from them is not a schema change.
  const wasCrawled = all.some(({ id, isDeclaration }) => id === before.recordId && !isDeclaration);
  const changes = wasCrawled ? diffSchemas(formerColumns, columns) : [];
  if (changes.length > 0) recordEvent(catalog, id, { type: "schema", changes });
}

function addToTotals({ db }: Catalog, { kind, datasetId, status, sizeBytes }: Asset, sign: 1 | -1): void {
  if (kind === "dataset" || kind === "routine") return;
  statements(db).addToTotals.run({ datasetId, status, assetCount: sign, sizeBytes: sign * (sizeBytes ?? 0) });
}
