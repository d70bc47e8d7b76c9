import type { VisibleCatalog } from "#catalog/access";
import type { Interpretation } from "#catalog/model/interpretation.ts";
import type { Sort } from "#catalog/model/search-syntax.ts";
import { type IndexReader, readIndex } from "./embedded/reader.ts";
import { retrieveEmbedded } from "./embedded/retrieve.ts";
import { DEEPEST_RESULT, type Retrieval, type Retrieved } from "./engine.ts";
import { type Hit, hitsOf, marksOf } from "./hits.ts";
import type { MeilisearchConnection } from "./meilisearch/connection.ts";
import { retrieveFromMeilisearch } from "./meilisearch/retrieve.ts";
import { type Facets, facetFilterFor, noFacets } from "./query/facets.ts";
import { type QueryPlan, type Question, queryPlanOf, sufficientSets } from "./query/plan.ts";
import type { Reading } from "./query/readings.ts";
import { rank, SHORTLIST_LENGTH } from "./ranking.ts";
import { rowsOf } from "./rows.ts";
import { scoreWords } from "./scoring.ts";
import { acronymsOf, runsIn } from "./text/short-forms.ts";
import { acronymTerm, analyse, isUnspaced, termOf } from "./text/words.ts";

export interface SearchRequest extends Question {
  catalog: VisibleCatalog;
  sort: Sort;
  offset: number;
  limit: number;
}

export interface SearchResponse extends Interpretation {
  total: number;
  results: Hit[];
  facets: Facets;
}

export const emptyResponse = (): SearchResponse => ({
  total: 0,
  results: [],
  facets: noFacets(),
  corrections: [],
  otherForms: [],
  unknownWords: [],
  relatedWords: [],
});

/** Undefined while there is no index. */
export const searchEmbedded = (question: SearchRequest): SearchResponse | undefined =>
  readIndex(question.catalog, (reader) => present(reader, question, ...findEmbedded(reader, question)));

export function findEmbedded(reader: IndexReader, question: SearchRequest): [Retrieval, Retrieved] {
  const retrieval = prepare(reader, question);
  const found = retrieveEmbedded(reader, retrieval);
  const isTooFew = needsRelaxing(reader, retrieval, found);
  return [retrieval, isTooFew ? retrieveEmbedded(reader, relaxed(retrieval)) : found];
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
  if (found && needsRelaxing(asked.reader, retrieval, found))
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
  const { catalog, clauses, hidden, sort } = question;
  const plan = queryPlanOf(reader, question);
  return {
    plan,
    scores: scoreWords(reader, plan),
    filter: facetFilterFor(reader.groups, clauses, catalog.caller, hidden),
    sufficient: plan.isLong ? undefined : sufficientSets(plan),
    sort,
    // A list by filters alone, or in another order, is an inventory.
    folds: sort === "relevance" && !plan.matchesAll,
    wanted: Math.max(endOfPage(question), SHORTLIST_LENGTH),
  };
}

function present(
  reader: IndexReader,
  question: SearchRequest,
  retrieval: Retrieval,
  found: Retrieved,
): SearchResponse {
  const { catalog, clauses, sort, offset } = question;
  const { plan } = retrieval;
  const { rows, total, facets } = rowsOf(reader, retrieval, found);
  const ranked = sort === "relevance" ? rank(reader, plan, rows) : rows;
  const results = hitsOf(catalog, reader, plan, clauses, ranked.slice(offset, endOfPage(question)));
  return { total, results, facets, ...interpretationOf(plan, results) };
}

/** If no asset matches enough of the words, those that match some are better than nothing. */
function needsRelaxing({ groupOf }: IndexReader, retrieval: Retrieval, { members, byGroup }: Retrieved) {
  const { plan, scores, sufficient, filter } = retrieval;
  if (!sufficient || plan.words.length < 2) return false;
  const alone = byGroup.reduce((sum, count, group) => (filter.isVisible(group) ? sum + count : sum), 0);
  const visible = alone + members.filter((id) => filter.isVisible(groupOf[id] as number)).length;
  return visible <= plan.similar.filter((id) => !sufficient.includes(scores.held[id] as number)).length;
}

const relaxed = (retrieval: Retrieval): Retrieval => ({ ...retrieval, sufficient: undefined });

/** Words are given as the results spell them: the vocabulary's spelling may be that of a hidden table. */
function interpretationOf({ words, unmatched, isLong, named }: QueryPlan, results: Hit[]) {
  const readings = words.flatMap(({ readings }) => readings);
  const isGuessing = readings.some(({ how }) => ["correction", "meaning", "form"].includes(how));
  const spellings = new Map<string, string>();
  for (const mark of isGuessing ? results.flatMap(({ why }) => marksOf(why)).reverse() : []) {
    const { words } = analyse(mark);
    for (const word of words) spellings.set(termOf(word), word);
    for (const run of runsIn(words)) {
      const some = words.slice(run.first, run.end);
      for (const term of [termOf(some.join("")), ...acronymsOf(some).map(acronymTerm)])
        if (!spellings.has(term)) spellings.set(term, some.join(" "));
    }
  }
  const isWorthSaying = named.length === 0;
  const readAs = (wanted: Reading["how"]) => {
    const pairs = readings.flatMap(({ typed, how, term }) => {
      const used = isWorthSaying && how === wanted && spellings.get(term);
      return used ? { typed, used } : [];
    });
    return [...new Map(pairs.map((pair) => [`${pair.typed} ${pair.used}`, pair])).values()];
  };
  const isDirect = (term: string) => readings.some((it) => it.term === term && it.how !== "meaning");
  return {
    corrections: isLong ? [] : readAs("correction"),
    otherForms: readAs("form"),
    unknownWords: unmatched.flatMap(({ text }) => (isWorthSaying && !isUnspaced(text) ? text : [])),
    relatedWords: [
      ...new Set(
        readings.flatMap(({ term }) => (isDirect(term) ? [] : (spellings.get(term)?.match(/^\S+$/) ?? []))),
      ),
    ],
  };
}
