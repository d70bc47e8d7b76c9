import type { Clause } from "#catalog/model/search-syntax.ts";
import type { IndexReader } from "../embedded/reader.ts";
import {
  analyse,
  columnTerm,
  isArithmetic,
  isNumber,
  isStopWord,
  labelTerm,
  pairTermsOf,
  termOf,
  wholeNameTerm,
} from "../text/words.ts";
import { WEIGHTS } from "../weights.ts";
import { type Expansion, type TermVariant, variantsOf } from "./expand.ts";
import type { QueryText } from "./query-text.ts";

export interface PlannedWord {
  text: string;
  readings: TermVariant[];
  /** No variant counts as rarer than the typed word itself. */
  rarity: number;
  emphasis: number;
}

/** A term, or the assets that a phrase or wildcard resolved to. */
export type Condition = string | Int32Array;

/** What an engine is asked to find. */
export interface QueryPlan {
  /** Only those that match something in the catalog. */
  words: PlannedWord[];
  unknownWords: string[];
  /** The query has filters at most, so every asset that passes them is a result. */
  matchesAll: boolean;
  isLong: boolean;
  pairs: string[];
  wholeColumns: string[];
  wholeName: string;
  /** The assets that the query is the name of. They are results whatever their words. */
  named: number[];
  required: Condition[];
  excluded: Condition[];
}

const MAX_PAIRS = 128;

export function queryPlanOf(
  clauses: Clause[],
  wording: QueryText,
  named: number[],
  expansion: Expansion,
): QueryPlan {
  const { reader } = expansion;
  const words: PlannedWord[] = [];
  const unknownWords: string[] = [];
  for (const word of wording.words) {
    const readings = variantsOf(word, expansion);
    const best = readings.find(({ matches }) => matches !== "nowhere");
    if (!best) unknownWords.push(word.text);
    else {
      const { rarity } = reader.postings(best.term);
      words.push({ text: word.text, readings, rarity, emphasis: emphasisOf(word, wording.isLong) });
    }
  }

  const corrected = new Map(
    words.flatMap(({ text, readings: [best] }) => (best?.how === "correction" ? [[text, best.word]] : [])),
  );
  const all = wording.all.map((word) => corrected.get(word) ?? word);
  const single = new Set(all.map(termOf));
  const conditions = (negated: boolean) =>
    clauses.flatMap((clause) => (clause.negated === negated ? (conditionOf(reader, clause) ?? []) : []));
  return {
    words,
    unknownWords,
    matchesAll: /^\*?$/.test(wording.text.trim()),
    isLong: wording.isLong,
    pairs: [...new Set(pairTermsOf(all))].filter((term) => !single.has(term)).slice(0, MAX_PAIRS),
    wholeColumns: [...new Set(withoutQuestion(all).map(columnTerm))],
    wholeName: wholeNameTerm(all),
    named,
    required: conditions(false),
    excluded: conditions(true),
  };
}

function emphasisOf({ text, count }: QueryText["words"][number], isLong: boolean): number {
  const repeated = 1 + WEIGHTS.repetition * Math.log(count);
  const isYear = /^(1[7-9]|20)\d\d$/.test(text);
  if (isNumber(text) && !isYear) return repeated * WEIGHTS.number;
  return isLong && isArithmetic(termOf(text)) ? repeated * WEIGHTS.arithmetic : repeated;
}

/** "Which table has is_active" may name `active` or `is_active`. */
function withoutQuestion(words: string[]): string[][] {
  const first = words.findIndex((word) => !isStopWord(word));
  const end = words.findLastIndex((word) => !isStopWord(word)) + 1;
  if (first < 0) return [words];
  return [first, Math.max(first - 1, 0)].flatMap((start) => [words.slice(start, end), words.slice(start)]);
}

function conditionOf(reader: IndexReader, { field, value, quoted, negated }: Clause): Condition | undefined {
  const { words, terms } = analyse(value);
  const isPrefix = !quoted && value.endsWith("*");
  if (field === "column") {
    if (isPrefix && words.length === 0) return undefined;
    return isPrefix ? reader.holdingTermThatStarts(columnTerm(words)) : columnTerm(words);
  }
  if (field === "label")
    return isPrefix ? reader.holdingTermThatStarts(labelTerm(value.slice(0, -1))) : labelTerm(value);
  if (field || !(quoted || negated)) return undefined;
  if (isPrefix) return reader.withNameThatStarts(value.slice(0, -1).toLowerCase());
  if (terms.length === 0) return undefined;
  return words.length === 1 && !words.some(isStopWord) ? terms[0] : reader.saying(terms);
}

/**
 * The sets of words, as bit masks, that make an asset a result: those that carry half the query's weight.
 * So "customer id" needs `customer`, and three words of equal weight need two.
 */
export function sufficientSets({ words }: QueryPlan): number[] {
  const weightOf = (set: number) =>
    words.reduce((sum, { rarity, emphasis }, at) => (set & (1 << at) ? sum + rarity * emphasis : sum), 0);
  const all = 2 ** words.length - 1;
  return Array.from({ length: all }, (_, at) => at + 1).filter((set) => weightOf(set) >= weightOf(all) / 2);
}
