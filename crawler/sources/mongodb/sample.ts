import { BSON, type Document, type FindOptions, type MongoClient, MongoServerError } from "mongodb";
import type { TableRef } from "#catalog/model/names.ts";
import type { RunRequest } from "../upstream/database-source.ts";

/** From each end of a collection. */
const MAX_BYTES = 8 * 2 ** 20;
const SEARCH_MS = 1_000;
const TIME_LIMIT_EXPIRED = 50;

export interface SampleContext {
  ask: RunRequest<MongoClient>;
  maxTimeMS: number;
  sampleSize: number;
}

/** The oldest and the newest documents. A random sample would make rare fields come and go between crawls. */
export async function sampleOf(session: SampleContext, ref: TableRef, type: string) {
  const { sampleSize } = session;
  if (sampleSize === 0) return { documents: [], isWhole: false };
  // Views and time series cannot be read backwards.
  if (type !== "collection") return readSome(session, ref, { limit: sampleSize });

  const limit = Math.ceil(sampleSize / 2);
  const oldest = await readSome(session, ref, { limit, hint: { $natural: 1 } });
  if (oldest.isWhole || limit === sampleSize) return oldest;
  const newest = await readSome(session, ref, { limit: sampleSize - limit, hint: { $natural: -1 } });
  const both = [...oldest.documents, ...newest.documents.reverse()];
  const distinct = new Map(
    both.map((document) => [BSON.EJSON.stringify(document._id ?? null, { relaxed: false }), document]),
  );
  return { documents: [...distinct.values()], isWhole: distinct.size < both.length };
}

function readSome(
  { ask, maxTimeMS }: SampleContext,
  { dataset, table }: TableRef,
  options: FindOptions & { limit: number },
) {
  const exactTypes = { promoteValues: false, bsonRegExp: true, enableUtf8Validation: false };
  return ask(async (client) => {
    const cursor = client
      .db(dataset)
      .collection(table)
      .find({}, { ...options, ...exactTypes, maxTimeMS });
    const documents: Document[] = [];
    let bytes = 0;
    for await (const document of cursor) {
      documents.push(document);
      bytes += BSON.calculateObjectSize(document);
      if (bytes > MAX_BYTES) return { documents, isWhole: false };
    }
    return { documents, isWhole: documents.length < options.limit };
  });
}

/** Tells whether any document may still have a field. Once a search has run out of time, no more are tried. */
export function fieldFinder({ ask }: SampleContext, { dataset, table }: TableRef) {
  let isTooLarge = false;
  return async (path: string): Promise<boolean> =>
    isTooLarge ||
    ask(async (client) => {
      try {
        const options = { projection: { _id: 1 }, maxTimeMS: SEARCH_MS };
        return (
          (await client
            .db(dataset)
            .collection(table)
            .findOne({ [path]: { $exists: true } }, options)) !== null
        );
      } catch (error) {
        if (!(error instanceof MongoServerError && error.code === TIME_LIMIT_EXPIRED)) throw error;
        isTooLarge = true;
        return true;
      }
    });
}
