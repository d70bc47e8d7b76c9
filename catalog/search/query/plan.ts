import type { Clause } from "#catalog/model/search-syntax.ts";
import type { IndexReader } from "../embedded/reader.ts";
import { PLACE } from "../terms.ts";
import {
  analyse,
  columnTerm,
  isArithmetic,
  isAskingWord,
  isIntent,
  isNumber,
  isStopWord,
  labelTerm,
  pairTermsOf,
  termOf,
  wholeNameTerm,
} from "../text/words.ts";
import { READING_WEIGHTS as WEIGHTS } from "../weights.ts";
import type { QueryText, TypedWord } from "./query-text.ts";
import { type Reading, readingsOf, type Sources } from "./readings.ts";

export interface PlannedWord {
  text: string;
  readings: Reading[];
  /** No reading counts as rarer than the closest one. */
  rarity: number;
  emphasis: number;
  /** The catalog lacks the word itself. */
  isGuessed: boolean;
}

/** A term, or the assets that a phrase or wildcard resolved to. */
export type Condition = string | Int32Array;

/** What an engine is asked to find. */
export interface QueryPlan {
  /** Only those that match something in the catalog. */
  words: PlannedWord[];
  /** The others. They make no result, but one that lacks them fits less well. */
  unmatched: PlannedWord[];
  /** The query has filters at most, so every asset that passes them is a result. */
  matchesAll: boolean;
  isLong: boolean;
  pairs: string[];
  wholeColumns: string[];
  wholeName: string;
  /** The assets that the query is the name of. */
  named: number[];
  /** The assets that it asks for outright, by name or through a term. They come first, in this order. */
  asked: number[][];
  /** The assets that it names or a term links. Each is a result with a row of its own, whatever its words. */
  unfolded: number[];
  /** The visible assets that are closest in meaning, which are results too. */
  similar: number[];
  likenessOf(id: number): number | undefined;
  required: Condition[];
  excluded: Condition[];
}

/** What is known of a query before the index is opened. */
export interface Question extends Omit<Sources, "reader"> {
  clauses: Clause[];
  wording: QueryText;
  named: number[];
  linked: number[];
  isTerm: boolean;
}

const MAX_PAIRS = 128;
const UNKNOWN_RARITY = 5;

export function queryPlanOf(reader: IndexReader, question: Question): QueryPlan {
  const { clauses, wording, named, linked } = question;
  const { mended, of } = readingsOf(wording, { ...question, reader });
  const words: PlannedWord[] = [];
  const unmatched: PlannedWord[] = [];
  for (const word of wording.words) {
    const readings = of(word);
    const best = readings.find(({ reach }) => reach <= PLACE.name);
    const rarity = best ? reader.postings(best.term).rarity : UNKNOWN_RARITY;
    const emphasis = emphasisOf(word, wording.isLong);
    const planned = { text: word.text, readings, rarity, emphasis, isGuessed: best?.how !== "same" };
    if (best) words.push(planned);
    else if (!word.isIntent && !wording.isLong) unmatched.push(planned);
  }

  const single = new Set(mended.map(termOf));
  const conditions = (negated: boolean) =>
    clauses.flatMap((clause) => (clause.negated === negated ? (conditionOf(reader, clause) ?? []) : []));
  // In a name, such as `data_type`, every word counts.
  const isFiller = (word: string) => wording.text.includes(" ") && (isAskingWord(word) || isIntent(word));
  const matchesAll = /^\*?$/.test(wording.text.trim());
  const wholeName = wholeNameTerm(mended);
  const namesakes = matchesAll ? [] : reader.postings(wholeName).levels.flatMap(({ ids }) => [...ids]);
  const byTerm = linked.map((id) => [id]);
  const [required, excluded] = [conditions(false), conditions(true)];
  return {
    ...{ words, unmatched, matchesAll, wholeName, named, required, excluded },
    isLong: wording.isLong,
    pairs: [...new Set(pairTermsOf(mended, isFiller))]
      .filter((term) => !single.has(term))
      .slice(0, MAX_PAIRS),
    wholeColumns: [...new Set(withoutQuestion(mended).map(columnTerm))],
    asked: question.isTerm ? [...byTerm, named, namesakes] : [named, namesakes, ...byTerm],
    unfolded: [...named, ...linked],
    similar: [],
    likenessOf: () => undefined,
  };
}

export const includedBy = ({ unfolded, similar }: QueryPlan): number[] => [
  ...new Set([...unfolded, ...similar]),
];

/** The weight of words that counts as 1. No table holds every word of a long question. */
export function unitOf({ words, unmatched }: QueryPlan): number {
  const all = [...words, ...unmatched].reduce((sum, { rarity, emphasis }) => sum + rarity * emphasis, 0) || 1;
  return all / Math.max(1, Math.sqrt(words.length / 3));
}

function emphasisOf({ text, count, ...word }: TypedWord, isLong: boolean): number {
  if (word.isIntent) return WEIGHTS.intent;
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
 * So "customer id" needs `customer`, and three words of equal weight need two. A guess is never needed.
 */
export function sufficientSets({ words }: QueryPlan): number[] {
  const weightOf = (set: number) =>
    words.reduce((sum, { rarity, emphasis }, at) => (set & (1 << at) ? sum + rarity * emphasis : sum), 0);
  const all = 2 ** words.length - 1;
  const typed = words.reduce((set, { isGuessed }, at) => (isGuessed ? set : set | (1 << at)), 0);
  const isEnough = (set: number, of: number) => of > 0 && weightOf(set & of) >= weightOf(of) / 2;
  return Array.from({ length: all }, (_, at) => at + 1).filter(
    (set) => isEnough(set, all) || isEnough(set, typed),
  );
}
