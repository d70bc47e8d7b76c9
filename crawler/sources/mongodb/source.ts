import { MongoClient } from "mongodb";
import type { TableRef } from "#catalog/model/names.ts";
import type { Measurement, Source } from "#catalog/model/source.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { type Connection, databaseSource, type RunRequest } from "../upstream/database-source.ts";
import { hostAndPort, type ServerAddress } from "../upstream/endpoint.ts";
import { notATime } from "../upstream/failures.ts";
import type { MongoSettings } from "./index.ts";
import { COLLECTIONS_AT_ONCE, readServer } from "./read.ts";

const SYSTEM_DATABASES = new Set(["admin", "config", "local"]);

export function openMongo(settings: MongoSettings, configFolder: string): Source {
  const { database, user, password, sampleSize } = settings;
  if (Boolean(user) !== Boolean(password))
    throw new HeliosError("configuration", "MongoDB takes a user and a password together, or neither.");
  const maxTimeMS = Math.ceil(settings.timeoutSeconds * 1000);
  return databaseSource(
    {
      system: "mongodb",
      title: "MongoDB",
      noun: "collection",
      project: "",
      refusals: { 18: "sign-in", 8000: "sign-in", 13: "denied", 26: "absent", 50: "timeout" },
      holds: (name) => (database ? name === database : !SYSTEM_DATABASES.has(name)),
      connect: (endpoint) => connect(endpoint, settings),
      read: (ask, reading) => readServer({ ask, maxTimeMS, sampleSize }, reading, database),
      measure: (ask, ref, field) => measure(ask, ref, field, maxTimeMS),
    },
    settings,
    configFolder,
  );
}

/**
 * No connection string is taken, so sign-in is by SCRAM and never by a mechanism that fetches the machine's
 * cloud credentials. The connection is direct, so that the server cannot send it on to other addresses.
 */
function connect({ address, tls }: ServerAddress, settings: MongoSettings): Connection<MongoClient> {
  const { port, user, password, authSource, connectTimeoutSeconds } = settings;
  const client = new MongoClient(`mongodb://${hostAndPort(address, port)}`, {
    ...(user && { auth: { username: user, password }, authSource }),
    ...(tls && { tls: true, ...tls }),
    directConnection: true,
    readPreference: "secondaryPreferred",
    appName: "helios",
    maxPoolSize: COLLECTIONS_AT_ONCE,
    connectTimeoutMS: Math.ceil(connectTimeoutSeconds * 1000),
    serverSelectionTimeoutMS: 0,
  });
  // The driver would try a closed port or an untrusted certificate again until the deadline.
  const refused = new Promise<never>((_, reject) => {
    client.once("serverHeartbeatFailed", ({ failure }) => reject(failure));
  });
  return { ready: Promise.race([client.connect(), refused]), close: () => client.close() };
}

async function measure(
  ask: RunRequest<MongoClient>,
  { dataset, table }: TableRef,
  field: string | undefined,
  maxTimeMS: number,
): Promise<Measurement> {
  const listed = await ask((client) =>
    client
      .db(dataset)
      .listCollections({ name: table }, { nameOnly: true, authorizedCollections: true, maxTimeMS })
      .toArray(),
  );
  const newest = field ? { newest: { $max: `$${field}` } } : {};
  const [totals] = await ask((client) =>
    client
      .db(dataset)
      .collection(table)
      .aggregate([{ $group: { _id: null, count: { $sum: 1 }, ...newest } }], { maxTimeMS })
      .toArray(),
  );
  // Counting what does not exist gives 0.
  if (listed.length === 0)
    throw new HeliosError("not-found", `MongoDB has no collection ${dataset}.${table}.`);
  const rowCount = Number(totals?.count ?? 0);
  if (!field) return { rowCount };
  const latest: unknown = totals?.newest ?? null;
  if (latest !== null && !(latest instanceof Date)) throw notATime(field);
  return { rowCount, newestAt: latest?.getTime() ?? null };
}
