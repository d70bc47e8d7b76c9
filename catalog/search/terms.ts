import { memoize } from "#catalog/util/memoize.ts";
import type { SearchDocument } from "./documents.ts";
import { acronymsIn } from "./text/short-forms.ts";
import {
  acronymTerm,
  analyse,
  isStopWord,
  labelTerm,
  pairTermsOf,
  startTerm,
  termOf,
  wholeNameTerm,
} from "./text/words.ts";
import { SATURATION, SEARCH_FIELDS, type SearchField } from "./weights.ts";

/** Where a term may stand, from the least telling place to the most. */
export const PLACE = { elsewhere: 0, column: 1, description: 2, dataset: 3, name: 4 };

/** How well a document holds a term. */
export interface Grade {
  /** From 0 to 1, by how often and in which fields. */
  strength: number;
  /** The most telling place where it stands. */
  place: number;
}

// A grade is stored as two digits of this base. The steps are finer among weak terms, which are the many.
const LEVELS = 32;

const codeOf = ({ strength, place }: Grade) =>
  place + Math.floor(Math.sqrt(strength) * LEVELS).toString(LEVELS);

export const gradeOf = (code: string): Grade => ({
  place: Number(code[0]),
  strength: ((Number.parseInt(code.slice(1), LEVELS) + 0.5) / LEVELS) ** 2,
});

const PLACE_OF: Partial<Record<SearchField, number>> = {
  name: PLACE.name,
  aliases: PLACE.name,
  dataset: PLACE.dataset,
  description: PLACE.description,
  columns: PLACE.column,
};
const PROSE_FIELDS: SearchField[] = ["description", "context", "columnDescriptions"];

export const isProse = (field: SearchField): boolean => PROSE_FIELDS.includes(field);

/** Every term under which a document is found, with the code of its grade. */
export function termsOf({ asset, texts }: SearchDocument): [term: string, code: string][] {
  const found = new Map<string, { frequency: number; place: number }>();
  for (const field of Object.keys(SEARCH_FIELDS) as SearchField[]) {
    const parts = texts[field].map(PART_OF[field]);
    const length = parts.reduce((sum, part) => sum + part.length, 0);
    const { weight, usualLength, dilution } = SEARCH_FIELDS[field];
    const frequency = weight / (1 - dilution + (dilution * Math.max(length, 1)) / usualLength);
    const place = PLACE_OF[field] ?? PLACE.elsewhere;
    for (const { terms } of parts) {
      for (const term of terms) {
        const known = found.get(term);
        if (!known) found.set(term, { frequency, place });
        else {
          known.frequency += frequency;
          known.place = Math.max(known.place, place);
        }
      }
    }
  }
  const exactly = { frequency: 1, place: PLACE.elsewhere };
  if (asset.kind !== "routine")
    for (const name of texts.name) found.set(wholeNameTerm(analyse(name).words), exactly);
  for (const [key, value] of Object.entries(asset.labels))
    for (const label of [key, `${key}=${value}`]) found.set(labelTerm(label), exactly);
  return Array.from(found, ([term, { frequency, place }]) => [
    term,
    codeOf({ strength: frequency / (frequency + SATURATION), place }),
  ]);
}

/** What a text adds to its field: its terms, and the number of words that they stand for. */
function partOf(words: string[], ...extraTerms: string[][]) {
  return { terms: words.map(termOf).concat(...extraTerms), length: words.length };
}

function namePart(text: string) {
  const { words } = analyse(text);
  return partOf(words, pairTermsOf(words), startsOf(words), acronymTermsOf(words));
}

const prosePart = memoize((text) => partOf(analyse(text).words.filter((word) => !isStopWord(word))));

const acronymTermsOf = (words: string[]) => acronymsIn(words).map(({ acronym }) => acronymTerm(acronym));

const TITLE = /\b[A-Z][a-z']+(?:[ -](?:(?:of|and|the|for|per|to) )?[A-Z][a-z']+){1,8}/g;
const OPENING_WORDS = 12;

/** Prose spells out an acronym in capitals, or in the opening words, which say what the thing is. */
const titledPart = memoize((text) => {
  const titles = (text.match(TITLE) ?? []).map((title) => analyse(title).words);
  const opening = analyse(text).words.slice(0, OPENING_WORDS);
  return withTerms(prosePart(text), [...new Set([...titles, opening].flatMap(acronymTermsOf))]);
});

export const columnPart = memoize((path) => {
  // A nested column's parents are columns too, and have had their turn.
  const { words, asColumn } = analyse(path.slice(path.lastIndexOf(".") + 1));
  const wholeTerms = [...new Set([asColumn, analyse(path).asColumn])];
  const acronyms = words.length === 3 || words.length === 4 ? acronymTermsOf(words) : [];
  return { ...partOf(words, pairTermsOf(words), wholeTerms, acronyms), wholeTerms };
});

const PART_OF: Record<SearchField, (text: string) => ReturnType<typeof partOf>> = {
  name: namePart,
  dataset: namePart,
  shardYears: prosePart,
  aliases: (text) =>
    partOf(analyse(text).words, pairTermsOf(analyse(text).words), acronymTermsOf(analyse(text).words)),
  description: (text) => withTerms(titledPart(text), pairTermsOf(analyse(text).words, isStopWord)),
  owners: prosePart,
  context: titledPart,
  columns: columnPart,
  columnDescriptions: prosePart,
};

const withTerms = ({ terms, length }: ReturnType<typeof partOf>, more: string[]) => ({
  terms: terms.concat(more),
  length,
});

/** One or two letters begin too many words to look each one up, so names are indexed under them. */
const startsOf = (words: string[]) =>
  words.flatMap((word) => [...new Set([word.slice(0, 1), word.slice(0, 2)])].map(startTerm));
