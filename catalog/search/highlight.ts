import type { Clause } from "#catalog/model/search-syntax.ts";
import { memoize } from "#catalog/util/memoize.ts";
import type { QueryPlan } from "./query/plan.ts";
import { columnPart, PLACE } from "./terms.ts";
import { acronymsIn } from "./text/short-forms.ts";
import { acronymTerm, analyse, findWords, startTerm, termOf } from "./text/words.ts";

/** Text with the spans that matched, as offsets in UTF-16 code units. */
export interface Highlighted {
  text: string;
  marks: [start: number, end: number][];
}

const pairsIn = memoize((text) =>
  analyse(text)
    .words.map((word, at, words) => termOf(word + (words[at + 1] ?? "")))
    .slice(0, -1),
);

const isAcronymTerm = (term: string) => term.startsWith(acronymTerm(""));

const SNIPPET_LENGTH = 220;
const LEAD_IN = 60;
/** Marking every word of a long question would say nothing. */
const WORDS_MARKED = 10;
const LETTERS_SOUGHT = 5;
/** Words with these are spelled otherwise in their terms. */
const FOLDED = String.raw`[^\0-\x7f]|[#+&]`;

/** Finds a plan's words again in the texts of its results. */
export class Highlighter {
  private readonly weights = new Map<string, number>();
  private readonly nameTerms = new Set<string>();
  private readonly seeksAcronyms: boolean;
  private readonly initials: string | undefined;
  /** The terms of columns that the query or a `column:` filter names whole, and those that a pattern starts. */
  private readonly wholeColumns: Set<string>;
  private readonly columnStarts: string[];
  /** Passes over most texts without splitting them into words. */
  private readonly mayMatch: RegExp;

  constructor({ words, wholeColumns }: QueryPlan, clauses: Clause[]) {
    const weightiest = words.toSorted((a, b) => b.rarity * b.emphasis - a.rarity * a.emphasis);
    for (const { readings, rarity, emphasis } of weightiest.slice(0, WORDS_MARKED)) {
      for (const { term, word, weight, reach } of readings) {
        if (term === startTerm(word)) this.initials = word;
        else if (reach <= PLACE.column)
          this.weights.set(term, Math.max(weight * rarity * emphasis, this.weights.get(term) ?? 0));
        else if (reach <= PLACE.name) this.nameTerms.add(term);
      }
    }
    this.seeksAcronyms = [...this.weights.keys()].some(isAcronymTerm);
    const filters = clauses.filter(({ field, negated }) => field === "column" && !negated);
    const termOfFilter = ({ value }: Clause) => analyse(value).asColumn;
    this.wholeColumns = new Set([...(words.length > 0 ? wholeColumns : []), ...filters.map(termOfFilter)]);
    this.columnStarts = filters.filter(({ value }) => value.endsWith("*")).map(termOfFilter);
    const sought = [...this.weights.keys(), ...this.nameTerms, ...this.wholeColumns];
    this.mayMatch = new RegExp([FOLDED, ...new Set(sought.map(startPatternOf))].join("|"), "gi");
  }

  /** The lines that may match. One pass over a table's thousand columns is far quicker than one for each. */
  likelyLines(text: string): string[] {
    const lines: string[] = [];
    const pattern = this.mayMatch;
    pattern.lastIndex = 0;
    for (let found = pattern.exec(text); found && found.index < text.length; found = pattern.exec(text)) {
      const end = text.indexOf("\n", found.index) + 1 || text.length + 1;
      lines.push(text.slice(text.lastIndexOf("\n", found.index) + 1, end - 1));
      pattern.lastIndex = end;
    }
    return lines;
  }

  /** How much of the query a column's name holds; 0 for none. */
  weighColumn(path: string): number {
    return this.weigh(columnPart(path).terms) + (this.isWholeColumn(path) ? 1 : 0);
  }

  weighProse(text: string): number {
    return text.search(this.mayMatch) >= 0 ? this.weigh(analyse(text).terms) : 0;
  }

  markColumn(path: string): Highlighted {
    const { marks } = this.mark(path);
    return { text: path, marks: marks.length === 0 || this.isWholeColumn(path) ? [[0, path.length]] : marks };
  }

  mark(text: string, { isName = false } = {}): Highlighted {
    const marks: Highlighted["marks"] = [];
    if (!(isName && this.initials) && text.search(this.mayMatch) < 0) return { text, marks };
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
    const spelledOut = this.seeksAcronyms
      ? acronymsIn(words).filter(({ acronym }) => this.weights.has(acronymTerm(acronym)))
      : [];
    for (const [at, term] of terms.entries()) {
      for (const { first, end } of spelledOut) if (first === at) add(at, end - 1);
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

  private weigh(terms: string[]): number {
    let sum = 0;
    for (let at = 0; at < terms.length; at++) {
      const weight = this.weights.get(terms[at] as string);
      if (weight && terms.indexOf(terms[at] as string) === at) sum += weight;
    }
    return sum;
  }

  private isWholeColumn(path: string): boolean {
    return columnPart(path).wholeTerms.some(
      (term) => this.wholeColumns.has(term) || this.columnStarts.some((start) => term.startsWith(start)),
    );
  }
}

/** A term's first letters, with or without a separator between them. Stemming may have changed a last i or e. */
function startPatternOf(term: string): string {
  if (isAcronymTerm(term)) return [...term.slice(1)].join("[a-z]*[^a-z\\n]?(?:[a-z]{2,4}[^a-z\\n])?");
  const letters = term.replace(/\W|(?<=..)[ie]$/g, "").slice(0, LETTERS_SOUGHT);
  return [...letters].join("[^a-z0-9\\n]*");
}
