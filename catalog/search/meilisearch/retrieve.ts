import type { SearchParams } from "meilisearch";
import type { Order } from "../embedded/reader.ts";
import type { EngineQuery, Retrieved } from "../engine.ts";
import { type Condition, includedBy, type PlannedWord, type QueryPlan } from "../query/plan.ts";
import { PLACE } from "../terms.ts";
import type { MeilisearchConnection } from "./connection.ts";

const ORDERS: Record<Order | "relevance", string[]> = {
  relevance: ["prior:desc", "id:asc"],
  popular: ["reads:desc", "id:desc"],
  updated: ["modifiedAt:desc", "id:desc"],
  name: ["sortName:asc", "id:asc"],
};

/** Meilisearch reads no more of a query than this. */
const WORDS_READ = 10;
const CANDIDATES_PER_PROBE = 100;

const oneOf = (field: string, values: Iterable<string | number>) =>
  `${field} IN ${JSON.stringify([...values])}`;
const allOf = (conditions: string[]) => conditions.map((condition) => `(${condition})`).join(" AND ");
const anyOf = (conditions: string[]) => conditions.map((condition) => `(${condition})`).join(" OR ");

/** A document lists each term under the most telling place where it stands. */
export const PLACE_FIELDS = Object.keys(PLACE).map((place) => `in_${place}`);

const holdsTerm = (terms: string[]) => anyOf(PLACE_FIELDS.map((field) => oneOf(field, terms)));

const termsOf = ({ readings }: PlannedWord, place: number) =>
  readings.flatMap(({ term, reach }) => (reach <= place ? term : []));

const holdsWord = (word: PlannedWord) =>
  anyOf(PLACE_FIELDS.map((field, place) => oneOf(field, termsOf(word, place))));

/** The first `probed` candidates have yet to be put in order, by their scores. */
export type Probed = Retrieved & { probed: number };

/** Undefined when the server fails, which the connection then remembers. */
export async function retrieveFromMeilisearch(
  connection: MeilisearchConnection,
  query: EngineQuery,
): Promise<Probed | undefined> {
  const { plan, filter, sort, folds, wanted } = query;
  const matching = matchFilter(query);
  const alone = folds ? [...matching, "member NOT EXISTS"] : matching;
  const passing = [...alone, groupFilter(filter.misses)];
  const probes = sort === "relevance" ? probesOf(plan) : [];
  const queries: SearchParams[] = [
    { filter: matching, facets: folds ? ["member"] : [], limit: 0 },
    { filter: alone, facets: ["group"], limit: 0 },
    { filter: passing, sort: ORDERS[sort], limit: wanted },
    ...probes.map(({ q, only }) => ({
      q,
      filter: only ? [...passing, only] : passing,
      limit: CANDIDATES_PER_PROBE,
    })),
  ];
  const answer = await connection.forSearching
    .multiSearch({
      queries: queries.map((each) => ({ ...each, indexUid: connection.uid, attributesToRetrieve: ["id"] })),
    })
    .catch((error) => connection.fail(error));
  if (!answer) return undefined;

  const byGroup = new Int32Array(filter.misses.length);
  for (const [group, count] of Object.entries(answer.results[1]?.facetDistribution?.group ?? {})) {
    byGroup[Number(group)] = count;
  }
  const members = Object.keys(answer.results[0]?.facetDistribution?.member ?? {}).map(Number);
  const [, , inOrder = [], ...probed] = answer.results.map(({ hits }) => hits.map(({ id }) => Number(id)));
  // Every page merges the same number of plain results with those of the probes, so that pages stay consistent.
  const best = new Set(
    sort === "relevance" ? [...probed.flat(), ...inOrder.slice(0, CANDIDATES_PER_PROBE)] : [],
  );
  return { members, byGroup, candidates: [...new Set([...best, ...inOrder])], probed: best.size };
}

function matchFilter({ plan, sufficient }: EngineQuery): string[] {
  const holds = (condition: Condition) =>
    typeof condition === "string" ? holdsTerm([condition]) : oneOf("id", condition);
  const smallest = sufficient?.filter(
    (set) => !sufficient.some((other) => other !== set && (other & set) === other),
  );
  const enoughWords =
    smallest?.map((set) =>
      allOf(plan.words.filter((_, at) => set & (1 << at)).map((word) => holdsWord(word))),
    ) ?? plan.words.map((word) => holdsWord(word));
  return [
    plan.matchesAll ? "group > 0" : anyOf([...enoughWords, oneOf("id", includedBy(plan))]),
    ...plan.required.map(holds),
    ...plan.excluded.map((condition) => `NOT (${holds(condition)})`),
  ];
}

function groupFilter(misses: Uint16Array): string {
  return oneOf(
    "group",
    [...misses.keys()].filter((group) => misses[group] === 0),
  );
}

/**
 * Meilisearch has no BM25: it requires a query's first word and gives up the others from the end. So it is
 * asked several ways at once, and the shared ranking chooses among all that they find.
 */
function probesOf(plan: QueryPlan): { q?: string; only?: string }[] {
  const rarestFirst = plan.words.toSorted((a, b) => b.rarity * b.emphasis - a.rarity * a.emphasis);
  const terms = rarestFirst.map((word) => termsOf(word, PLACE.name)[0]);
  // The closing space keeps the last word from being read as a prefix.
  const startingAt = (at: number) => ({ q: `${terms.slice(at, at + WORDS_READ).join(" ")} ` });
  const prominent = (word: PlannedWord) => oneOf("prominent", termsOf(word, PLACE.name));
  const exact = [
    { only: oneOf("id", includedBy(plan)) },
    { only: holdsTerm([plan.wholeName]) },
    { only: holdsTerm(plan.wholeColumns) },
    { only: oneOf("prominent", plan.pairs) },
  ];
  if (plan.words.length === 0) return exact;
  const byWords = [...terms.keys()].slice(0, WORDS_READ).map(startingAt);
  if (plan.isLong) return [...exact, ...byWords];
  return [
    ...exact,
    ...byWords,
    { only: allOf(plan.words.map(prominent)) },
    { only: allOf(plan.words.map((word) => holdsWord(word))) },
    ...plan.words.map((word) => ({ only: prominent(word) })),
  ];
}
