import { LRUCache } from "lru-cache";
import { type Catalog, inSnapshot, stateOf, wholeOf } from "#catalog/store";
import type { ResultCard } from "../cards.ts";
import { liftOfChildren, type Traits } from "../standing.ts";
import type { Grade } from "../terms.ts";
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
const TRAITS_KEPT = 20_000;
const FAR_MORE_OFTEN = 4;
const HOLDERS_SAMPLED = 2_000;
const GROUPS_AHEAD = 500;
const DOCUMENTS_AHEAD = 1_000;

/** SQL for each order other than relevance. */
const ORDERS = {
  popular: "reads desc, id desc",
  updated: "modified_at desc, id desc",
  name: "sort_name, id",
};
export type Order = keyof typeof ORDERS;

const inverseFrequency = (count: number, all: number) =>
  Math.log(1 + Math.max(all - count + 0.5, 0.5) / (count + 0.5));

/** The first position from `start` on whose id is not below `id`, in a list that is in order. */
function firstFrom(ids: Int32Array, id: number, start: number): number {
  let low = start;
  for (let high = ids.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((ids[middle] as number) < id) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Visits each position of `wanted` whose id is among `ids`. Each list in turn leaps to the other's next id. */
function forEachAmong(ids: Int32Array, wanted: Int32Array, visit: (at: number) => void): void {
  for (let next = 0, held = 0; next < wanted.length && held < ids.length; ) {
    const id = wanted[next] as number;
    const other = ids[held] as number;
    if (id < other) next = firstFrom(wanted, other, next);
    else if (id > other) held = firstFrom(ids, id, held);
    else visit(next++);
  }
}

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
    changed: sql<string[]>(`
      select json_group_array(id), json_group_array(group_id), json_group_array(cast(prior * 10000 as integer)),
        json_group_array(main_id), json_group_array(is_old), '[' || ifnull(group_concat(parents), '') || ']'
      from $documents where revision > ? and revision <= ?`).raw(),
    revisionAhead: sql<number>(
      `select revision from $documents where revision > ? order by revision limit 1 offset ${DOCUMENTS_AHEAD}`,
    ).pluck(),
    lastId: sql<number | null>(
      "select max(ifnull((select max(id) from $documents), 0), ifnull((select max(id) from assets), 0))",
    ).pluck(),
    groups: sql<string>("select facets from $groups where id >= ? order by id limit ?").pluck(),
    saying: ids(`
      select rowid id from $asset_phrases where $asset_phrases match @phrase union
      select id from $documents
      where passage_id in (select rowid from $column_phrases where $column_phrases match @phrase)`),
    named: ids("select id from $documents where sort_name >= ? and sort_name < ?"),
    card: sql<string>("select card from $cards where id = ?").pluck(),
    columnPaths: sql<string>(`
      select column_paths from $documents stored join $passages passage on passage.id = passage_id
      where stored.id = ?`).pluck(),
    traits: sql<string>(`
      select '[' || ifnull(group_concat('[' || stored.id || ',' || traits || ']'), '') || ']'
      from json_each(?) cross join $documents stored on stored.id = value`).pluck(),
  };
}

/** An index as searches read it: a few numbers for each asset in memory, and postings cached from FTS5. */
export class IndexReader {
  readonly groups = new FacetGroups();
  readonly vocabulary;
  /** By asset id. Group 0 holds what is not searchable. */
  groupOf = new Int32Array(0);
  priorOf = new Float32Array(0);
  /** The main of its logical table, which may be itself; 0 where it stands alone. */
  mainOf = new Int32Array(0);
  isOldVersion = new Uint8Array(0);
  /** How many assets are built straight on it, apart from its alternatives. */
  childCountOf = new Int32Array(0);
  /** Working space by asset id. Allocating it for each search would keep the garbage collector busy. */
  scratch = scratchFor(0);
  readonly cache;

