// The first of ranking's two stages: a quick score, which chooses the shortlist.

import type { IndexReader } from "./embedded/reader.ts";
import { type QueryPlan, unitOf } from "./query/plan.ts";
import { type Grade, PLACE } from "./terms.ts";
import { SHORTLIST_WEIGHTS as WEIGHTS } from "./weights.ts";

/** Both by asset id. */
export interface Scores {
  /** About 1 for an asset that holds every word at full strength. */
  score: Float32Array;
  /** A bit for each word that the asset matches. A long question's words share the first. */
  held: Uint8Array;
}

/** More than words and priors can add up to. */
const SHORTLISTED = 100;

/**
 * BM25F over the words, each scored by its best reading, times the prior. The result is valid until the next search.
 * With `among`, it is valid for those assets only, and takes time in proportion to them.
 */
export function scoreWords(reader: IndexReader, plan: QueryPlan, among?: Iterable<number>): Scores {
  const { score, held, best } = reader.scratch;
  const only = among && Int32Array.from(new Set(among)).sort();
  const levelsOf = (term: string) => (only ? reader.levelsAmong(term, only) : reader.postings(term).levels);
  function fill(values: Float32Array | Uint8Array, value: number): void {
    if (only) for (const id of only) values[id] = value;
    else values.fill(value);
  }
  fill(score, plan.words.length === 0 ? 1 : 0);
  fill(held, 0);
  const scores = { score, held };
  const unit = unitOf(plan);
  const worthOf = ({ strength, place }: Grade) =>
    (strength + (WEIGHTS.place * place) / PLACE.name) / (1 + WEIGHTS.place) / unit;

  for (const [at, { readings, rarity, emphasis }] of plan.words.entries()) {
    if (readings.length > 1) fill(best, 0);
    for (const { term, weight, reach, how } of readings) {
      const worth = weight * emphasis * Math.min(rarity, reader.postings(term).rarity);
      for (const { grade, ids } of levelsOf(term)) {
        if (grade.place < reach && how !== "meaning") continue;
        const bit = grade.place >= reach ? 1 << (plan.isLong ? 0 : at) : 0;
        if (readings.length > 1) raise(scores, best, ids, worth * worthOf(grade), bit);
        else credit(scores, ids, worth * worthOf(grade), bit);
      }
    }
  }
  for (const term of plan.pairs) {
    const { rarity } = reader.postings(term);
    for (const { grade, ids } of levelsOf(term)) credit(scores, ids, WEIGHTS.pair * rarity * worthOf(grade));
  }
  for (const term of plan.wholeColumns) {
    for (const { ids } of levelsOf(term)) credit(scores, ids, WEIGHTS.wholeColumn);
  }
  applyPriors(scores, reader.priorOf, plan, only);

  credit(scores, Int32Array.from(plan.asked.flat()), 2 * SHORTLISTED);
  return scores;
}

export function shortlist(scores: Scores, ids: number[]): void {
  credit(scores, Int32Array.from(ids), SHORTLISTED);
}

/** Along with the cost of each word that an asset lacks. */
function applyPriors(
  { score, held }: Scores,
  priorOf: Float32Array,
  { words, isLong }: QueryPlan,
  only?: Int32Array,
): void {
  const kept = Float32Array.from({ length: isLong ? 2 : 2 ** words.length }, (_, set) =>
    isLong ? 1 : (1 - WEIGHTS.missingWord) ** words.filter((_, at) => !(set & (1 << at))).length,
  );
  for (let at = 0, count = (only ?? score).length; at < count; at++) {
    const id = only ? (only[at] as number) : at;
    if (score[id] === 0) continue;
    score[id] = (score[id] as number) * (priorOf[id] as number) * (kept[held[id] as number] as number);
  }
}

function credit({ score, held }: Scores, ids: Int32Array, worth: number, bit = 0): void {
  for (let at = 0; at < ids.length; at++) {
    const id = ids[at] as number;
    held[id] = (held[id] as number) | bit;
    score[id] = (score[id] as number) + worth;
  }
}

/** Adds only the amount by which this variant beats the word's best one so far. */
function raise({ score, held }: Scores, best: Float32Array, ids: Int32Array, worth: number, bit: number) {
  for (let at = 0; at < ids.length; at++) {
    const id = ids[at] as number;
    const gain = worth - (best[id] as number);
    held[id] = (held[id] as number) | bit;
    if (gain <= 0) continue;
    best[id] = worth;
    score[id] = (score[id] as number) + gain;
  }
}

export const byScore =
  ({ score }: Scores) =>
  (a: number, b: number) =>
    (score[b] as number) - (score[a] as number) || a - b;

/** Keeps the best of the ids that it is offered. */
export class BestOf {
  private ids: number[] = [];
  private floor = -1;

  constructor(
    private readonly scores: Scores,
    private readonly count: number,
  ) {}

  // Sorting only when the list has doubled, and skipping what is below its floor, keeps this one cheap pass.
  offer(id: number): void {
    if ((this.scores.score[id] as number) < this.floor || this.ids.push(id) < 2 * this.count) return;
    this.ids = this.inOrder();
    this.floor = this.scores.score[this.ids.at(-1) as number] as number;
  }

  inOrder(): number[] {
    return this.ids.sort(byScore(this.scores)).slice(0, this.count);
  }
}
