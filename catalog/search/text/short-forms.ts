// The general rules by which people shorten words. Which short forms exist is for the catalog to say.

import { memoize } from "#catalog/util/memoize.ts";
import { isFunctionWord } from "./words.ts";

const LONGEST_RUN = 5;
const LONGEST_SHORTENED = 16;
const JOINING_WORDS = ["and", "for", "in", "of", "on", "over", "per", "the", "to"];

/** Neighbouring words, from `first` up to `end`. */
export interface Run {
  first: number;
  end: number;
}

/** The runs of two or more words that could be the name of something. */
export function runsIn(words: readonly string[]): Run[] {
  const runs: Run[] = [];
  const isSpelled = (word = "") => /^[a-z]+$/.test(word);
  for (const [first, word] of words.entries()) {
    if (!isSpelled(word) || isFunctionWord(word)) continue;
    for (let last = first + 1; last < first + LONGEST_RUN && isSpelled(words[last]); last++) {
      const next = words[last] as string;
      if (!isFunctionWord(next)) runs.push({ first, end: last + 1 });
      else if (!JOINING_WORDS.includes(next)) break;
    }
  }
  return runs;
}

/** With and without the small words: `tos` for "terms of service", `cogs`, and `pandl` as `P&L` is read. */
export function acronymsOf(words: readonly string[]): string[] {
  const lettersOf = (some: readonly string[]) => some.map((word) => word[0]).join("");
  const all = lettersOf(words);
  const main = lettersOf(words.filter((word) => !isFunctionWord(word)));
  if (words.length === 3 && words[1] === "and") return formsOfJoined(`${main[0]}and${main[1]}`);
  return all === main ? [all] : [all, main];
}

const formsOfJoined = (word: string) => [word, word.replace(/(?<=.)and/, "n"), word.replace(/(?<=.)and/, "")];

/** Every acronym of three letters or more in a text. Those of two would be in every text. */
export function acronymsIn(words: readonly string[]): (Run & { acronym: string })[] {
  return runsIn(words).flatMap((run) =>
    acronymsOf(words.slice(run.first, run.end)).flatMap((acronym) =>
      acronym.length > 2 ? { ...run, acronym } : [],
    ),
  );
}

export const isNumeronym = (word: string): boolean => /^[a-z]\d+[a-z]$/.test(word);
export const hasNoVowel = (word: string): boolean => /^[a-z][^aeiou\d]+$/.test(word);

/** `cust`, `dept`, `amt`, `txn` and `a11y`. */
export const shortFormsOf = memoize((word): string[] => {
  if (/^[a-z]{1,2}and[a-z]$/.test(word)) return formsOfJoined(word).slice(1);
  const singular = word.replace(/ies$/, "y").replace(/(?<!s)s$/, "");
  if (!/^[a-z]{5,}$/.test(singular) || singular.length > LONGEST_SHORTENED + 4) return [];
  const starts = [3, 4].map((length) => singular.slice(0, length));
  const forms = [
    ...starts.filter((start) => start.length + 3 <= singular.length),
    ...(singular.length > 6 ? [`${starts[0]}${singular.at(-1)}`] : []),
    ...(singular.length > 6 ? [`${singular[0]}${singular.length - 2}${singular.at(-1)}`] : []),
    ...skeletonsOf(singular.slice(0, LONGEST_SHORTENED)),
    // An x stands for "trans".
    ...(singular.startsWith("trans") ? ["tx", "trx"].flatMap((x) => [x, x + singular.at(-1)]) : []),
  ];
  return [...new Set(forms)];
});

/** The first letter and two to four of the consonants after it, of which one is the next or the last. */
function skeletonsOf(word: string): string[] {
  const consonants = word.slice(1).replace(/[aeiou]/g, "");
  let forms = [word.charAt(0)];
  for (const letter of consonants)
    forms = [...new Set([...forms, ...forms.flatMap((form) => (form.length < 5 ? form + letter : []))])];
  const isTelling = (form: string) => consonants.startsWith(form.slice(1)) || form.at(-1) === word.at(-1);
  return forms.filter((form) => form.length >= 3 && isTelling(form));
}
