import type { Plan } from "./query/plan.ts";
import { analyse, findWords, initialsTerm, termOf } from "./text/words.ts";

/** Text with the spans that matched, as offsets in UTF-16 code units. */
export interface Highlighted {
  text: string;
  marks: [start: number, end: number][];
}

const SNIPPET_LENGTH = 220;
const LEAD_IN = 60;

/** Finds a plan's words again in the texts of its results. */
export class Highlighter {
  private readonly weights = new Map<string, number>();
  private readonly nameTerms = new Set<string>();
  private readonly initials: string | undefined;
  /** Typed words that may be two in the text: `bikeshare` for `bike_share`. */
  private readonly compounds: Set<string>;

  constructor({ words }: Plan) {
    for (const { readings, rarity, emphasis } of words) {
      for (const { term, word, weight, matches } of readings) {
        if (term === initialsTerm(word)) this.initials = word;
        if (matches === "in names") this.nameTerms.add(term);
        if (matches !== "anywhere") continue;
        this.weights.set(term, Math.max(weight * rarity * emphasis, this.weights.get(term) ?? 0));
      }
    }
    this.compounds = new Set(words.map(({ text }) => termOf(text)));
  }

  /** How much of the query a text holds; 0 for none. Cheap enough to ask of every column. */
  weigh(text: string): number {
    const { terms } = analyse(text);
    return terms.reduce(
      (sum, term, at) =>
        sum + (this.weights.has(term) && terms.indexOf(term) === at ? (this.weights.get(term) ?? 0) : 0),
      0,
    );
  }

  /** Whether two neighbouring words of the text were typed as one. */
  hasCompound(text: string): boolean {
    const { words } = analyse(text);
    return words.some((word, at) => at > 0 && this.compounds.has(termOf(words[at - 1] + word)));
  }

  mark(text: string, { isName = false } = {}): Highlighted {
    const marks: Highlighted["marks"] = [];
    const add = (start: number, end: number) => {
      const last = marks.at(-1);
      if (last && start <= last[1]) last[1] = Math.max(end, last[1]);
      else marks.push([start, end]);
    };
    const words = findWords(text);
    for (const [at, { text: word, start, end }] of words.entries()) {
      const next = words[at + 1];
      if (next && this.compounds.has(termOf(word + next.text))) add(start, next.end);
      else if (this.weights.has(termOf(word)) || (isName && this.nameTerms.has(termOf(word))))
        add(start, end);
      else if (isName && this.initials && word.startsWith(this.initials)) {
        add(start, Math.min(end, start + this.initials.length));
      }
    }
    return { text, marks };
  }

  /** A line's worth of a long text, from just before its first match. */
  snippet(prose: string, { isName = false } = {}): Highlighted {
    const text = prose.replace(/\s+/g, " ").trim();
    if (text.length <= SNIPPET_LENGTH) return this.mark(text, { isName });
    const isAbsent = this.weigh(prose) === 0;
    const [first = 0, firstEnd = 0] = isAbsent ? [] : (this.mark(text).marks[0] ?? []);
    const start =
      firstEnd <= SNIPPET_LENGTH ? 0 : Math.min(first, text.indexOf(" ", first - LEAD_IN) + 1 || first);
    const end = start + SNIPPET_LENGTH;
    const cut = text.slice(start, end).replace(/\p{Surrogate}/u, "");
    return this.mark(`${start > 0 ? "…" : ""}${cut}${end < text.length ? "…" : ""}`);
  }
}
