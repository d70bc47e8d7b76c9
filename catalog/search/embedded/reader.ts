import { LRUCache } from "lru-cache";
import { type Catalog, stateOf } from "../../catalog.ts";
import type { Card } from "../cards.ts";
import { type Grade, gradeOf } from "../terms.ts";
import { FacetGroups } from "./groups.ts";
import { type SearchIndex, servingIndex, sqlFor } from "./tables.ts";
import { Vocabulary } from "./vocabulary.ts";

/** The assets that hold a term, by how well they hold it. */
interface Postings {
  levels: { grade: Grade; ids: Int32Array }[];
  count: number;
  /** Inverse frequency, among assets and among datasets. */
  rarity: number;
}

/** SQL for each order other than relevance. */
const ORDERS = {
  popular: "reads desc, id desc",
  updated: "modified_at desc, id desc",
  name: "sort_name, id",
};
export type Order = keyof typeof ORDERS;

const CACHED_POSTINGS_BYTES = 96_000_000;

const idsFrom = (json: string | undefined) => new Int32Array(JSON.parse(json ?? "[]"));
const inverseFrequency = (count: number, all: number) =>
  Math.log(1 + Math.max(all - count + 0.5, 0.5) / (count + 0.5));

const scratchFor = (size: number) => ({
  score: new Float32Array(size),
  best: new Float32Array(size),
  held: new Uint8Array(size),
  matches: new Uint8Array(size),
});

function statementsFor(catalog: Catalog, id: string) {
  const sql = sqlFor(catalog, id);
  // One JSON array crosses from SQLite to JavaScript many times faster than its rows would.
  const ids = (query: string) => sql<string>(`select json_group_array(id) from (${query})`).pluck();
  return {
    ids,
    changed: sql<[string, string, string]>(`
      select json_group_array(id), json_group_array(group_id), json_group_array(cast(prior * 10000 as integer))
      from $documents where revision > ?`).raw(),
    lastId: sql<number | null>("select max(id) from $documents").pluck(),
    groups: sql<[number, string]>("select id, facets from $groups where id >= ? order by id").raw(),
    tokens: sql<string>("select term from $tokens where term >= ? and term <= ?").pluck(),
    holding: ids("select rowid id from $terms where $terms match ?"),
    saying: ids(`
      select rowid id from $asset_phrases where $asset_phrases match @phrase union
      select id from $documents
      where passage_id in (select rowid from $column_phrases where $column_phrases match @phrase)`),
    named: ids("select id from $documents where sort_name >= ? and sort_name < ?"),
    card: sql<[string, string]>(`
      select card, column_paths from $cards join $documents using (id)
      join $passages passage on passage.id = passage_id where $cards.id = ?`).raw(),
    names: sql<string>(`
      select json_group_array(name order by key) from json_each(?) left join $documents stored on stored.id = value`).pluck(),
  };
}

/** An index as searches read it: a few numbers for each asset in memory, and postings cached from FTS5. */
export class IndexReader {
  readonly groups = new FacetGroups();
  readonly vocabulary;
  /** By asset id. Group 0 holds what is not searchable. */
  groupOf = new Int32Array(0);
  priorOf = new Float32Array(0);
  /** Working space by asset id. Allocating it for each search would keep the garbage collector busy. */
  scratch = scratchFor(0);
  /** The commonest postings have been read, or are being, since the last change. */
  isWarm = false;

  private readonly statements;
  private readonly orders = new Map<Order, Int32Array>();
  private readonly cache = new LRUCache<string, Postings>({
    maxSize: CACHED_POSTINGS_BYTES,
    sizeCalculation: ({ count, levels }) => 4 * count + 250 * (levels.length + 1),
    memoMethod: (term) => this.readPostings(term),
  });
  private revision = 0;
  private assetCount = 0;

  constructor(
    catalog: Catalog,
    public index: SearchIndex,
  ) {
    this.statements = statementsFor(catalog, index.id);
    this.vocabulary = new Vocabulary(catalog, index.id);
  }

