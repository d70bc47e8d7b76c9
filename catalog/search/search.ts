import { z } from "zod";
import type { Caller } from "../access/caller.ts";
import { hiddenDatasets } from "../access/visibility.ts";
import type { Catalog } from "../catalog.ts";
import { matchAssets } from "../inventory/resolve.ts";
import { HeliosError } from "../model/errors.ts";
import { pageParam, parseInput } from "../model/validation.ts";
import { type IndexReader, readIndex } from "./embedded/reader.ts";
import { retrieveEmbedded } from "./embedded/retrieve.ts";
import { DEEPEST_RESULT, type Retrieval, type Retrieved, SORTS } from "./engine.ts";
import { type Hit, hitsOf, marksOf } from "./hits.ts";
import { modelOf } from "./meaning/model.ts";
import { meaningsOf } from "./meaning/related-words.ts";
import { connectionOf } from "./meilisearch/connection.ts";
import { retrieveFromMeilisearch } from "./meilisearch/retrieve.ts";
import { FacetFilter, type Facets, noFacets } from "./query/facets.ts";
import { type Plan, planOf, sufficientSets } from "./query/plan.ts";
import { type Clause, isFilter, LONGEST_QUERY, parseQuery, plainText, withFilter } from "./query/syntax.ts";
import { readAsQuestion, wordingOf } from "./query/wording.ts";
import { rank, SHORTLIST, scoreWords } from "./ranking.ts";
import { analyse, isUnspaced } from "./text/words.ts";

const MOST_FILTERS = 50;
const DATASETS_OFFERED = 4;

export const searchInput = z.object({
  q: z.string().max(LONGEST_QUERY).default(""),
  sort: z.enum(SORTS).default("relevance"),
  page: pageParam,
  limit: z.coerce.number().int().min(1).max(1_000).default(20),
});

export type SearchInput = Partial<z.output<typeof searchInput>>;

export interface SearchResult {
  total: number;
  pageCount: number;
  results: Hit[];
  facets: Facets;
  /** The filters and exclusions that were applied, as they were typed. */
  filters: string[];
  /** Typed words that were taken for slips. */
  corrections: { typed: string; used: string }[];
  /** Typed words that nothing answers to, and which were left out. */
  unknownWords: string[];
  /** Words found for their meaning, among those that these results are marked for. */
  relatedWords: string[];
  engine: "embedded" | "meilisearch";
  isIndexReady: boolean;
  /** Why search is doing less than it is set up to. */
  notices: string[];
}

const INDEX_NOTICE = "The search index is being built. Results appear as soon as it is ready.";

export async function search(catalog: Catalog, caller: Caller, input: SearchInput): Promise<SearchResult> {
  const { q, sort, page, limit } = parseInput(searchInput, input);
  const clauses = clausesOf(catalog, caller, q);
  const wording = wordingOf(clauses);
  const meanings = await meaningsOf(catalog, wording);
  const hidden = hiddenDatasets(catalog, caller);
  const named = wording.text ? matchAssets(catalog, caller, wording.text).map(({ id }) => id) : [];
  const [start, end] = [(page - 1) * limit, Math.min(page * limit, DEEPEST_RESULT)];
  const meilisearch = connectionOf(catalog);

  function prepare(reader: IndexReader): Retrieval {
    const plan = planOf(clauses, wording, named, { reader, hidden, meanings, isLong: wording.isLong });
    return {
      plan,
      scores: scoreWords(reader, plan),
      filter: new FacetFilter(reader.groups, clauses, caller, hidden),
      sufficient: plan.isLong ? undefined : sufficientSets(plan),
      sort,
      wanted: Math.max(end, SHORTLIST),
    };
  }

  function present(reader: IndexReader, { plan, scores, filter }: Retrieval, found: Retrieved) {
    const ranked = sort === "relevance" ? rank(reader, plan, scores, found.candidates) : found.candidates;
    const results = hitsOf(catalog, plan, clauses, ranked.slice(start, end));
    const { total, facets } = filter.count(found.byGroup);
    const pageCount = Math.ceil(Math.min(total, DEEPEST_RESULT) / limit);
    return { total, pageCount, results, facets, ...interpretationOf(plan, results) };
  }

  async function askMeilisearch() {
    const asked = readIndex(catalog, (reader) =>
      meilisearch?.canServe(reader.index)
        ? { indexId: reader.index.id, retrieval: prepare(reader) }
        : undefined,
    );
    if (!meilisearch || !asked) return undefined;
    const { indexId, retrieval } = asked;
    let found = await retrieveFromMeilisearch(meilisearch, retrieval);
    if (found && needsRelaxing(retrieval, found))
      found = await retrieveFromMeilisearch(meilisearch, relaxed(retrieval));
    return readIndex(catalog, (reader) =>
      found && reader.index.id === indexId ? present(reader, retrieval, found) : undefined,
    );
  }

  const askEmbedded = () =>
    readIndex(catalog, (reader) => {
      const retrieval = prepare(reader);
      const found = retrieveEmbedded(reader, retrieval);
      return present(
        reader,
        retrieval,
        needsRelaxing(retrieval, found) ? retrieveEmbedded(reader, relaxed(retrieval)) : found,
      );
    });

  const remote = meilisearch && (await askMeilisearch());
  const answer = remote ?? askEmbedded();
  const notices = [answer ? undefined : INDEX_NOTICE, meilisearch?.notice, modelOf(catalog)?.notice];
  return {
    ...(answer ?? nothing()),
    filters: [...new Set(clauses.filter(isFilter).map(({ source }) => source))],
    engine: remote ? "meilisearch" : "embedded",
    isIndexReady: answer !== undefined,
    notices: notices.filter((notice) => notice !== undefined),
  };
}

