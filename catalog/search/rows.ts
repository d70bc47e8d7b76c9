// One row for one logical table: the versions and pass-through views that match are folded under the one to use.

import type { IndexReader } from "./embedded/reader.ts";
import type { Retrieval, Retrieved } from "./engine.ts";
import { BestOf, byScore } from "./scoring.ts";

export interface Row {
  /** The asset that it shows. */
  id: number;
  /** The member that matches best, which may have the words that the one shown lacks. */
  bestId: number;
  alternatives: number[];
}

/** The rows in the order of their scores, and the counts of all that match. */
export function rowsOf(reader: IndexReader, retrieval: Retrieval, found: Retrieved) {
  const { plan, scores, filter, wanted } = retrieval;
  const { groupOf, mainOf, isOldVersion } = reader;
  const isVisible = (id: number) => filter.isVisible(groupOf[id] as number);
  const passes = (id: number) => filter.misses[groupOf[id] as number] === 0;
  const order = byScore(scores);

  const unfolded = new Set(plan.unfolded);
  const tables = new Map<number, number[]>();
  for (const id of found.members) {
    const key = unfolded.has(id) ? id : (mainOf[id] as number);
    if (isVisible(id) && !tables.get(key)?.push(id)) tables.set(key, [id]);
  }
  const leaders = new BestOf(scores, wanted);
  const byLeader = new Map<number, number[]>();
  const hasConditions = plan.required.length + plan.excluded.length > 0;
  for (const [main, members] of tables) {
    const best = members.reduce((a, b) => (order(a, b) < 0 ? a : b));
    // A view has its table's rows, whichever of the two holds the words.
    if (!hasConditions && !members.includes(main) && isVisible(main) && !isOldVersion[best])
      members.push(main);
    const passing = members.filter(passes);
    if (passing.length === 0) continue;
    const leader = passing.reduce((a, b) => (order(a, b) < 0 ? a : b));
    leaders.offer(leader);
    byLeader.set(leader, passing);
  }

  function rowOf(bestId: number): Row {
    const members = byLeader.get(bestId) ?? [bestId];
    // An old version is shown where it has something that was asked for, and the present one has not.
    const fits = (id: number) => !isOldVersion[bestId] || !matchesLess(reader, retrieval, id, bestId);
    const id = members.find((id) => id === mainOf[id] && fits(id)) ?? bestId;
    return { id, bestId, alternatives: members.filter((other) => other !== id).sort(order) };
  }
  const groupsOfTables = Array.from(tables.values(), (ids) => ids.map((id) => groupOf[id] as number));
  return {
    rows: merged(found.candidates, leaders.inOrder(), order).slice(0, wanted).map(rowOf),
    ...filter.count(found.byGroup, groupsOfTables),
  };
}

function matchesLess(reader: IndexReader, { plan, scores }: Retrieval, id: number, other: number): boolean {
  const hasColumn = (holder: number) => plan.wholeColumns.some((term) => reader.holds(holder, term));
  const lacked = (scores.held[other] as number) & ~(scores.held[id] as number);
  return lacked !== 0 || (hasColumn(other) && !hasColumn(id));
}

/** Each list keeps its own order. */
function merged(first: number[], second: number[], order: (a: number, b: number) => number): number[] {
  const all: number[] = [];
  let next = 0;
  for (const id of first) {
    while (next < second.length && order(second[next] as number, id) < 0) all.push(second[next++] as number);
    all.push(id);
  }
  return all.concat(second.slice(next));
}
