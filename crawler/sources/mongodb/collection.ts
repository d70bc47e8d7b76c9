import { BSON, type CollectionInfo } from "mongodb";
import type { Column, TableFacts } from "#catalog/model/facts.ts";
import type { TableRef } from "#catalog/model/names.ts";
import type { InventoryRecord } from "#catalog/model/source.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { count, isObject, type JsonObject, object, objects, text } from "../shared/json.ts";
import { isAbsent, isDenied } from "../upstream/failures.ts";
import { jsonSchemaColumns } from "../upstream/json-schema.ts";
import { ANY_KEY } from "../upstream/nested-columns.ts";
import { unreadable } from "../upstream/records.ts";
import { documentColumns } from "./documents.ts";
import { fieldFinder, type SampleContext, sampleOf } from "./sample.ts";

const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf(".")));
const isEntry = (path: string) => path.split(".").at(-1) === ANY_KEY;

/** Adds the other columns that `leading` lacks, each under its parent. Nothing but `*` goes under a map. */
function mergeColumns(leading: Column[], others: Column[]): Column[] {
  const merged = new Map(leading.map((column) => [column.path, column]));
  for (const column of others) {
    const parent = merged.get(parentOf(column.path));
    const fits = parent
      ? parent.type.includes(isEntry(column.path) ? "map" : "object")
      : parentOf(column.path) === "";
    if (fits && !merged.has(column.path)) merged.set(column.path, column);
  }
  const placeOf = ({ path }: Column) => (merged.has(parentOf(path)) ? parentOf(path) : undefined);
  const children = groupBy([...merged.values()].map((column) => [placeOf(column), column] as const));
  const below = (path?: string): Column[] =>
    (children.get(path) ?? []).flatMap((it) => [it, ...below(it.path)]);
  return below();
}

/**
 * A sample may miss a known field or type, and reporting it gone would raise alerts. So a field stays unless the server
 * finds it in no document, and a type stays unless a new one appears.
 */
export async function withUnsampled(
  sampled: Column[],
  known: Column[],
  mayExist: (path: string) => Promise<boolean>,
): Promise<Column[]> {
  const before = new Map(known.map((column) => [column.path, column]));
  const steady = sampled.map((column) => {
    const old = before.get(column.path);
    const types = column.type.split(" | ");
    const saysLess = old && types.every((type) => ["null", "any", ...old.type.split(" | ")].includes(type));
    const keepsMode = column.type === "null" && old?.mode === "repeated";
    return saysLess ? { ...column, type: old.type, mode: keepsMode ? old.mode : column.mode } : column;
  });

  const seen = new Set(sampled.map(({ path }) => path));
  const unseen: Column[] = [];
  for (const { path, type, mode } of mergeColumns(steady, known)) {
    if (seen.has(path)) continue;
    if (path.split(".").includes(ANY_KEY) || (await mayExist(path)))
      unseen.push({ path, type, mode: mode === "repeated" ? mode : undefined });
  }
  return mergeColumns(steady, unseen);
}

export async function readCollection(
  session: SampleContext,
  ref: TableRef,
  { type = "collection", options = {}, info }: CollectionInfo,
  known: Column[],
): Promise<InventoryRecord[]> {
  const schema = objects([options.validator, ...objects(options.validator?.$and)])
    .map(({ $jsonSchema }) => $jsonSchema)
    .find(isObject);
  try {
    const { documents, isWhole } = await sampleOf(session, ref, type);
    const found = mergeColumns(schema ? jsonSchemaColumns(schema) : [], documentColumns(documents));
    const columns =
      isWhole || session.sampleSize === 0
        ? found
        : await withUnsampled(found, known, fieldFinder(session, ref));
    const facts: TableFacts =
      type === "view"
        ? { kind: "view", view: viewOf(ref, options) }
        : {
            kind: "collection",
            nativeId: info?.uuid?.toString("hex"),
            description: text(schema?.description),
            primaryKey: type === "collection" ? ["_id"] : undefined,
            ...(await sizeOf(session, ref)),
          };
    return [{ type: "table", ref, facts, columns }];
  } catch (error) {
    // Skip one broken view or slow collection. If the server is lost, stop: every other collection would fail too.
    if (!(error instanceof HeliosError)) throw error;
    await session.ask((client) => client.db("admin").command({ ping: 1 }));
    return unreadable(ref, error.message);
  }
}

async function sizeOf({ ask, maxTimeMS }: SampleContext, { dataset, table }: TableRef) {
  const pipeline = [
    { $collStats: { storageStats: {} } },
    { $project: { count: "$storageStats.count", size: "$storageStats.size" } },
  ];
  try {
    const shards = await ask((client) =>
      client.db(dataset).collection(table).aggregate(pipeline, { maxTimeMS }).toArray(),
    );
    const total = (key: string) => count(shards.reduce((sum, shard) => sum + Number(shard[key]), 0));
    return { rowCount: total("count"), sizeBytes: total("size") };
  } catch (error) {
    if (isDenied(error) || isAbsent(error)) return {};
    throw error;
  }
}

function viewOf({ dataset }: TableRef, { viewOn, pipeline = [] }: JsonObject): TableFacts["view"] {
  if (typeof viewOn !== "string") return undefined;
  const stages = BSON.EJSON.stringify(pipeline, undefined, 2);
  return {
    sql: `db.getCollection(${JSON.stringify(viewOn)}).aggregate(${stages})`,
    reads: [...new Set([viewOn, ...collectionsIn(pipeline)])].map((table) => ({ dataset, table })),
  };
}

function collectionsIn(pipeline: unknown): string[] {
  return objects(pipeline).flatMap(({ $lookup, $graphLookup, $unionWith, $facet }) => {
    const { from, coll, pipeline: inner } = object($lookup ?? $graphLookup ?? $unionWith);
    const named = text(from ?? coll ?? $unionWith);
    return [...(named ? [named] : []), ...[inner, ...Object.values(object($facet))].flatMap(collectionsIn)];
  });
}