/** The datasets whose own names match, to offer beside a search's tables. */
export async function searchDatasets(
  catalog: Catalog,
  caller: Caller,
  q: string,
  tables: SearchResult,
): Promise<Hit[]> {
  const hasDatasets = tables.facets.kind.some(({ value }) => value === "dataset");
  const query = withFilter(q, "kind", "dataset");
  if (!hasDatasets || tables.filters.length > 0 || query.length > LONGEST_QUERY) return [];
  const { results } = await search(catalog, caller, { q: query, limit: DATASETS_OFFERED });
  return results.filter(({ why }) => why.isNamed || why.name.marks.length > 0);
}

function clausesOf(catalog: Catalog, caller: Caller, query: string): Clause[] {
  // A filter whose value is yet to be typed filters nothing.
  const clauses = readAsQuestion(parseQuery(query)).filter(({ field, value }) => !field || value !== "");
  if (clauses.filter((clause) => isFilter(clause) || clause.quoted).length > MOST_FILTERS) {
    throw new HeliosError("invalid", `A query can have at most ${MOST_FILTERS} filters and phrases.`);
  }
  // `project:dataset.table` is a name, even where the project is called "project".
  const [only] = clauses;
  const isName = clauses.length === 1 && only?.field && matchAssets(catalog, caller, query).length > 0;
  return isName ? [plainText(query)] : clauses;
}

/** Where no asset has enough of the words, those that have some are better than nothing. */
function needsRelaxing({ plan, sufficient, filter }: Retrieval, { byGroup, candidates }: Retrieved): boolean {
  if (!sufficient || plan.words.length < 2 || candidates.length > 0) return false;
  return Object.values(filter.count(byGroup).facets).every((values) => values.length === 0);
}

const relaxed = (retrieval: Retrieval): Retrieval => ({ ...retrieval, sufficient: undefined });

function interpretationOf({ words, unknownWords, isLong, named }: Plan, results: Hit[]) {
  const readings = words.flatMap(({ text, readings }) => readings.map((reading) => ({ text, ...reading })));
  const marked = new Set(results.flatMap(({ why }) => marksOf(why)).flatMap((text) => analyse(text).terms));
  for (const { how, term } of readings) if (how !== "meaning") marked.delete(term);
  const isWorthSaying = !isLong && named.length === 0;
  return {
    corrections: readings
      .filter(({ how }) => isWorthSaying && how === "correction")
      .map(({ text, word }) => ({ typed: text, used: word })),
    unknownWords: unknownWords.filter((word) => isWorthSaying && !isUnspaced(word)),
    relatedWords: [
      ...new Set(
        readings.filter(({ how, term }) => how === "meaning" && marked.has(term)).map(({ word }) => word),
      ),
    ],
  };
}

const nothing = () => ({
  total: 0,
  pageCount: 0,
  results: [],
  facets: noFacets(),
  corrections: [],
  unknownWords: [],
  relatedWords: [],
});
