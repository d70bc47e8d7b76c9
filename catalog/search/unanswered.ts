import { and, desc, eq, gte, lte, notInArray, sql } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import { textGuard, type VisibleCatalog } from "#catalog/access";
import { requireRole } from "#catalog/model/caller.ts";
import { isFilter, parseSearchQuery } from "#catalog/model/search-syntax.ts";
import { type Catalog, lastingStateOf, wholeOf } from "#catalog/store";
import { type Paging, sliceOf } from "#catalog/util/paging.ts";
import { DAY, dayOf } from "#catalog/util/time.ts";
import { unansweredSearches } from "#db/schema/search.ts";
import { write } from "#db/write.ts";
import type { SearchResult } from "./search.ts";

export const DAYS_KEPT = 90;
const MAX_KEPT = 2_000;
const MAX_LISTED = 200;
const LONGEST_KEPT = 200;

/** A query that grows or shrinks within this time is the same search, still being typed. */
const TYPING_MS = 10_000;

const notes = lastingStateOf("search.unanswered", () => ({
  /** Each caller's last unanswered query. It never leaves memory. */
  typing: new LRUCache<string, string>({ max: 1_000, ttl: TYPING_MS }),
  written: Promise.resolve(),
}));

const firstDayKept = (catalog: Catalog) => dayOf(catalog.now() - DAYS_KEPT * DAY);

/** Counts a search that found nothing. The answer does not wait for this, and cannot fail by it. */
export function noteSearch(visible: VisibleCatalog, typed: string, result: SearchResult): void {
  const catalog = wholeOf(visible);
  const state = notes(catalog);
  const query = typed.trim().replace(/\s+/g, " ").toLowerCase();
  // With a filter, or without an index, finding nothing says little about what the catalog lacks.
  const isUnanswered =
    result.total === 0 &&
    result.isIndexReady &&
    query !== "" &&
    query.length <= LONGEST_KEPT &&
    !parseSearchQuery(query).some(isFilter);
  const last = state.typing.get(visible.caller.id);
  const draft = last && query && (query.startsWith(last) || last.startsWith(query)) ? last : undefined;
  // Deleting a word letter by letter does not take back the search for it.
  if (draft && draft.length >= query.length) return;
  if (!draft && !isUnanswered) return;
  state.typing.set(visible.caller.id, isUnanswered ? query : undefined);

  const change = () => {
    if (draft) uncount(catalog, draft);
    if (isUnanswered) count(catalog, query);
  };
  state.written = state.written.then(() => write(catalog.db, change)).catch(() => {});
}

function count(catalog: Catalog, query: string): void {
  const { db } = catalog;
  const table = unansweredSearches;
  const lastDay = dayOf(catalog.now());
  db.insert(table)
    .values({ query, count: 1, lastDay })
    .onConflictDoUpdate({ target: table.query, set: { count: sql`${table.count} + 1`, lastDay } })
    .run();
  const kept = db
    .select({ query: table.query })
    .from(table)
    .orderBy(desc(table.count), desc(table.lastDay))
    .limit(MAX_KEPT);
  db.delete(table).where(notInArray(table.query, kept)).run();
}

function uncount({ db }: Catalog, query: string): void {
  const table = unansweredSearches;
  db.update(table)
    .set({ count: sql`${table.count} - 1` })
    .where(eq(table.query, query))
    .run();
  db.delete(table)
    .where(and(eq(table.query, query), lte(table.count, 0)))
    .run();
}

/**
 * The commonest first. A search for a restricted name also finds nothing, so such searches are listed only for those
 * who may see that name.
 */
export async function listUnansweredSearches(
  catalog: VisibleCatalog,
  paging: Paging = { limit: MAX_LISTED },
) {
  requireRole(catalog.caller, "steward", "see which searches found nothing");
  await notes(catalog).written;
  const table = unansweredSearches;
  const namesHidden = textGuard(catalog);
  const all = catalog.db
    .select()
    .from(table)
    .where(gte(table.lastDay, firstDayKept(catalog)))
    .orderBy(desc(table.count), desc(table.lastDay), table.query)
    .all();
  return sliceOf(
    all.filter(({ query }) => !namesHidden(query)),
    paging,
  );
}

export async function dismissUnansweredSearch(visible: VisibleCatalog, query: string): Promise<void> {
  const { db } = wholeOf(visible);
  requireRole(visible.caller, "steward", "dismiss a search that found nothing");
  await write(db, () => db.delete(unansweredSearches).where(eq(unansweredSearches.query, query)).run());
}
