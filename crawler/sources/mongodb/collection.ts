import { BSON, type CollectionInfo } from "mongodb";
import { HeliosError } from "#catalog/model/errors.ts";
import type { Column, TableFacts } from "#catalog/model/facts.ts";
import type { TableRef } from "#catalog/model/names.ts";
import type { InventoryRecord } from "#catalog/model/source.ts";
import { count, isObject, type JsonObject, object, objects, text } from "../shared/json.ts";
import { isAbsent, isDenied } from "../upstream/failures.ts";
import { jsonSchemaColumns } from "../upstream/json-schema.ts";
import { unreadable } from "../upstream/records.ts";
import { documentColumns } from "./documents.ts";
import { mergeColumns, withUnsampled } from "./merge.ts";
import { fieldFinder, type Session, sampleOf } from "./sample.ts";

export async function readCollection(
  session: Session,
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
    // One broken view or slow collection spares the others. A lost server would fail them all, one by one.
    if (!(error instanceof HeliosError)) throw error;
    await session.ask((client) => client.db("admin").command({ ping: 1 }));
    return unreadable(ref, error.message);
  }
}

async function sizeOf({ ask, maxTimeMS }: Session, { dataset, table }: TableRef) {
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
