// The facts about a table's reads that its page and its search entry need. Working them out reads its whole log, so
// they are stored for the tables whose log is long.
import { eq } from "drizzle-orm";
import type { Catalog } from "#catalog/store";
import { keyedBy, preparedFor, upsert } from "#db/queries.ts";
import { usageSummaries } from "#db/schema/usage.ts";
import { write, writeInBatches } from "#db/write.ts";
import { audienceOf } from "./audience.ts";
import { columnReadsOf } from "./column-usage.ts";
import { topReaders } from "./readers.ts";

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
  const isBusy = new Set(busy);
  const quiet = db
    .select({ id: usageSummaries.assetId })
    .from(usageSummaries)
    .all()
    .filter(({ id }) => !isBusy.has(id));
  await writeInBatches(db, quiet, ({ id }) =>
    db.delete(usageSummaries).where(eq(usageSummaries.assetId, id)).run(),
  );
}
