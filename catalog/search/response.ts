import type { VisibleCatalog } from "#catalog/access";
import type { Interpretation } from "#catalog/model/interpretation.ts";
import type { Sort } from "#catalog/model/search-syntax.ts";
import { type IndexReader, readIndex } from "./embedded/reader.ts";
import { retrieveEmbedded } from "./embedded/retrieve.ts";
import { DEEPEST_RESULT, type EngineQuery, type Retrieval, type Retrieved } from "./engine.ts";
import { type Hit, hitsOf, marksOf } from "./hits.ts";
import type { Likeness } from "./meaning/similar-assets.ts";
import type { MeilisearchConnection } from "./meilisearch/connection.ts";
import { retrieveFromMeilisearch } from "./meilisearch/retrieve.ts";
import { type Facets, facetFilterFor, noFacets } from "./query/facets.ts";
import { type QueryPlan, type Question, queryPlanOf, sufficientSets } from "./query/plan.ts";
import type { Reading } from "./query/readings.ts";
import { rank, SHORTLIST_LENGTH } from "./ranking.ts";
import { rowsOf } from "./rows.ts";
import { byScore, scoreWords, shortlist } from "./scoring.ts";
import { acronymsOf, runsIn } from "./text/short-forms.ts";
import { acronymTerm, analyse, isUnspaced, termOf } from "./text/words.ts";

export interface SearchRequest extends Question {
  catalog: VisibleCatalog;
  /** The model works this out while the words are scored. */
  likeness: Promise<Likeness | undefined> | undefined;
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

export type Engine = "embedded" | "meilisearch";

type Use<T> = (reader: IndexReader, retrieval: Retrieval, found: Retrieved, engine: Engine) => T;

/** The rows that a search finds, by Meilisearch if that is given and can serve. Undefined while there is no index. */
export async function findRows<T>(
  question: SearchRequest,
  server: MeilisearchConnection | undefined,
  use: Use<T>,
): Promise<T | undefined> {
  return (server && (await findInMeilisearch(question, server, use))) ?? findInEmbedded(question, use);
}

async function findInEmbedded<T>(question: SearchRequest, use: Use<T>): Promise<T | undefined> {
  const { catalog } = question;
  const score = (reader: IndexReader): Retrieval => {
    const query = prepare(reader, question);
    return { ...query, scores: scoreWords(reader, query.plan) };
  };
  // The words are scored while the model works. Other searches reuse the reader's arrays meanwhile.
  const begun =
    question.likeness &&
    readIndex(catalog, (reader) => {
      const { scores, ...query } = score(reader);
      return { reader, ...query, scores: { score: scores.score.slice(), held: scores.held.slice() } };
    });
  const likeness = await question.likeness;
  return readIndex(catalog, (reader) => {
    const isUnchanged = begun?.reader === reader && reader.groups.count === begun.filter.misses.length;
    const retrieval = withLikeness(reader, question, isUnchanged ? begun : score(reader), likeness);
    shortlist(retrieval.scores, retrieval.plan.similar);
    const found = retrieveEmbedded(reader, retrieval);
    const isTooFew = needsRelaxing(reader, retrieval, found);
    return use(
      reader,
      retrieval,
      isTooFew ? retrieveEmbedded(reader, relaxed(retrieval)) : found,
      "embedded",
    );
  });
}

/** Only what the server finds is scored. Undefined where it cannot serve, or the index is replaced meanwhile. */
async function findInMeilisearch<T>(question: SearchRequest, server: MeilisearchConnection, use: Use<T>) {
  const { catalog } = question;
  const begun = readIndex(catalog, (reader) =>
    server.canServe(reader.index) ? { reader, ...prepare(reader, question) } : undefined,
  );
  if (!begun) return undefined;
  const { reader } = begun;
  const query = withLikeness(reader, question, begun, await question.likeness);
  const { plan } = query;
  const withScores = <Result>(ids: number[], work: (retrieval: Retrieval) => Result) =>
    readIndex(catalog, (current) =>
      current === reader ? work({ ...query, scores: scoreWords(reader, plan, ids) }) : undefined,
    );

  const strict = await retrieveFromMeilisearch(server, query);
  const isTooFew =
    strict && withScores(plan.similar, (retrieval) => needsRelaxing(reader, retrieval, strict));
  const found = isTooFew ? await retrieveFromMeilisearch(server, relaxed(query)) : strict;
  if (!found) return undefined;
  const { members, candidates, probed } = found;
  const mains = members.map((id) => reader.mainOf[id] ?? 0);
  return withScores([...candidates, ...members, ...mains], (retrieval) => {
    shortlist(retrieval.scores, plan.similar);
    const inOrder = [
      ...candidates.slice(0, probed).sort(byScore(retrieval.scores)),
      ...candidates.slice(probed),
    ];
    return use(reader, retrieval, { ...found, candidates: inOrder }, "meilisearch");
  });
}

function withLikeness<Query extends EngineQuery>(
  reader: IndexReader,
  { hidden }: Question,
  query: Query,
  likeness?: Likeness,
): Query {
  if (!likeness) return query;
  const isVisible = (id: number) => (reader.groupOf[id] ?? 0) > 0 && !hidden.has(reader.datasetOf(id));
  // Whoever asks for a phrase or a column wants no more than those.
  const similar = query.plan.required.length === 0 ? likeness.nearest(isVisible) : [];
  return { ...query, plan: { ...query.plan, similar, likenessOf: likeness.of } };
}

const endOfPage = ({ offset, limit }: SearchRequest) => Math.min(offset + limit, DEEPEST_RESULT);

function prepare(reader: IndexReader, question: SearchRequest): EngineQuery {
  const { catalog, clauses, hidden, sort } = question;
  const plan = queryPlanOf(reader, question);
  return {
    plan,
    filter: facetFilterFor(reader.groups, clauses, catalog.caller, hidden),
    sufficient: plan.isLong ? undefined : sufficientSets(plan),
    sort,
    // A list by filters alone, or in another order, is an inventory.
    folds: sort === "relevance" && !plan.matchesAll,
    wanted: Math.max(endOfPage(question), SHORTLIST_LENGTH),
  };
}

export function present(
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
function needsRelaxing(
  { groupOf }: IndexReader,
  retrieval: Retrieval,
  { members, byGroup, candidates }: Retrieved,
) {
  const { plan, scores, sufficient, filter } = retrieval;
  if (!sufficient || plan.words.length < 2) return false;
  const onlySimilar = plan.similar.filter((id) => !sufficient.includes(scores.held[id] as number)).length;
  if (candidates.length > onlySimilar) return false;
  const alone = byGroup.reduce((sum, count, group) => (filter.isVisible(group) ? sum + count : sum), 0);
  return alone + members.filter((id) => filter.isVisible(groupOf[id] as number)).length <= onlySimilar;
}

const relaxed = <Query extends EngineQuery>(query: Query): Query => ({ ...query, sufficient: undefined });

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
