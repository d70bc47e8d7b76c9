import type { VisibleCatalog } from "#catalog/access";
import type { Interpretation } from "#catalog/model/interpretation.ts";
import type { Sort } from "#catalog/model/search-syntax.ts";
import { type IndexReader, readIndex } from "./embedded/reader.ts";
import { retrieveEmbedded } from "./embedded/retrieve.ts";
import { DEEPEST_RESULT, type Retrieval, type Retrieved } from "./engine.ts";
import { type Hit, hitsOf, marksOf } from "./hits.ts";
import type { Likeness } from "./meaning/similar-assets.ts";
import type { MeilisearchConnection } from "./meilisearch/connection.ts";
import { retrieveFromMeilisearch } from "./meilisearch/retrieve.ts";
import { type Facets, facetFilterFor, noFacets } from "./query/facets.ts";
import { type QueryPlan, type Question, queryPlanOf, sufficientSets } from "./query/plan.ts";
import type { Reading } from "./query/readings.ts";
import { rank, SHORTLIST_LENGTH } from "./ranking.ts";
import { rowsOf } from "./rows.ts";
import { scoreWords, shortlist } from "./scoring.ts";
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

/** The rows that a search finds, by Meilisearch if that is given and can serve. Undefined while there is no index. */
export async function findRows<T>(
  question: SearchRequest,
  server: MeilisearchConnection | undefined,
  use: (reader: IndexReader, retrieval: Retrieval, found: Retrieved, engine: Engine) => T,
): Promise<T | undefined> {
  const { catalog } = question;
  const begun = readIndex(catalog, (reader) => {
    const retrieval = prepare(reader, question);
    const remote = server?.canServe(reader.index) ? server : undefined;
    if (!remote && !question.likeness) return { done: use(reader, ...inEmbedded(reader, retrieval)) };
    // Other searches reuse the reader's arrays while this one waits.
    const { score, held } = retrieval.scores;
    return {
      reader,
      remote,
      retrieval: { ...retrieval, scores: { score: score.slice(), held: held.slice() } },
    };
  });
  if (!begun?.reader) return begun?.done;

  const { reader, remote } = begun;
  const retrieval = withLikeness(reader, question, begun.retrieval, await question.likeness);
  let found = remote && (await retrieveFromMeilisearch(remote, retrieval));
  if (remote && found && needsRelaxing(reader, retrieval, found))
    found = await retrieveFromMeilisearch(remote, relaxed(retrieval));
  return readIndex(catalog, (current) => {
    const isUnchanged = current === reader && current.groups.count === retrieval.filter.misses.length;
    if (found && current === reader) return use(current, retrieval, found, "meilisearch");
    const { similar, likenessOf } = retrieval.plan;
    const likeness = { of: likenessOf, nearest: () => similar };
    const again = isUnchanged
      ? retrieval
      : withLikeness(current, question, prepare(current, question), likeness);
    return use(current, ...inEmbedded(current, again));
  });
}

export type Engine = "embedded" | "meilisearch";

function inEmbedded(reader: IndexReader, retrieval: Retrieval): [Retrieval, Retrieved, Engine] {
  const found = retrieveEmbedded(reader, retrieval);
  const isTooFew = needsRelaxing(reader, retrieval, found);
  return [retrieval, isTooFew ? retrieveEmbedded(reader, relaxed(retrieval)) : found, "embedded"];
}

function withLikeness(reader: IndexReader, { hidden }: Question, retrieval: Retrieval, likeness?: Likeness) {
  if (!likeness) return retrieval;
  const isVisible = (id: number) => (reader.groupOf[id] ?? 0) > 0 && !hidden.has(reader.datasetOf(id));
  // Whoever asks for a phrase or a column wants no more than those.
  const similar = retrieval.plan.required.length === 0 ? likeness.nearest(isVisible) : [];
  shortlist(retrieval.scores, similar);
  return { ...retrieval, plan: { ...retrieval.plan, similar, likenessOf: likeness.of } };
}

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
