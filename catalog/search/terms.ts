import type { SearchDocument } from "./documents.ts";
import { isStopWord } from "./text/common-words.ts";
import { analyse, columnTerm, initialsTerm, pairTermsOf, wholeNameTerm } from "./text/words.ts";
import { FIELDS, type Field, SATURATION } from "./weights.ts";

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

const NAMING: Partial<Record<Field, number>> = { name: 1, aliases: 1, dataset: 0.5 };
const PROSE_FIELDS: Field[] = ["description", "context", "columnDescriptions"];

export const isProse = (field: Field): boolean => PROSE_FIELDS.includes(field);
export const leafOf = (path: string): string => path.slice(path.lastIndexOf(".") + 1);

/** Every term under which a document is found, with the code of its grade. */
export function termsOf({ texts }: SearchDocument): [term: string, code: string][] {
  const found = new Map<string, { frequency: number; naming: number }>();
  for (const field of Object.keys(FIELDS) as Field[]) {
    const { terms, length } = readField(field, texts[field]);
    const { weight, usualLength, dilution } = FIELDS[field];
    const frequency = weight / (1 - dilution + (dilution * Math.max(length, 1)) / usualLength);
    const naming = NAMING[field] ?? 0;
    for (const term of terms) {
      const known = found.get(term);
      if (!known) found.set(term, { frequency, naming });
      else {
        known.frequency += frequency;
        known.naming = Math.max(known.naming, naming);
      }
    }
  }
  return Array.from(found, ([term, { frequency, naming }]) => [
    term,
    codeOf({ strength: frequency / (frequency + SATURATION), naming }),
  ]);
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
