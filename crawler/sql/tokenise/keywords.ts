import { RESERVED_WORDS } from "#catalog/model/quoting.ts";

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

export function byWord<Fact>(groups: [words: string, fact: Fact][]): ReadonlyMap<string, Fact> {
  const facts = new Map<string, Fact>();
  for (const [words, fact] of groups) for (const word of wordSet(words)) facts.set(word, fact);
  return facts;
}

/** QUALIFY and GRAPH_TABLE are left out: older SQL uses them as names, so the parser goes by their place. */
export const RESERVED: ReadonlySet<string> = new Set(
  [...RESERVED_WORDS].filter((word) => word !== "QUALIFY" && word !== "GRAPH_TABLE"),
);

const upperCased = new Map<string, string>();
/** A longer slice of a string would keep the whole text alive. */
const LONGEST_REMEMBERED = 12;
const MAX_REMEMBERED = 20_000;

/** Keywords and the names of columns, fields and aliases ignore case. `toUpperCase` is slow, and words recur. */
export function keyOf(word: string): string {
  if (word.length > LONGEST_REMEMBERED) return word.toUpperCase();
  let key = upperCased.get(word);
  if (key === undefined) {
    if (upperCased.size === MAX_REMEMBERED) upperCased.clear();
    key = word.toUpperCase();
    upperCased.set(word, key);
  }
  return key;
}
