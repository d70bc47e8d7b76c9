import { type Clause, isFilter } from "#catalog/model/search-syntax.ts";
import { findWords, isIntent, isStopWord, termOf, withoutUnspacedStopWords, wordsOf } from "../text/words.ts";

/** The words of a query, without its filters. */
export interface QueryText {
  text: string;
  /** In order, stop words included. */
  all: string[];
  /** The words of `all` from `first` up to `end`, as they were typed. */
  typedAs(run: { first: number; end: number }): string;
  /** One for each term that is searched for. */
  words: TypedWord[];
  isLong: boolean;
}

export interface TypedWord {
  text: string;
  /** How often it was typed. */
  count: number;
  /** Last in the box, and so perhaps unfinished. */
  isOpen: boolean;
  /** In quotes, and so meant as it is. */
  isLiteral: boolean;
  /** A few capitals, and so no typo. */
  isAcronym: boolean;
  /** Such as "official", beside other words. */
  isIntent: boolean;
  /** Run together with each of its neighbours. */
  compounds: string[];
}

/** Up to this many words, an asset must match enough of them. Beyond it the query is a question, and any will do. */
const SHORT_QUERY_WORDS = 6;
const MAX_WORDS = 64;

export function queryTextOf(clauses: Clause[]): QueryText {
  const plain = clauses.filter((clause) => !isFilter(clause));
  const text = plain.map(({ value }) => value).join(" ");
  const found = findWords(withoutUnspacedStopWords(text));
  const all = found.map((word) => word.text);
  const typedAs: QueryText["typedAs"] = ({ first, end }) =>
    text.slice(found[first]?.start, found[end - 1]?.end);
  const literal = new Set(plain.flatMap(({ quoted, value }) => (quoted ? wordsOf(value) : [])));
  // Wherever the filters stand, so that clicking one does not change what the words match.
  const endsOpen = /^\*?$/.test(text.slice(found.at(-1)?.end));
  const keepsStopWords = all.every(isStopWord);
  const hasSubject = all.some((word) => !isStopWord(word) && !isIntent(word));
  const loose = new Set(text.toLowerCase().split(/\s+/));

  const byTerm = new Map<string, TypedWord>();
  for (const [at, word] of all.entries()) {
    if (!keepsStopWords && isStopWord(word)) continue;
    byTerm.set(termOf(word), {
      text: word,
      count: (byTerm.get(termOf(word))?.count ?? 0) + 1,
      isOpen: endsOpen && at === all.length - 1,
      isLiteral: literal.has(word),
      isAcronym: /^[A-Z]{2,5}s?$/.test(typedAs({ first: at, end: at + 1 })) && !/_/.test(text),
      isIntent: hasSubject && isIntent(word) && loose.has(word) && !literal.has(word),
      compounds: [all.slice(Math.max(at - 1, 0), at + 1), all.slice(at, at + 2)]
        .filter((pair) => pair.length === 2)
        .map((pair) => pair.join("")),
    });
  }
  const words = [...byTerm.values()].slice(0, MAX_WORDS);
  return { text, all, typedAs, words, isLong: words.length > SHORT_QUERY_WORDS };
}
