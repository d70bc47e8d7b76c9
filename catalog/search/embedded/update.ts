import { setImmediate as nextTurn } from "node:timers/promises";
import { assetIdsOf } from "#catalog/model/asset.ts";
import {
  type Catalog,
  changesAfter,
  inSnapshot,
  latestChange,
  progressOf,
  takeChanges,
} from "#catalog/store";
import { forEachPaced, inGroups } from "#catalog/util/pacing.ts";
import { stepTimer, write, writeInSteps, writeInTurn } from "#db/write.ts";
import { SATURATION, SEARCH_FIELDS, STANDING_WEIGHTS } from "../weights.ts";
import { type Entry, entriesOf } from "./entries.ts";
import {
  createIndex,
  dropIndex,
  isIntact,
  listIndexes,
  type SearchIndex,
  saveIndex,
  servingIndex,
  sqlFor,
  VERSION,
} from "./tables.ts";
import { IndexWriter } from "./writer.ts";

/** Reading and analysing; writing what that gives takes about half as long again. */
const BATCH_MS = 35;
const REREAD_MS = 10;
const ASSETS_PER_READ = 25;
const CHANGES_WORTH_MERGING = 4_000;
const PAGES_PER_MERGE = 50;
const NEWEST_CHANGES = 100;

const lastMerge = progressOf<{ id: string; position: number } | null>("search: last merge", null);

const formatOf = ({ settings }: Catalog) =>
  JSON.stringify([VERSION, SEARCH_FIELDS, SATURATION, STANDING_WEIGHTS, settings.layers, settings.domains]);

function wantedIndex(catalog: Catalog) {
  const format = formatOf(catalog);
  return listIndexes(catalog).find((index) => index.format === format && isIntact(catalog, index));
}

/** At most so many assets wait to be indexed. */
export const indexBacklog = (catalog: Catalog): number =>
  latestChange(catalog) - (wantedIndex(catalog)?.position ?? 0);

export const isIndexBehind = (catalog: Catalog): boolean => !isIndexCurrent(catalog);

function isIndexCurrent(catalog: Catalog): boolean {
  const index = wantedIndex(catalog);
  // An empty catalog gets no index, which would look complete during the first crawl.
  const latest = latestChange(catalog);
  return latest === 0 || (index?.ready === true && index.position >= latest);
}

/**
 * Follows the feed of changes to its end, in a new index if the one that serves is lost or outdated.
 * Every batch starts from the stored position, so several processes can share the work.
 */
export async function updateEmbeddedIndex(catalog: Catalog, signal?: AbortSignal): Promise<void> {
  while (!signal?.aborted && !isIndexCurrent(catalog)) await indexNextBatch(catalog);
  const index = servingIndex(catalog);
  const merged = lastMerge.read(catalog);
  if (!index || (index.id === merged?.id && index.position - merged.position < CHANGES_WORTH_MERGING)) return;
  for (const table of ["terms", "fragments"]) {
    // Only the first step takes in every segment, or each edit meanwhile would start the merge again.
    let pages = -PAGES_PER_MERGE;
    const merge = () => {
      const isUnfinished = mergeSegments(catalog, table, pages);
      pages = PAGES_PER_MERGE;
      return isUnfinished;
    };
    await writeInSteps(catalog.db, merge, signal);
  }
  if (!signal?.aborted)
    await write(catalog.db, () => lastMerge.save(catalog, { id: index.id, position: index.position }));
}

/** A few assets towards the first index, for a crawl that has time to spare. The index does not serve yet. */
export async function buildIndexAhead(catalog: Catalog): Promise<void> {
  if (servingIndex(catalog) || indexBacklog(catalog) <= 0) return;
  await indexNextBatch(catalog, { isAhead: true, forMs: 0 });
}

/** The same without pause, beside a crawl. The crawl ends by indexing what is left or has changed again. */
export async function indexAhead(catalog: Catalog, signal: AbortSignal): Promise<void> {
  while (!signal.aborted && indexBacklog(catalog) > 0) await indexNextBatch(catalog, { isAhead: true });
}

