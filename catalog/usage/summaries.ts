// The facts about a table's reads that its pages and its search entry need. Working them out reads its whole log, so
// they are stored for the tables whose log is long.
import { setImmediate as nextTurn } from "node:timers/promises";
import { eq, not } from "drizzle-orm";
import { USAGE_PERIODS } from "#catalog/model/job-pattern.ts";
import type { Catalog } from "#catalog/store";
import { inList, keyedBy, preparedFor, upsert } from "#db/queries.ts";
import { usageDigests, usageSummaries } from "#db/schema/usage.ts";
import { write } from "#db/write.ts";
import { audienceOf } from "./audience.ts";
import { columnReadsOf } from "./column-usage.ts";
import { type Digest, digestsOf } from "./digest.ts";
import { topReaders } from "./readers.ts";
import { daysAgo } from "./totals.ts";
import { timesLogStored } from "./writer/store-stage.ts";

export const MAIN_READER_DAYS = 90;
const MAIN_READERS = 50;
/** Fewer kinds of query than this take a few milliseconds. */
const BUSY = 500;

const FACTS = {
  audience: audienceOf,
  columnReads: columnReadsOf,
  mainReaders: (catalog: Catalog, id: number) =>
    (topReaders(catalog, [id], MAIN_READER_DAYS).get(id) ?? []).slice(0, MAIN_READERS),
};

type Summary = { [Name in keyof typeof FACTS]: ReturnType<(typeof FACTS)[Name]> };

const stored = preparedFor((db) =>
  db.select().from(usageSummaries).where(keyedBy(usageSummaries, "assetId")),
);

const readerOf =
  <Name extends keyof Summary>(name: Name) =>
  (catalog: Catalog, assetId: number) =>
    ((stored(catalog.db).get({ assetId })?.summary as Summary | undefined)?.[name] ??
      FACTS[name](catalog, assetId)) as Summary[Name];

export const recentAudience = readerOf("audience");
export const recentColumnReads = readerOf("columnReads");
/** Most reads first. */
export const mainReaders = readerOf("mainReaders");

const storedDigest = preparedFor((db) =>
  db
    .select()
    .from(usageDigests)
    .where(keyedBy(usageDigests, "assetId", "since", "logVersion")),
);

/** A stored one is good until the day ends, or the log is read again. */
export function digestOf(catalog: Catalog, assetId: number, since: number): Digest {
  const stored = storedDigest(catalog.db).get({ assetId, since, logVersion: timesLogStored.read(catalog) });
  return (stored?.digest ?? digestsOf(catalog, assetId, [since])[0]) as Digest;
}

export async function refreshSummaries(catalog: Catalog): Promise<void> {
  const { db } = catalog;
  const busy = db
    .$prepare<
      [],
      number
    >(`select node from (select name_id, count(*) as patterns from usage_reads group by name_id)
      cross join lineage_nodes using (name_id) where node > 0 group by node having sum(patterns) >= ${BUSY}`)
    .pluck()
    .all();
  for (const assetId of busy) {
    const summary = Object.fromEntries(
      Object.entries(FACTS).map(([name, of]) => [name, of(catalog, assetId)]),
    );
    await write(db, () => upsert(db, usageSummaries, ["assetId"], { assetId, summary }));
  }
  await write(db, () => {
    db.delete(usageSummaries)
      .where(not(inList(usageSummaries.assetId, busy)))
      .run();
    // Names may lead to other tables now, and tables have other columns.
    db.delete(usageDigests).run();
  });
}

/** The tables that have summaries, but no digest that is good today. */
function lackingDigests(catalog: Catalog): number[] {
  const since = daysAgo(catalog, USAGE_PERIODS[0]?.days ?? 0);
  return catalog.db
    .$prepare<[number, number], number>(`select asset_id from usage_summaries except
      select asset_id from usage_digests where since = ? and log_version = ?`)
    .pluck()
    .all(since, timesLogStored.read(catalog));
}

export const areDigestsBehind = (catalog: Catalog): boolean => lackingDigests(catalog).length > 0;

/** Works out those that are lacking, for the periods that the Usage tab offers. */
export async function refreshDigests(catalog: Catalog): Promise<void> {
  const { db } = catalog;
  const logVersion = timesLogStored.read(catalog);
  const starts = USAGE_PERIODS.map(({ days }) => daysAgo(catalog, days));
  for (const assetId of lackingDigests(catalog)) {
    await nextTurn();
    const rows = digestsOf(catalog, assetId, starts).map((digest) => ({
      assetId,
      since: digest.since,
      logVersion,
      digest,
    }));
    await write(db, () => {
      db.delete(usageDigests).where(eq(usageDigests.assetId, assetId)).run();
      db.insert(usageDigests).values(rows).run();
    });
  }
}