  /** Takes in what any process has written since the last call. Call inside a read transaction. */
  catchUp(index: SearchIndex): void {
    this.index = index;
    if (index.revision === this.revision) return;
    const size = (this.statements.lastId.get() ?? 0) + 1;
    if (size > this.groupOf.length) {
      const { groupOf, priorOf } = this;
      this.groupOf = new Int32Array(size);
      this.priorOf = new Float32Array(size);
      this.scratch = scratchFor(size);
      this.groupOf.set(groupOf);
      this.priorOf.set(priorOf);
    }
    for (const [, json] of this.statements.groups.iterate(this.groups.count)) this.groups.add(json);

    const changed = this.statements.changed.get(this.revision);
    const [groups, priors] = [idsFrom(changed?.[1]), idsFrom(changed?.[2])];
    idsFrom(changed?.[0]).forEach((id, at) => {
      this.assetCount += Math.sign(groups[at] as number) - Math.sign(this.groupOf[id] as number);
      this.groupOf[id] = groups[at] as number;
      this.priorOf[id] = (priors[at] as number) / 10_000;
    });
    this.revision = index.revision;
    this.cache.clear();
    this.orders.clear();
    this.isWarm = false;
  }

  /** Leaves a third of the cache for what people do search for. */
  get hasRoom(): boolean {
    return this.cache.calculatedSize < (CACHED_POSTINGS_BYTES * 2) / 3;
  }

  postings(term: string): Postings {
    return this.cache.memo(term);
  }

  /** Whether any asset outside the hidden datasets holds the term. */
  isHeld(term: string, hidden: ReadonlySet<number>): boolean {
    return this.postings(term).levels.some(({ ids }) => ids.some((id) => !hidden.has(this.datasetOf(id))));
  }

  datasetOf(id: number): number {
    return this.groups.datasetIds[this.groupOf[id] ?? 0] as number;
  }

  holdingTermThatStarts(prefix: string): Int32Array {
    return idsFrom(this.statements.holding.get(`"${prefix}"*`));
  }

  saying(terms: string[]): Int32Array {
    return idsFrom(this.statements.saying.get({ phrase: `"${terms.join(" ")}"` }));
  }

  withNameThatStarts(prefix: string): Int32Array {
    return idsFrom(this.statements.named.get(prefix, `${prefix}\u{10FFFF}`));
  }

  namesOf(ids: number[]): (string | null)[] {
    return JSON.parse(this.statements.names.get(JSON.stringify(ids)) ?? "[]");
  }

  cardsOf(ids: number[]): { card: Card; columnPaths: string[] }[] {
    return ids.flatMap((id) => {
      const row = this.statements.card.get(id);
      return row ? { card: JSON.parse(row[0]), columnPaths: JSON.parse(row[1]) } : [];
    });
  }

  inOrder(order: Order): Int32Array {
    const ids =
      this.orders.get(order) ??
      idsFrom(this.statements.ids(`select id from $documents order by ${ORDERS[order]}`).get());
    this.orders.set(order, ids);
    return ids;
  }

  private readPostings(term: string): Postings {
    const levels = this.statements.tokens.all(`${term}:0`, `${term}:z`).map((token) => ({
      grade: gradeOf(token.slice(-2)),
      ids: idsFrom(this.statements.holding.get(`"${token}"`)),
    }));
    let count = 0;
    const datasets = new Set<number>();
    const { groupOf } = this;
    const { datasetIds } = this.groups;
    for (const { ids } of levels) {
      count += ids.length;
      let previous = -1;
      for (let at = 0; at < ids.length; at++) {
        const group = groupOf[ids[at] as number] as number;
        if (group !== previous) datasets.add(datasetIds[group] as number);
        previous = group;
      }
    }
    // A word that fills one dataset's thousand tables still says which dataset is meant.
    const rarity =
      0.5 * inverseFrequency(count, this.assetCount) +
      0.75 * inverseFrequency(datasets.size, this.groups.datasetCount);
    return { levels, count, rarity };
  }
}

const opened = stateOf("search.reader", (): { reader?: IndexReader } => ({}));

/**
 * Runs `read` on one snapshot of the index that serves, so that a crawl cannot change or replace it midway.
 * Returns undefined while there is none.
 */
export function readIndex<T>(catalog: Catalog, read: (reader: IndexReader) => T): T | undefined {
  return catalog.db.$client.transaction(() => {
    const index = servingIndex(catalog);
    if (!index) return undefined;
    const state = opened(catalog);
    if (state.reader?.index.id !== index.id) state.reader = new IndexReader(catalog, index);
    state.reader.catchUp(index);
    return read(state.reader);
  })();
}