  private readonly statements;
  private readonly parentsOf = new Map<number, number[]>();
  private readonly orders = new Map<Order, Int32Array>();
  private readonly counts = new WeakMap<Level[], TermFrequency>();
  /** By term. They outlast its postings, which a crawl changes between any two searches. */
  private readonly commonCounts = new LRUCache<string, TermFrequency>({ max: COMMON_TERMS_KEPT });
  private readonly traits = new LRUCache<number, Traits>({ max: TRAITS_KEPT });
  private revision = 0;
  private readUntil = 0;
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
    this.readGroups(-1);
    this.readDocuments(index.revision);
    this.revision = index.revision;
    this.cache.catchUp(this.groupOf.length);
    this.orders.clear();
  }

  /** A few milliseconds of what `catchUp` would do. False once little is left. */
  readAhead(): boolean {
    if (this.readGroups(GROUPS_AHEAD) === GROUPS_AHEAD) return true;
    const revision = this.statements.revisionAhead.get(this.readUntil);
    if (revision !== undefined) this.readDocuments(revision);
    return revision !== undefined;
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

  holds(id: number, term: string): boolean {
    return this.postings(term).levels.some(({ ids }) => ids[firstFrom(ids, id, 0)] === id);
  }

  /** Returns a way to visit each row that holds a term, by its position. */
  visitorOf(rows: number[][]) {
    const members = rows.flatMap((ids, at) => ids.map((id) => ({ id, at }))).sort((a, b) => a.id - b.id);
    const wanted = Int32Array.from(members, ({ id }) => id);
    return (term: string, visit: (at: number, grade: Grade) => void): void => {
      for (const { grade, ids } of this.postings(term).levels)
        forEachAmong(ids, wanted, (next) => visit(members[next]?.at as number, grade));
    };
  }

  /** A term's levels, with only the `wanted` assets, which are in order. */
  levelsAmong(term: string, wanted: Int32Array): Level[] {
    return this.postings(term).levels.map((level) => {
      const ids: number[] = [];
      forEachAmong(level.ids, wanted, (at) => ids.push(wanted[at] as number));
      return { ...level, ids: Int32Array.from(ids) };
    });
  }

  /** Whether visible assets hold both terms far more often than chance would have it. */
  goTogether(one: string, other: string, hidden: ReadonlySet<number>): boolean {
    const [first, second] = [this.postings(one), this.postings(other)];
    const byChance = (first.count * second.count) / this.assetCount;
    return this.countHolding(one, other, hidden) > FAR_MORE_OFTEN * byChance;
  }

  /** How many visible assets hold both terms. Where both are common, it is judged from a sample. */
  countHolding(one: string, other: string, hidden: ReadonlySet<number>): number {
    const [rarer, commoner] = [this.postings(one), this.postings(other)].sort(
      (a, b) => a.count - b.count,
    ) as [Postings, Postings];
    const stride = Math.ceil(rarer.count / HOLDERS_SAMPLED);
    const sample: number[] = [];
    for (const { ids } of rarer.levels)
      for (let at = 0; at < ids.length; at += stride) sample.push(ids[at] as number);
    const wanted = Int32Array.from(sample.filter((id) => !hidden.has(this.datasetOf(id)))).sort();
    let count = 0;
    for (const { ids } of commoner.levels) forEachAmong(ids, wanted, () => count++);
    return count * stride;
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

  /** Reads many at once, ahead of `traitsOf`. */
  loadTraits(ids: number[]): void {
    const unread = JSON.stringify(ids.filter((id) => !this.traits.get(id)));
    for (const [id, traits] of JSON.parse(this.statements.traits.get(unread) ?? "[]"))
      this.traits.set(id, traits);
  }

  traitsOf(id: number): Traits {
    return this.traits.get(id) as Traits;
  }

  cardOf(id: number): ResultCard | undefined {
    const card = this.statements.card.get(id);
    return card && JSON.parse(card);
  }

  /** One path on each line. */
  columnLinesOf(id: number): string {
    return this.statements.columnPaths.get(id) ?? "";
  }

  inOrder(order: Order): Int32Array {
    const ids =
      this.orders.get(order) ??
      idsFrom(this.statements.ids(`select id from $documents order by ${ORDERS[order]}`).get());
    this.orders.set(order, ids);
    return ids;
  }

  private readGroups(limit: number): number {
    const rows = this.statements.groups.all(this.groups.count, limit);
    for (const json of rows) this.groups.add(json);
    return rows.length;
  }

  private readDocuments(until: number): void {
    const size = (this.statements.lastId.get() ?? 0) + 1;
    if (size > this.groupOf.length) {
      const grown = <T extends Int32Array | Float32Array | Uint8Array>(larger: T, values: T) => {
        larger.set(values);
        return larger;
      };
      this.groupOf = grown(new Int32Array(size), this.groupOf);
      this.priorOf = grown(new Float32Array(size), this.priorOf);
      this.mainOf = grown(new Int32Array(size), this.mainOf);
      this.isOldVersion = grown(new Uint8Array(size), this.isOldVersion);
      this.childCountOf = grown(new Int32Array(size), this.childCountOf);
      this.scratch = scratchFor(size);
    }

    const [ids = [], groups = [], priors = [], mains = [], old = [], parents = []] = (
      this.statements.changed.get(this.readUntil, until) ?? []
    ).map((list) => JSON.parse(list));
    (ids as number[]).forEach((id, at) => {
      this.assetCount += Math.sign(groups[at] as number) - Math.sign(this.groupOf[id] as number);
      this.groupOf[id] = groups[at] as number;
      this.priorOf[id] = ((priors[at] as number) / 10_000) * liftOfChildren(this.childCountOf[id] as number);
      this.mainOf[id] = mains[at] as number;
      this.isOldVersion[id] = old[at];
      this.setParents(id, parents[at] as number[]);
      this.traits.delete(id);
    });
    this.readUntil = until;
  }

  private setParents(id: number, parents: number[]): void {
    const count = (parent: number, change: number) => {
      const before = this.childCountOf[parent] as number;
      this.childCountOf[parent] = before + change;
      this.priorOf[parent] =
        ((this.priorOf[parent] as number) * liftOfChildren(before + change)) / liftOfChildren(before);
    };
    for (const parent of this.parentsOf.get(id) ?? []) count(parent, -1);
    for (const parent of parents) count(parent, 1);
    if (parents.length > 0) this.parentsOf.set(id, parents);
    else this.parentsOf.delete(id);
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
  return withReader(wholeOf(seen), (reader, index) => {
    reader.catchUp(index);
    return read(reader);
  });
}

/** See `IndexReader.readAhead`. */
export const readIndexAhead = (catalog: Catalog) => withReader(catalog, (reader) => reader.readAhead());

function withReader<T>(catalog: Catalog, use: (reader: IndexReader, index: SearchIndex) => T): T | undefined {
  return inSnapshot(catalog, () => {
    const index = servingIndex(catalog);
    if (!index) return undefined;
    const state = opened(catalog);
    if (state.reader?.index.id !== index.id) state.reader = new IndexReader(catalog, index);
    return use(state.reader, index);
  });
}
