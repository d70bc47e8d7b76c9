import { type Clause, isFilter } from "#catalog/model/search-syntax.ts";
import { findWords, isStopWord, termOf, wordsOf } from "../text/words.ts";

/** The words of a query, without its filters. */
export interface QueryText {
  text: string;
  /** In order, stop words included. */
  all: string[];
  /** One for each term that is searched for, with how often it was typed. */
  words: (TypedWord & { count: number })[];
  isLong: boolean;
}

/** Up to this many words, an asset must match enough of them. Beyond it the query is a question, and any will do. */
const SHORT_QUERY_WORDS = 6;
const MAX_WORDS = 64;

export function queryTextOf(clauses: Clause[]): QueryText {
  const plain = clauses.filter((clause) => !isFilter(clause));
  const text = plain.map(({ value }) => value).join(" ");
  const all = wordsOf(text);
  const literal = new Set(plain.flatMap(({ quoted, value }) => (quoted ? wordsOf(value) : [])));
  // Wherever the filters stand, so that clicking one does not change what the words match.
  const endsOpen = /^\*?$/.test(text.slice(findWords(text).at(-1)?.end));
  const keepsStopWords = all.every(isStopWord);

  const byTerm = new Map<string, QueryText["words"][number]>();
  for (const [at, word] of all.entries()) {
    if (!keepsStopWords && isStopWord(word)) continue;
    byTerm.set(termOf(word), {
      text: word,
      count: (byTerm.get(termOf(word))?.count ?? 0) + 1,
      isOpen: endsOpen && at === all.length - 1,
      isLiteral: literal.has(word),
      compounds: [all.slice(Math.max(at - 1, 0), at + 1), all.slice(at, at + 2)]
        .filter((pair) => pair.length === 2)
        .map((pair) => pair.join("")),
    });
  }
  const words = [...byTerm.values()].slice(0, MAX_WORDS);
  return { text, all, words, isLong: words.length > SHORT_QUERY_WORDS };
}

export interface TypedWord {
  text: string;
  /** Last in the box, and so perhaps unfinished. */
  isOpen: boolean;
  /** In quotes, and so meant as it is. */
  isLiteral: boolean;
  /** Run together with each of its neighbours. */
  compounds: string[];
}
