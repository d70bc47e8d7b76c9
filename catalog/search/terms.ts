import type { SearchDocument } from "./documents.ts";
import { memoize } from "./text/memoize.ts";
import {
  analyse,
  initialsTerm,
  isStopWord,
  labelTerm,
  pairTermsOf,
  termOf,
  wholeNameTerm,
} from "./text/words.ts";
import { SATURATION, SEARCH_FIELDS, type SearchField } from "./weights.ts";

/** How well a document holds a term. */
export interface Grade {
  /** From 0 to 1, by how often and in which fields. */
  strength: number;
  /** 1 in its name or an alias, a half in its dataset's name, and otherwise 0. */
  naming: number;
}

// A grade is stored as two digits of this base. The steps are finer among weak terms, which are the many.
const LEVELS = 32;

const codeOf = ({ strength, naming }: Grade) =>
  2 * naming + Math.floor(Math.sqrt(strength) * LEVELS).toString(LEVELS);

export const gradeOf = (code: string): Grade => ({
  naming: Number(code[0]) / 2,
  strength: ((Number.parseInt(code.slice(1), LEVELS) + 0.5) / LEVELS) ** 2,
});

const NAMING: Partial<Record<SearchField, number>> = { name: 1, aliases: 1, dataset: 0.5 };
const PROSE_FIELDS: SearchField[] = ["description", "context", "columnDescriptions"];

export const isProse = (field: SearchField): boolean => PROSE_FIELDS.includes(field);

/** Every term under which a document is found, with the code of its grade. */
export function termsOf({ asset, texts }: SearchDocument): [term: string, code: string][] {
  const found = new Map<string, { frequency: number; naming: number }>();
  for (const field of Object.keys(SEARCH_FIELDS) as SearchField[]) {
    const parts = texts[field].map(PART_OF[field]);
    const length = parts.reduce((sum, part) => sum + part.length, 0);
    const { weight, usualLength, dilution } = SEARCH_FIELDS[field];
    const frequency = weight / (1 - dilution + (dilution * Math.max(length, 1)) / usualLength);
    const naming = NAMING[field] ?? 0;
    for (const { terms } of parts) {
      for (const term of terms) {
        const known = found.get(term);
        if (!known) found.set(term, { frequency, naming });
        else {
          known.frequency += frequency;
          known.naming = Math.max(known.naming, naming);
        }
      }
    }
  }
  for (const [key, value] of Object.entries(asset.labels))
    for (const label of [key, `${key}=${value}`]) found.set(labelTerm(label), { frequency: 1, naming: 0 });
  return Array.from(found, ([term, { frequency, naming }]) => [
    term,
    codeOf({ strength: frequency / (frequency + SATURATION), naming }),
  ]);
}

/** What a text adds to its field: its terms, and the number of words that they stand for. */
function partOf(words: string[], ...extraTerms: string[][]) {
  return { terms: words.map(termOf).concat(...extraTerms), length: words.length };
}

function namePart(text: string) {
  const { words } = analyse(text);
  return partOf(words, pairTermsOf(words), initialsOf(words));
}

const prosePart = memoize((text) => partOf(analyse(text).words.filter((word) => !isStopWord(word))));

export const columnPart = memoize((path) => {
  // A nested column's parents are columns too, and have had their turn.
  const { words, asColumn } = analyse(path.slice(path.lastIndexOf(".") + 1));
  const wholeTerms = [...new Set([asColumn, analyse(path).asColumn])];
  return { ...partOf(words, pairTermsOf(words), wholeTerms), wholeTerms };
});

const PART_OF: Record<SearchField, (text: string) => ReturnType<typeof partOf>> = {
  name: (text) => withTerms(namePart(text), [wholeNameTerm(analyse(text).words)]),
  dataset: namePart,
  shardYears: prosePart,
  aliases: (text) => partOf(analyse(text).words, pairTermsOf(analyse(text).words)),
  description: (text) => withTerms(prosePart(text), pairTermsOf(analyse(text).words)),
  owners: prosePart,
  context: prosePart,
  columns: columnPart,
  columnDescriptions: prosePart,
};

const withTerms = ({ terms, length }: ReturnType<typeof partOf>, more: string[]) => ({
  terms: terms.concat(more),
  length,
});

/** One or two letters begin too many words to look each one up, so names are indexed under them. */
const initialsOf = (words: string[]) =>
  words.flatMap((word) => [...new Set([word.slice(0, 1), word.slice(0, 2)])].map(initialsTerm));
