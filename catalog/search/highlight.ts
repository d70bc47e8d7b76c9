import type { Plan } from "./query/plan.ts";
import { remember } from "./text/remember.ts";
import { analyse, findWords, initialsTerm, termOf } from "./text/words.ts";

/** Text with the spans that matched, as offsets in UTF-16 code units. */
export interface Highlighted {
  text: string;
  marks: [start: number, end: number][];
}

const pairsIn = remember((text) =>
  analyse(text)
    .words.map((word, at, words) => termOf(word + (words[at + 1] ?? "")))
    .slice(0, -1),
);

const SNIPPET_LENGTH = 220;
const LEAD_IN = 60;

/** Finds a plan's words again in the texts of its results. */
export class Highlighter {
  private readonly weights = new Map<string, number>();
  private readonly nameTerms = new Set<string>();
  private readonly initials: string | undefined;

  constructor({ words }: Plan) {
    for (const { readings, rarity, emphasis } of words) {
      for (const { term, word, weight, matches } of readings) {
        if (term === initialsTerm(word)) this.initials = word;
        if (matches === "in names") this.nameTerms.add(term);
        if (matches !== "anywhere") continue;
        this.weights.set(term, Math.max(weight * rarity * emphasis, this.weights.get(term) ?? 0));
      }
    }
  }

  /** How much of the query these terms hold; 0 for none. */
  weigh(terms: string[]): number {
    let sum = 0;
    for (const [at, term] of terms.entries()) {
      const weight = this.weights.get(term);
      if (weight && terms.indexOf(term) === at) sum += weight;
    }
    return sum;
  }

  mark(text: string, { isName = false } = {}): Highlighted {
    const marks: Highlighted["marks"] = [];
    const { words, terms } = analyse(text);
    const pairs = pairsIn(text);
    let places: ReturnType<typeof findWords> | undefined;
    const add = (first: number, last: number, letters = Number.POSITIVE_INFINITY) => {
      places ??= findWords(text);
      const start = places[first]?.start ?? 0;
      const end = Math.min(places[last]?.end ?? 0, start + letters);
      const previous = marks.at(-1);
      if (previous && start <= previous[1]) previous[1] = Math.max(end, previous[1]);
      else marks.push([start, end]);
    };
    for (const [at, term] of terms.entries()) {
      // `bike_share`, for one who typed `bikeshare`.
      if (this.weights.has(pairs[at] ?? "")) add(at, at + 1);
      else if (this.weights.has(term) || (isName && this.nameTerms.has(term))) add(at, at);
      else if (isName && this.initials && words[at]?.startsWith(this.initials))
        add(at, at, this.initials.length);
    }
    return { text, marks };
  }

  /** A line's worth of a long text that has no line breaks, from just before its first match. */
  snippet(prose: string, { isName = false } = {}): Highlighted {
    const { text, marks } = this.mark(prose, { isName });
    if (text.length <= SNIPPET_LENGTH) return { text, marks };
    const [first = 0, firstEnd = 0] = marks[0] ?? [];
    const wordStart = text.indexOf(" ", first - LEAD_IN) + 1 || first;
    const start = firstEnd <= SNIPPET_LENGTH ? 0 : Math.min(first, wordStart);
    // Never half of a character.
    const cut = text.slice(start, start + SNIPPET_LENGTH).replace(/\p{Surrogate}$/u, "");
    const end = start + cut.length;
    const before = start > 0 ? "…" : "";
    const shift = before.length - start;
    return {
      text: `${before}${cut}${end < text.length ? "…" : ""}`,
      marks: marks
        .filter(([from]) => from < end)
        .map(([from, to]) => [from + shift, Math.min(to, end) + shift]),
    };
  }
}
