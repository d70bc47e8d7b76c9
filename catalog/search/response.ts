import { hiddenDatasets, type VisibleCatalog } from "#catalog/access";
import type { Clause, Sort } from "#catalog/model/search-syntax.ts";
import { type IndexReader, readIndex } from "./embedded/reader.ts";
import { retrieveEmbedded } from "./embedded/retrieve.ts";
import { DEEPEST_RESULT, type Retrieval, type Retrieved } from "./engine.ts";
import { type Hit, hitsOf, marksOf } from "./hits.ts";
import type { Meaning } from "./meaning/related-words.ts";
import type { MeilisearchConnection } from "./meilisearch/connection.ts";
import { retrieveFromMeilisearch } from "./meilisearch/retrieve.ts";
import { type Facets, facetFilterFor, noFacets } from "./query/facets.ts";
import { type QueryPlan, queryPlanOf, sufficientSets } from "./query/plan.ts";
import type { QueryText } from "./query/query-text.ts";
import { RERANKED_COUNT, rank, scoreWords } from "./ranking.ts";
import { analyse, isUnspaced, termOf } from "./text/words.ts";

interface SearchRequest {
  catalog: VisibleCatalog;
  clauses: Clause[];
  wording: QueryText;
  meanings: Map<string, Meaning>;
  named: number[];
  sort: Sort;
  offset: number;
  limit: number;
}

export interface SearchResponse {
  total: number;
  results: Hit[];
  facets: Facets;
  /** Typed words that were corrected as typos. */
  corrections: { typed: string; used: string }[];
  /** Typed words that match nothing, and were left out. */
  unknownWords: string[];
  /** Related words that semantic search added, and that are highlighted in these results. */
  relatedWords: string[];
}

export const emptyResponse = (): SearchResponse => ({
  total: 0,
  results: [],
  facets: noFacets(),
  corrections: [],
  unknownWords: [],
  relatedWords: [],
});

/** Undefined while there is no index. */
export function searchEmbedded(question: SearchRequest): SearchResponse | undefined {
  return readIndex(question.catalog, (reader) => {
    const retrieval = prepare(reader, question);
    let found = retrieveEmbedded(reader, retrieval);
    if (needsRelaxing(retrieval, found)) found = retrieveEmbedded(reader, relaxed(retrieval));
    return present(reader, question, retrieval, found);
  });
}

/** Undefined while the server is behind or down. */
export async function searchMeilisearch(
  server: MeilisearchConnection,
  question: SearchRequest,
): Promise<SearchResponse | undefined> {
  const asked = readIndex(question.catalog, (reader) =>
    server.canServe(reader.index)
      ? { reader, retrieval: withOwnScores(prepare(reader, question)) }
      : undefined,
  );
  if (!asked) return undefined;
  const { retrieval } = asked;
  let found = await retrieveFromMeilisearch(server, retrieval);
  if (found && needsRelaxing(retrieval, found))
    found = await retrieveFromMeilisearch(server, relaxed(retrieval));
  return readIndex(question.catalog, (reader) =>
    found && reader === asked.reader ? present(reader, question, retrieval, found) : undefined,
  );
}

/** Other searches reuse the reader's arrays while this one waits for the server. */
const withOwnScores = (retrieval: Retrieval): Retrieval => ({
  ...retrieval,
  scores: structuredClone(retrieval.scores),
});

const endOfPage = ({ offset, limit }: SearchRequest) => Math.min(offset + limit, DEEPEST_RESULT);

function prepare(reader: IndexReader, question: SearchRequest): Retrieval {
  const { catalog, clauses, wording, meanings, named, sort } = question;
  const hidden = hiddenDatasets(catalog);
  const plan = queryPlanOf(clauses, wording, named, { reader, hidden, meanings, isLong: wording.isLong });
  return {
    plan,
    scores: scoreWords(reader, plan),
    filter: facetFilterFor(reader.groups, clauses, catalog.caller, hidden),
    sufficient: plan.isLong ? undefined : sufficientSets(plan),
    sort,
    wanted: Math.max(endOfPage(question), RERANKED_COUNT),
  };
}

function present(
  reader: IndexReader,
  question: SearchRequest,
  retrieval: Retrieval,
  found: Retrieved,
): SearchResponse {
  const { catalog, clauses, sort, offset } = question;
  const { plan, scores, filter } = retrieval;
  const ranked = sort === "relevance" ? rank(reader, plan, scores, found.candidates) : found.candidates;
  const results = hitsOf(catalog, reader, plan, clauses, ranked.slice(offset, endOfPage(question)));
  const { total, facets } = filter.count(found.byGroup);
  return { total, results, facets, ...interpretationOf(plan, results) };
}

/** If no asset matches enough of the words, those that match some are better than nothing. */
function needsRelaxing({ plan, sufficient, filter }: Retrieval, { byGroup, candidates }: Retrieved): boolean {
  if (!sufficient || plan.words.length < 2 || candidates.length > 0) return false;
  return Object.values(filter.count(byGroup).facets).every((values) => values.length === 0);
}

const relaxed = (retrieval: Retrieval): Retrieval => ({ ...retrieval, sufficient: undefined });

/** Words are given as the results spell them: the vocabulary's spelling may be that of a hidden table. */
function interpretationOf({ words, unknownWords, isLong, named }: QueryPlan, results: Hit[]) {
  const readings = words.flatMap(({ text, readings }) =>
    readings.map(({ how, term }) => ({ text, how, term })),
  );
  const guesses = readings.filter(({ how }) => how === "correction" || how === "meaning");
  const marked = guesses.length > 0 ? results.flatMap(({ why }) => marksOf(why)) : [];
  const spellings = new Map(
    marked
      .flatMap((text) => analyse(text).words)
      .map((word) => [termOf(word), word] as const)
      .reverse(),
  );
  const isDirect = (term: string) =>
    readings.some((reading) => reading.term === term && reading.how !== "meaning");
  const isWorthSaying = !isLong && named.length === 0;
  return {
    corrections: guesses.flatMap(({ text, how, term }) => {
      const used = isWorthSaying && how === "correction" && spellings.get(term);
      return used ? { typed: text, used } : [];
    }),
    unknownWords: unknownWords.filter((word) => isWorthSaying && !isUnspaced(word)),
    relatedWords: [
      ...new Set(guesses.flatMap(({ term }) => (isDirect(term) ? [] : (spellings.get(term) ?? [])))),
    ],
  };
}
