import type { SearchParams } from "meilisearch";
import type { Order } from "../embedded/reader.ts";
import type { Retrieval, Retrieved } from "../engine.ts";
import type { TermVariant } from "../query/expand.ts";
import type { Condition, PlannedWord, QueryPlan } from "../query/plan.ts";
import { byScore } from "../ranking.ts";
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

function termsOf({ readings }: PlannedWord, ...reaches: TermVariant["matches"][]): string[] {
  return readings.filter(({ matches }) => reaches.includes(matches)).map(({ term }) => term);
}

const holdsWord = (word: PlannedWord, field = "terms") =>
  anyOf([oneOf(field, termsOf(word, "anywhere")), oneOf("naming", termsOf(word, "in names"))]);

/** Undefined when the server fails, which the connection then remembers. */
export async function retrieveFromMeilisearch(
  connection: MeilisearchConnection,
  retrieval: Retrieval,
): Promise<Retrieved | undefined> {
  const { plan, scores, filter, sort, wanted } = retrieval;
  const matching = matchFilter(retrieval);
  const passing = [...matching, groupFilter(filter.misses)];
  const probes = sort === "relevance" ? probesOf(plan) : [];
  const queries: SearchParams[] = [
    { filter: matching, facets: ["group"], limit: 0 },
    { filter: passing, sort: ORDERS[sort], limit: wanted },
    ...probes.map(({ q, only }) => ({
      q,
      filter: only ? [...passing, only] : passing,
      limit: CANDIDATES_PER_PROBE,
    })),
  ];
  const answer = await connection.forSearching
    .multiSearch({
      queries: queries.map((query) => ({ ...query, indexUid: connection.uid, attributesToRetrieve: ["id"] })),
    })
    .catch((error) => connection.fail(error));
  if (!answer) return undefined;

  const byGroup = new Int32Array(filter.misses.length);
  for (const [group, count] of Object.entries(answer.results[0]?.facetDistribution?.group ?? {})) {
    byGroup[Number(group)] = count;
  }
  const [, inOrder = [], ...probed] = answer.results.map(({ hits }) => hits.map(({ id }) => Number(id)));
  // Every page merges the same number of plain results with those of the probes, so that pages stay consistent.
  const best = [...new Set([...probed.flat(), ...inOrder.slice(0, CANDIDATES_PER_PROBE)])].sort(
    byScore(scores),
  );
  return { byGroup, candidates: sort === "relevance" ? [...new Set([...best, ...inOrder])] : inOrder };
}

function matchFilter({ plan, sufficient }: Retrieval): string[] {
  const holds = (condition: Condition) =>
    typeof condition === "string" ? oneOf("terms", [condition]) : oneOf("id", condition);
  const smallest = sufficient?.filter(
    (set) => !sufficient.some((other) => other !== set && (other & set) === other),
  );
  const enoughWords =
    smallest?.map((set) =>
      allOf(plan.words.filter((_, at) => set & (1 << at)).map((word) => holdsWord(word))),
    ) ?? plan.words.map((word) => holdsWord(word));
  return [
    plan.matchesAll ? "group > 0" : anyOf([...enoughWords, oneOf("id", plan.named)]),
    ...plan.required.map(holds),
    ...plan.excluded.map((condition) => `NOT ${holds(condition)}`),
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
  const terms = rarestFirst.map((word) => termsOf(word, "anywhere", "in names")[0]);
  // The closing space keeps the last word from being read as a prefix.
  const startingAt = (at: number) => ({ q: `${terms.slice(at, at + WORDS_READ).join(" ")} ` });
  const prominent = (word: PlannedWord) => holdsWord(word, "prominent");
  const exact = [
    { only: oneOf("id", plan.named) },
    { only: oneOf("terms", [plan.wholeName]) },
    { only: oneOf("terms", plan.wholeColumns) },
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
