import type { CollectionInfo, MongoClient } from "mongodb";
import type { DatasetRef } from "#catalog/model/names.ts";
import type { InventoryRecord } from "#catalog/model/source.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { inGroups } from "#catalog/util/pacing.ts";
import type { ReadContext } from "../upstream/database-source.ts";
import { isDenied } from "../upstream/failures.ts";
import { listedCompletely, unreadable } from "../upstream/records.ts";
import { readCollection } from "./collection.ts";
import type { SampleContext } from "./sample.ts";

export const COLLECTIONS_AT_ONCE = 4;

export async function* readServer(
  session: SampleContext,
  reading: ReadContext,
  only: string | undefined,
): AsyncGenerator<InventoryRecord> {
  const { ask, maxTimeMS } = session;
  const { databases } = await ask((client) =>
    client.db("admin").admin().listDatabases({ nameOnly: true, authorizedDatabases: true, maxTimeMS }),
  );
  const listed = databases.map(({ name }) => name);
  const known = reading.knownDatasets().map(({ dataset }) => dataset);
  if (only && !listed.includes(only) && !known.includes(only))
    throw new HeliosError("not-found", `MongoDB has no database ${only}, or the account may not see it.`);

  // The listing lacks what the account may not see, so a database that was known is asked for by name.
  for (const name of new Set([...listed, ...known])) {
    const ref = reading.datasetRef(name);
    if (reading.covers(ref)) yield* readDatabase(session, reading, ref);
  }
}

async function* readDatabase(
  session: SampleContext,
  reading: ReadContext,
  ref: DatasetRef,
): AsyncGenerator<InventoryRecord> {
  const { collections, isComplete, denial } = await listCollections(session, ref.dataset);
  if (denial) return yield* unreadable(ref, denial);
  if (collections.length > 0) yield { type: "dataset", ref, facts: {} };

  const wanted = collections
    .filter(({ name }) => !name.startsWith("system.") && reading.covers({ ...ref, table: name }))
    .sort((a, b) => a.name.localeCompare(b.name));
  for (const some of inGroups(wanted, COLLECTIONS_AT_ONCE)) {
    const batch = some.map((collection) => {
      const table = { ...ref, table: collection.name };
      return readCollection(session, table, collection, reading.knownColumns?.(table) ?? []);
    });
    yield* (await Promise.all(batch)).flat();
  }
  if (isComplete) return yield listedCompletely(ref);

  const shown = new Set(collections.map(({ name }) => name));
  for (const table of reading.knownTables?.(ref) ?? []) {
    if (shown.has(table) || !reading.covers({ ...ref, table })) continue;
    yield* unreadable(
      { ...ref, table },
      "It is gone, or the account can no longer see it. Grant listCollections on the database to tell which.",
    );
  }
}

/** An account with rights on single collections gets their names alone. */
async function listCollections({ ask, maxTimeMS }: SampleContext, database: string) {
  const list = (options: object) => (client: MongoClient) =>
    client
      .db(database)
      .listCollections<CollectionInfo>({}, { ...options, maxTimeMS })
      .toArray();
  try {
    return { collections: await ask(list({})), isComplete: true };
  } catch (error) {
    if (!isDenied(error)) throw error;
    const collections = await ask(list({ nameOnly: true, authorizedCollections: true })).catch((second) => {
      if (isDenied(second)) return [];
      throw second;
    });
    return { collections, isComplete: false, denial: collections.length === 0 ? error.message : undefined };
  }
}
