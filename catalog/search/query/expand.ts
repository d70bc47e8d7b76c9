import type { IndexReader } from "../embedded/reader.ts";
import type { Meaning } from "../meaning/related-words.ts";
import { columnTerm, initialsTerm, isNumber, isUnspaced, termOf } from "../text/words.ts";
import { WEIGHTS } from "../weights.ts";
import type { TypedWord } from "./query-text.ts";

/** A term of the catalog that a typed word may match, such as a completion or a correction. */
export interface TermVariant {
  term: string;
  /** As some asset spells it. That asset may be hidden, so never show this. */
  word: string;
  how: "same" | "completion" | "fragment" | "correction" | "meaning";
  weight: number;
  /** Whether it makes an asset a result. If not, it only boosts assets that match anyway. */
  matches: "anywhere" | "in names" | "nowhere";
}

export interface Expansion {
  reader: IndexReader;
  hidden: ReadonlySet<number>;
  meanings: Map<string, Meaning>;
  /** A long question has enough words without guessing at more. */
  isLong: boolean;
}

const MAX_COMPLETIONS = 20;
const MAX_FRAGMENTS = 10;
const MAX_RELATIVES = 30;
const SHORTEST_FRAGMENT = 4;
const SHORTEST_CORRECTED = 4;

/** The variants that occur in some asset which the caller may see, the closest first. */
export function variantsOf(typed: TypedWord, { reader, hidden, meanings, isLong }: Expansion): TermVariant[] {
  const { text } = typed;
  const { vocabulary } = reader;
  const readings = new Map<string, TermVariant>();
  function offer(
    how: TermVariant["how"],
    weight: number,
    word: string,
    term = termOf(word),
    matches: TermVariant["matches"] = "anywhere",
  ) {
    const isBetter = weight > (readings.get(term)?.weight ?? 0);
    if (isBetter && reader.isHeld(term, hidden)) readings.set(term, { term, word, how, weight, matches });
  }
  function offerUpTo(most: number, words: Iterable<string>, each: (word: string) => void) {
    const limit = readings.size + most;
    for (const word of words) {
      each(word);
      if (readings.size >= limit) return;
    }
  }

  offer("same", 1, text);
  if (typed.isLiteral || isNumber(text)) return [...readings.values()];
  if (readings.size === 0) offer("same", 1, text, columnTerm([text]));

  if (!isLong) {
    const completion = readings.size > 0 ? WEIGHTS.fragment : WEIGHTS.completion;
    if (typed.isOpen && text.length <= 2) offer("completion", completion, text, initialsTerm(text));
    if (isUnspaced(text) ? text.length === 1 : typed.isOpen && text.length > 2) {
      offerUpTo(MAX_COMPLETIONS, vocabulary.startingWith(text), (word) =>
        offer("completion", completion, word),
      );
    }
    for (const word of vocabulary.among(typed.compounds)) offer("fragment", WEIGHTS.completion, word);
    if (isUnspaced(text) ? text.length === 1 : text.length >= SHORTEST_FRAGMENT) {
      offerUpTo(MAX_FRAGMENTS, vocabulary.containing(rootOf(text)), (word) =>
        offer("fragment", WEIGHTS.fragment, word),
      );
    }
  }

  const meaning = meanings.get(text);
  if (readings.size === 0 && text.length >= SHORTEST_CORRECTED && !meaning?.isRealWord) {
    offerUpTo(1, vocabulary.correctionsOf(text), (word) => offer("correction", WEIGHTS.correction, word));
  }
  const related = meaning?.related ?? new Map<string, number>();
  offerUpTo(MAX_RELATIVES, related.keys(), (word) => {
    const similarity = related.get(word) as number;
    offer("meaning", WEIGHTS.meaning * similarity, word, termOf(word), reachOf(similarity));
  });
  return [...readings.values()];
}

function reachOf(similarity: number): TermVariant["matches"] {
  if (similarity >= WEIGHTS.likeness) return "anywhere";
  return similarity >= WEIGHTS.likenessInNames ? "in names" : "nowhere";
}

/** A word without its ending, as far as that leaves enough to look for inside other words. */
function rootOf(word: string): string {
  const term = termOf(word);
  const root = word.startsWith(term) ? term : term.slice(0, -1);
  return root.length >= SHORTEST_FRAGMENT ? root : word;
}