/** Every look-up visits every segment, so after a large update they are merged into one. False once they are. */
function mergeSegments(catalog: Catalog, table: string, pages: number): boolean {
  const index = servingIndex(catalog);
  if (!index) return false;
  const sql = sqlFor(catalog, index.id);
  const changes = sql<number>("select total_changes()").pluck();
  const before = changes.get() ?? 0;
  sql(`insert into $${table} ($${table}, rank) values ('merge', ${pages})`).run();
  return (changes.get() ?? 0) - before >= 2;
}

async function indexNextBatch(catalog: Catalog, { isAhead = false, forMs = BATCH_MS } = {}): Promise<void> {
  const { db } = catalog;
  if (!wantedIndex(catalog))
    await write(db, () => wantedIndex(catalog) ?? createIndex(catalog, formatOf(catalog)));
  const batch = inSnapshot(catalog, () => {
    const index = wantedIndex(catalog);
    return index && readBatch(catalog, index, index.position, { size: ASSETS_PER_READ, forMs });
  });
  await writeInTurn(db, () => {
    const index = wantedIndex(catalog);
    if (!index || index.id !== batch?.indexId) return;
    const position = storeBatch(catalog, index, batch);
    if (index.ready || isAhead || position < latestChange(catalog)) return;
    saveIndex(catalog, index.id, { ready: true });
    for (const { id } of listIndexes(catalog)) if (id !== index.id) dropIndex(catalog, id);
  });
  await nextTurn();
}

/** Indexes the latest changes after `since` ahead of their turn, so that an edit need not queue behind a crawl. */
export async function indexNewestChanges(catalog: Catalog, since: number): Promise<void> {
  const until = latestChange(catalog);
  const index = since < until && !isIndexCurrent(catalog) && servingIndex(catalog);
  if (!index) return;
  const from = Math.max(index.position, since, until - NEWEST_CHANGES);
  const changes = changesAfter(catalog, from, NEWEST_CHANGES);
  const entries: Entry[] = [];
  // The edit of a dataset changes all its tables, and one that many people read takes milliseconds by itself.
  await forEachPaced(inGroups(assetIdsOf(changes), 2), (ids) =>
    entries.push(...inSnapshot(catalog, () => entriesOf(catalog, index, ids))),
  );
  const batch = { indexId: index.id, entries, from, until: changes.at(-1)?.position ?? from };
  await write(catalog.db, () => {
    const serving = servingIndex(catalog);
    if (serving?.id === index.id) storeBatch(catalog, serving, batch);
  });
}

/** The entries of the changes after `from`. */
function readBatch(
  catalog: Catalog,
  index: SearchIndex,
  from: number,
  amount: { size: number; forMs?: number },
) {
  const entries: Entry[] = [];
  const take = (_: Catalog, ids: number[]) => entries.push(...entriesOf(catalog, index, ids));
  return { indexId: index.id, entries, from, until: takeChanges(catalog, from, { ...amount, take }) };
}

/** Returns the index's position, which moves only if the batch leaves no gap. */
function storeBatch(
  catalog: Catalog,
  index: SearchIndex,
  { entries, from, until }: ReturnType<typeof readBatch>,
): number {
  if (index.position >= until && entries.length > 0) return index.position;
  const places = new Map(changesAfter(catalog, from, entries.length).map((it) => [it.assetId, it.position]));
  const placeOf = ({ asset }: Entry) => places.get(asset.id) ?? Number.POSITIVE_INFINITY;
  const moved = entries.filter((entry) => placeOf(entry) > until).map(({ asset }) => asset.id);
  const writer = new IndexWriter(catalog, index);
  writer.add(entries.filter((entry) => placeOf(entry) > index.position && placeOf(entry) <= until));
  // These have changed since they were read. Any for which there is no time wait further on in the feed.
  const hasTime = stepTimer(catalog.db, REREAD_MS);
  for (const id of moved) {
    writer.add(entriesOf(catalog, index, [id]));
    if (!hasTime()) break;
  }
  writer.finish();
  const position = from <= index.position ? Math.max(index.position, until) : index.position;
  saveIndex(catalog, index.id, { position, revision: index.revision + 1 });
  return position;
}
