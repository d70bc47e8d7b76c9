import type { SearchDocument } from "./documents.ts";
import { isStopWord } from "./text/common-words.ts";
import { analyse, columnTerm, initialsTerm, pairTermsOf, wholeNameTerm } from "./text/words.ts";
import { FIELDS, type Field, NAME_SHARE, SATURATION } from "./weights.ts";

/** A term's strength in a document, from 0 to 1, is stored as one of this many levels. */
export const LEVELS = 32;

// The steps are finer among weak terms, which are the many.
const levelOf = (strength: number) => Math.min(LEVELS - 1, Math.floor(Math.sqrt(strength) * LEVELS));
export const strengthOf = (level: number): number => ((level + 0.5) / LEVELS) ** 2;

const NAMING_FIELDS: Field[] = ["name", "dataset", "aliases"];
const PROSE_FIELDS: Field[] = ["description", "context", "columnDescriptions"];

export const isProse = (field: Field): boolean => PROSE_FIELDS.includes(field);
export const leafOf = (path: string): string => path.slice(path.lastIndexOf(".") + 1);

/** Every term under which a document is found, with its level. */
export function termsOf({ texts }: SearchDocument): Map<string, number> {
  const frequencies = new Map<string, number>();
  const naming = new Set<string>();
  for (const field of Object.keys(FIELDS) as Field[]) {
    const { terms, length } = readField(field, texts[field]);
    const { weight, usualLength, dilution } = FIELDS[field];
    const worth = weight / (1 - dilution + (dilution * Math.max(length, 1)) / usualLength);
    for (const term of terms) frequencies.set(term, (frequencies.get(term) ?? 0) + worth);
    if (NAMING_FIELDS.includes(field)) for (const term of terms) naming.add(term);
  }
  for (const [term, frequency] of frequencies) {
    const saturated = frequency / (frequency + SATURATION);
    frequencies.set(term, levelOf((1 - NAME_SHARE) * saturated + (naming.has(term) ? NAME_SHARE : 0)));
  }
  return frequencies;
}

function readField(field: Field, texts: string[]): { terms: string[]; length: number } {
  const found: string[] = [];
  const keepsStopWords = !isProse(field);
  let length = 0;
  for (const text of texts) {
    // A nested column's parents are columns too, and have had their turn.
    const { words, terms } = analyse(field === "columns" ? leafOf(text) : text);
    for (const [at, word] of words.entries()) {
      if (!keepsStopWords && isStopWord(word)) continue;
      found.push(terms[at] as string);
      length++;
    }
    for (const term of extraTerms(field, text, words)) found.push(term);
  }
  return { terms: found, length };
}

function extraTerms(field: Field, text: string, words: string[]): string[] {
  switch (field) {
    case "name":
      return [...pairTermsOf(words), ...initialsOf(words), wholeNameTerm(words)];
    case "dataset":
      return [...pairTermsOf(words), ...initialsOf(words)];
    case "columns":
      return [...pairTermsOf(words), ...new Set([columnTerm(words), columnTerm(analyse(text).words)])];
    case "aliases":
    case "description":
      return pairTermsOf(words);
    default:
      return [];
  }
}

/** One or two letters begin too many words to look each one up, so names are indexed under them. */
const initialsOf = (words: string[]) =>
  words.flatMap((word) => [...new Set([word.slice(0, 1), word.slice(0, 2)])].map(initialsTerm));
