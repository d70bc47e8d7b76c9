import type { Retrieval, Retrieved } from "../engine.ts";
import { type Condition, includedBy } from "../query/plan.ts";
import { BestOf } from "../scoring.ts";
import type { IndexReader } from "./reader.ts";

export function retrieveEmbedded(reader: IndexReader, retrieval: Retrieval): Retrieved {
  const { scores, filter, sort, folds, wanted } = retrieval;
  const { groupOf, mainOf } = reader;
  const { misses } = filter;
  const matches = matchesOf(reader, retrieval);
  const byGroup = new Int32Array(misses.length);
  const members: number[] = [];
  const best = sort === "relevance" ? new BestOf(scores, wanted) : undefined;
  for (let at = 0; at < matches.length; at++) {
    const id = matches[at] as number;
    const group = groupOf[id] as number;
    if (folds && mainOf[id] !== 0) members.push(id);
    else {
      byGroup[group] = (byGroup[group] as number) + 1;
      if (misses[group] === 0) best?.offer(id);
    }
  }
  if (sort === "relevance") return { members, byGroup, candidates: best?.inOrder() ?? [] };

  const candidates: number[] = [];
  const isMatch = reader.scratch.marks.fill(0);
  for (const id of matches) isMatch[id] = 1;
  for (const id of reader.inOrder(sort)) {
    if (isMatch[id] && misses[groupOf[id] as number] === 0 && candidates.push(id) === wanted) break;
  }
  return { members, byGroup, candidates };
}

/** The assets that meet the words, phrases, columns and exclusions. Valid until the next search. */
function matchesOf(reader: IndexReader, { plan, scores: { held }, sufficient }: Retrieval): Int32Array {
  const isEnough = new Uint8Array(256).fill(sufficient ? 0 : 1, 1);
  for (const set of sufficient ?? []) isEnough[set] = 1;
  if (plan.matchesAll) isEnough[0] = 1;
  const { marks, matches } = reader.scratch;
  let count = select(held, isEnough, matches).length;
  for (const id of includedBy(plan)) if (isEnough[held[id] as number] === 0) matches[count++] = id;
  const found = matches.subarray(0, count);
  if (plan.required.length + plan.excluded.length === 0) return found;

  const listsOf = (condition: Condition) =>
    typeof condition === "string" ? reader.postings(condition).levels.map(({ ids }) => ids) : [condition];
  let marked = marks.fill(0);
  for (const id of found) marked[id] = 1;
  for (const condition of plan.required) {
    const kept = new Uint8Array(marked.length);
    for (const ids of listsOf(condition)) for (const id of ids) kept[id] = marked[id] as number;
    marked = kept;
  }
  for (const ids of plan.excluded.flatMap(listsOf)) for (const id of ids) marked[id] = 0;
  return select(marked, Uint8Array.of(0, 1), matches);
}

/** The ids whose key is taken. It passes over every asset, so it has no branch to mispredict. */
function select(keys: Uint8Array, isTaken: Uint8Array, ids: Int32Array): Int32Array {
  let count = 0;
  for (let id = 0; id < keys.length; id++) {
    ids[count] = id;
    count += isTaken[keys[id] as number] as number;
  }
  return ids.subarray(0, count);
}
