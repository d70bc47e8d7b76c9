import { LRUCache } from "lru-cache";
import { type Catalog, stateOf, wholeOf } from "#catalog/store";
import type { ResultCard } from "../cards.ts";
import { FacetGroups } from "./groups.ts";
import { type Level, PostingsCache } from "./postings-cache.ts";
import { idsFrom, idsQuery, type SearchIndex, servingIndex, sqlFor } from "./tables.ts";
import { Vocabulary } from "./vocabulary.ts";

interface Postings {
  levels: Level[];
  count: number;
  /** Inverse frequency, among assets and among datasets. */
  rarity: number;
}

interface TermFrequency {
  assets: number;
  datasets: number;
}

/** With so many assets, a hundredth more or fewer makes no difference to a term's rarity among datasets. */
const COMMON = 5_000;
const COMMON_TERMS_KEPT = 5_000;

/** SQL for each order other than relevance. */
const ORDERS = {
  popular: "reads desc, id desc",
  updated: "modified_at desc, id desc",
  name: "sort_name, id",
};
export type Order = keyof typeof ORDERS;

const inverseFrequency = (count: number, all: number) =>
  Math.log(1 + Math.max(all - count + 0.5, 0.5) / (count + 0.5));

const scratchFor = (size: number) => ({
  score: new Float32Array(size),
  best: new Float32Array(size),
  held: new Uint8Array(size),
  marks: new Uint8Array(size),
  matches: new Int32Array(size),
});

function statementsFor(catalog: Catalog, id: string) {
  const sql = sqlFor(catalog, id);
  const ids = (query: string) => idsQuery(sql, query);
  return {
    ids,
    changed: sql<[string, string, string]>(`
      select json_group_array(id), json_group_array(group_id), json_group_array(cast(prior * 10000 as integer))
      from $documents where revision > ?`).raw(),
    lastId: sql<number | null>("select max(id) from $documents").pluck(),
    groups: sql<[number, string]>("select id, facets from $groups where id >= ? order by id").raw(),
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
  readonly cache;

  private readonly statements;
  private readonly orders = new Map<Order, Int32Array>();
  private readonly counts = new WeakMap<Level[], TermFrequency>();
  /** By term. They outlast its postings, which a crawl changes between any two searches. */
  private readonly commonCounts = new LRUCache<string, TermFrequency>({ max: COMMON_TERMS_KEPT });
  private revision = 0;
  private assetCount = 0;

  constructor(
    catalog: Catalog,
    public index: SearchIndex,
  ) {
    this.statements = statementsFor(catalog, index.id);
    this.cache = new PostingsCache(catalog, index.id);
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
    this.cache.catchUp(size);
    this.orders.clear();
  }

  postings(term: string): Postings {
    const levels = this.cache.levelsOf(term);
    const counted = this.counts.get(levels) ?? this.holdersOf(term, levels);
    this.counts.set(levels, counted);
    // Counted among datasets too, since a word in all thousand tables of one dataset still identifies that dataset.
    const rarity =
      0.5 * inverseFrequency(counted.assets, this.assetCount) +
      0.75 * inverseFrequency(counted.datasets, this.groups.datasetCount);
    return { levels, count: counted.assets, rarity };
  }

  /** Whether any asset outside the hidden datasets holds the term. */
  isHeld(term: string, hidden: ReadonlySet<number>): boolean {
    return this.postings(term).levels.some(({ ids }) => ids.some((id) => !hidden.has(this.datasetOf(id))));
  }

  datasetOf(id: number): number {
    return this.groups.datasetIds[this.groupOf[id] ?? 0] as number;
  }

  holdingTermThatStarts(prefix: string): Int32Array {
    return this.cache.startingWith(prefix);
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

  cardsOf(ids: number[]): { card: ResultCard; columnPaths: string[] }[] {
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

  private holdersOf(term: string, levels: Level[]): TermFrequency {
    const assets = levels.reduce((sum, { ids }) => sum + ids.length, 0);
    const known = this.commonCounts.get(term);
    if (known && Math.abs(known.assets - assets) < assets / 100) return { assets, datasets: known.datasets };
    const holders = { assets, datasets: this.countDatasets(levels) };
    if (assets >= COMMON) this.commonCounts.set(term, holders);
    return holders;
  }

  private countDatasets(levels: Level[]): number {
    const datasets = new Set<number>();
    const { groupOf } = this;
    const { datasetIds } = this.groups;
    for (const { ids } of levels) {
      let previous = -1;
      for (let at = 0; at < ids.length; at++) {
        const group = groupOf[ids[at] as number] as number;
        if (group !== previous) datasets.add(datasetIds[group] as number);
        previous = group;
      }
    }
    return datasets.size;
  }
}

const opened = stateOf("search.reader", (): { reader?: IndexReader } => ({}));

/**
 * Runs `read` on one snapshot of the index that serves, so that a crawl cannot change or replace it midway.
 * Returns undefined while there is none.
 */
export function readIndex<T>(seen: Catalog, read: (reader: IndexReader) => T): T | undefined {
  const catalog = wholeOf(seen);
  return catalog.db.$client.transaction(() => {
    const index = servingIndex(catalog);
    if (!index) return undefined;
    const state = opened(catalog);
    if (state.reader?.index.id !== index.id) state.reader = new IndexReader(catalog, index);
    state.reader.catchUp(index);
    return read(state.reader);
  })();
}
