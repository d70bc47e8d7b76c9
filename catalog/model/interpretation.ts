// The sentences that say wherever a search did something other than look for the typed words.

import { groupBy } from "#catalog/util/group-by.ts";

export interface Interpretation {
  /** Typed words that were corrected as typos. */
  corrections: { typed: string; used: string }[];
  /** Typed words that were also read in a shorter or longer form, or as a synonym in the glossary. */
  otherForms: { typed: string; used: string }[];
  /** Typed words that match nothing, and were left out. */
  unknownWords: string[];
  /** Related words that semantic search added, and that are highlighted in these results. */
  relatedWords: string[];
}

const SHOWN = 6;

export function sentencesOn({
  corrections,
  otherForms,
  unknownWords,
  relatedWords,
}: Interpretation): string[] {
  const formsOf = groupBy(otherForms.slice(0, SHOWN).map(({ typed, used }) => [typed, `“${used}”`]));
  return [
    ...corrections.map(({ typed, used }) => `Read “${typed}” as “${used}”.`),
    ...[...formsOf].map(([typed, forms]) => `Also read “${typed}” as ${forms.join(", ")}.`),
    ...unknownWords.map((word) => `Nothing matches “${word}”, so it is left out.`),
    ...(relatedWords.length > 0
      ? [`Includes related words: ${relatedWords.slice(0, SHOWN).join(", ")}.`]
      : []),
  ];
}
