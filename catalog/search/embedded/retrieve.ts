import type { Retrieval, Retrieved } from "../engine.ts";
import type { Condition } from "../query/plan.ts";
import { byScore } from "../ranking.ts";
import type { IndexReader } from "./reader.ts";

export function retrieveEmbedded(reader: IndexReader, retrieval: Retrieval): Retrieved {
  const { scores, filter, sort, wanted } = retrieval;
  const { groupOf } = reader;
  const { misses } = filter;
  const { score } = scores;
  const matches = matchesOf(reader, retrieval);
  const byGroup = new Int32Array(misses.length);
  let candidates: number[] = [];
  // Sorting only when the list has doubled, and skipping what is below its floor, keeps this one cheap pass.
  let floor = sort === "relevance" ? -1 : Number.POSITIVE_INFINITY;
  for (let id = 0; id < matches.length; id++) {
    if (matches[id] === 0) continue;
    const group = groupOf[id] as number;
    byGroup[group] = (byGroup[group] as number) + 1;
    if ((score[id] as number) <= floor || misses[group] !== 0) continue;
    if (candidates.push(id) < 2 * wanted) continue;
    candidates = candidates.sort(byScore(scores)).slice(0, wanted);
    floor = score[candidates.at(-1) as number] as number;
  }
  if (sort === "relevance") return { byGroup, candidates: candidates.sort(byScore(scores)).slice(0, wanted) };

  for (const id of reader.inOrder(sort)) {
    if (matches[id] && misses[groupOf[id] as number] === 0 && candidates.push(id) === wanted) break;
  }
  return { byGroup, candidates };
}

/** By asset id, 1 where the words, phrases, columns and exclusions are met. */
function matchesOf(reader: IndexReader, { plan, scores: { held }, sufficient }: Retrieval): Uint8Array {
  const isEnough = new Uint8Array(256).fill(sufficient ? 0 : 1, 1);
  for (const set of sufficient ?? []) isEnough[set] = 1;
  if (plan.matchesAll) isEnough[0] = 1;
  let { matches } = reader.scratch;
  for (let id = 0; id < held.length; id++) matches[id] = isEnough[held[id] as number] as number;

  const listsOf = (condition: Condition) =>
    typeof condition === "string" ? reader.postings(condition).levels.map(({ ids }) => ids) : [condition];
  for (const id of plan.named) matches[id] = 1;
  for (const condition of plan.required) {
    const kept = new Uint8Array(matches.length);
    for (const ids of listsOf(condition)) for (const id of ids) kept[id] = matches[id] as number;
    matches = kept;
  }
  for (const ids of plan.excluded.flatMap(listsOf)) for (const id of ids) matches[id] = 0;
  return matches;
}
