import type { IndexReader } from "./embedded/reader.ts";
import type { QueryPlan } from "./query/plan.ts";
import type { Grade } from "./terms.ts";
import { memoize } from "./text/memoize.ts";
import { analyse, wholeNameTerm } from "./text/words.ts";
import { WEIGHTS } from "./weights.ts";

/** Both by asset id. */
export interface Scores {
  /** About 1 for an asset that holds every word at full strength. */
  score: Float32Array;
  /** A bit for each word that the asset matches. A long question's words share the first. */
  held: Uint8Array;
}

// Larger than any score that words and priors can add up to.
const SAME_NAME = 100;
const NAMED = 200;

/** How many of an engine's best candidates are reranked. */
export const RERANKED_COUNT = 100;
const COPIES_THAT_COUNT = 3;

const withoutNumbers = memoize((name) => name.replace(/[\d_*]+/g, ""));

/**
 * BM25F over the words, each scored by its best variant, times the prior. The result is valid until the next search.
 */
export function scoreWords(reader: IndexReader, plan: QueryPlan): Scores {
  const { priorOf } = reader;
  const { score, held, best } = reader.scratch;
  score.fill(plan.words.length === 0 ? 1 : 0);
  held.fill(0);
  const scores = { score, held };
  const ideal = plan.words.reduce((sum, { rarity, emphasis }) => sum + rarity * emphasis, 0) || 1;
  // No table holds every word of a long question.
  const unit = ideal / Math.max(1, Math.sqrt(plan.words.length / 3));

  const share = plan.isLong ? WEIGHTS.namingInQuestion : WEIGHTS.naming;
  const worthOf = ({ strength, naming }: Grade) => ((1 - share) * strength + share * naming) / unit;

  for (const [at, { readings, rarity, emphasis }] of plan.words.entries()) {
    if (readings.length > 1) best.fill(0);
    for (const { term, weight, matches } of readings) {
      const postings = reader.postings(term);
      const worth = weight * emphasis * Math.min(rarity, postings.rarity);
      for (const { grade, ids } of postings.levels) {
        const isMatch = matches === "anywhere" || (matches === "in names" && grade.naming > 0);
        const bit = isMatch ? 1 << (plan.isLong ? 0 : at) : 0;
        if (readings.length > 1) raise(scores, best, ids, worth * worthOf(grade), bit);
        else credit(scores, ids, worth * worthOf(grade), bit);
      }
    }
  }
  for (const term of plan.pairs) {
    const { levels, rarity } = reader.postings(term);
    for (const { grade, ids } of levels) credit(scores, ids, WEIGHTS.pair * rarity * worthOf(grade));
  }
  const wholeColumn = WEIGHTS.wholeColumn * (plan.words.length > 1 ? 1 : 0.2);
  for (const term of plan.wholeColumns) {
    for (const { ids } of reader.postings(term).levels) credit(scores, ids, wholeColumn);
  }
  applyPriors(scores, priorOf, plan);

  for (const { ids } of reader.postings(plan.wholeName).levels)
    credit(scores, ids, plan.matchesAll ? 0 : SAME_NAME);
  credit(scores, Int32Array.from(plan.named), NAMED);
  return scores;
}

/** Along with the cost of each word that an asset lacks. */
function applyPriors({ score, held }: Scores, priorOf: Float32Array, { words, isLong }: QueryPlan): void {
  const kept = Float32Array.from({ length: isLong ? 2 : 2 ** words.length }, (_, set) =>
    isLong ? 1 : (1 - WEIGHTS.missingWord) ** words.filter((_, at) => !(set & (1 << at))).length,
  );
  for (let id = 0; id < score.length; id++) {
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

/** The final order of an engine's candidates, which come best first. */
export function rank(
  reader: IndexReader,
  plan: QueryPlan,
  { score }: Scores,
  candidates: number[],
): number[] {
  if (plan.words.length === 0) return candidates;
  const shortlist = candidates.slice(0, RERANKED_COUNT);
  const names = reader.namesOf(shortlist);
  const asked = new Map<string, number>();
  for (const { term, weight } of plan.words.flatMap(({ readings }) => readings)) {
    asked.set(term, Math.max(weight, asked.get(term) ?? 0));
  }

  const bestFirst = (a: { score: number }, b: { score: number }) => b.score - a.score;
  const ranked = shortlist.map((id, at) => {
    const name = names[at] ?? "";
    const { words, terms } = analyse(name);
    const coverage = terms.reduce((sum, term) => sum + (asked.get(term) ?? 0) / terms.length, 0);
    const isBegun = plan.pairs.length > 0 && wholeNameTerm(words).startsWith(plan.wholeName);
    const bonus =
      (WEIGHTS.nameCoverage * coverage + (isBegun ? WEIGHTS.nameBegun : 0)) * (reader.priorOf[id] as number);
    return { id, name, score: (score[id] as number) + bonus };
  });

  const copies = new Map<string, number>();
  for (const each of ranked.sort(bestFirst)) {
    const key = `${reader.datasetOf(each.id)} ${withoutNumbers(each.name)}`;
    const better = copies.get(key) ?? 0;
    copies.set(key, better + 1);
    each.score *= (1 - WEIGHTS.nearCopy) ** Math.min(better, COPIES_THAT_COUNT);
  }
  return [...ranked.sort(bestFirst).map(({ id }) => id), ...candidates.slice(RERANKED_COUNT)];
}
