// What each typed word may stand for, among the terms of the assets that the caller may see.

import type { IndexReader } from "../embedded/reader.ts";
import type { Meaning } from "../meaning/related-words.ts";
import { PLACE } from "../terms.ts";
import { acronymsOf, hasNoVowel, isNumeronym, runsIn, shortFormsOf } from "../text/short-forms.ts";
import {
  acronymTerm,
  analyse,
  columnTerm,
  isNumber,
  isStopWord,
  isUnspaced,
  pairTermsOf,
  startTerm,
  termOf,
} from "../text/words.ts";
import { READING_WEIGHTS as WEIGHTS } from "../weights.ts";
import type { Synonyms } from "./glossary.ts";
import type { QueryText, TypedWord } from "./query-text.ts";

export interface Reading {
  term: string;
  /** As some asset spells it. That asset may be hidden, so never show this. */
  word: string;
  /** Another `form` is shorter or longer, or a synonym in the glossary. */
  how: "same" | "completion" | "fragment" | "form" | "correction" | "meaning";
  /** The typed word or words that it stands for. */
  typed: string;
  weight: number;
  /** The least place where it makes an asset a result. Below it, only a related word counts for anything. */
  reach: number;
}

export interface Sources {
  reader: IndexReader;
  hidden: ReadonlySet<number>;
  meanings: Map<string, Meaning>;
  synonyms: Synonyms[];
}

const NOWHERE = PLACE.name + 1;
const MAX_COMPLETIONS = 20;
const MAX_FRAGMENTS = 10;
const MAX_FORMS = 4;
const LONGEST_WITH_ACRONYMS = 20;
const LONGEST_SHORT_FORM = 5;
const MAX_RELATIVES = 30;
const SHORTEST_FRAGMENT = 4;
/** A shorter word is inside too many others by chance. */
const SHORTEST_FRAGMENT_OF_PROSE = 6;
const SHORTEST_CORRECTED = 4;
const MOST_WORDS_MENDED = 8;

/** By typed word, its readings, the closest first. `mended` are the query's words, with slips put right. */
export function readingsOf(query: QueryText, sources: Sources) {
  const reading = new QueryReading(query, sources);
  const plain = query.words.filter(
    ({ text, isLiteral, isIntent }) => !isLiteral && !isIntent && !isNumber(text),
  );
  for (const word of query.words) reading.asTyped(word);
  // A long question has enough words without guessing at more.
  if (!query.isLong) for (const word of plain) reading.inOtherWords(word);
  const mended = reading.mend(plain);
  for (const word of plain) reading.spelledOut(word);
  if (!query.isLong) reading.inOtherForms(plain);
  reading.byRuns(plain);
  for (const word of plain) reading.byMeaning(word);
  return { mended, of: (word: TypedWord) => [...reading.of(word).values()] };
}

class QueryReading {
  private readonly found = new Map<TypedWord, Map<string, Reading>>();
  private readonly reader;

  constructor(
    private readonly query: QueryText,
    private readonly sources: Sources,
  ) {
    this.reader = sources.reader;
  }

  of(word: TypedWord): Map<string, Reading> {
    const readings = this.found.get(word) ?? new Map();
    this.found.set(word, readings);
    return readings;
  }

  asTyped(word: TypedWord): void {
    this.offer(word, "same", 1, word.text);
    if (this.of(word).size === 0) this.offer(word, "same", 1, word.text, { term: columnTerm([word.text]) });
  }

  /** As the start or a part of the catalog's words. */
  inOtherWords(typed: TypedWord): void {
    const { text, isOpen, isAcronym, compounds } = typed;
    const { vocabulary } = this.reader;
    const isHeld = this.of(typed).size > 0;
    const completion = isHeld || isAcronym ? WEIGHTS.fragment : WEIGHTS.completion;
    if (isOpen && text.length <= 2)
      this.offer(typed, "completion", completion, text, { term: startTerm(text) });
    if (isUnspaced(text) ? text.length === 1 : isOpen && text.length > 2)
      this.offerUpTo(MAX_COMPLETIONS, typed, "completion", completion, vocabulary.startingWith(text));
    for (const word of vocabulary.among(compounds)) this.offer(typed, "fragment", WEIGHTS.completion, word);
    if (isUnspaced(text) ? text.length === 1 : text.length >= SHORTEST_FRAGMENT) {
      const root = rootOf(text);
      const inProse = root.length >= SHORTEST_FRAGMENT_OF_PROSE || /[^a-z]/.test(root);
      this.offerUpTo(
        MAX_FRAGMENTS,
        typed,
        "fragment",
        WEIGHTS.fragment,
        vocabulary.containing(root, { inProse }),
      );
    }
  }

  /** A whole name tells best what a slip in it was. Otherwise the other words of the query do. */
  mend(plain: TypedWord[]): string[] {
    const mended = this.mendedAsName() ?? this.query.all;
    const corrections = new Map(this.query.all.map((word, at) => [word, mended[at] as string]));
    for (const typed of this.query.words) {
      const inName = corrections.get(typed.text);
      const used =
        inName !== typed.text ? inName : plain.includes(typed) ? this.correctionOf(typed) : undefined;
      if (!used) continue;
      this.offer(typed, "correction", WEIGHTS.correction, used);
      corrections.set(typed.text, used);
    }
    return this.query.all.map((word) => corrections.get(word) as string);
  }

  private mendedAsName(): string[] | undefined {
    const { all, words, text } = this.query;
    if (all.length < 2 || all.length > MOST_WORDS_MENDED || words.some(({ isLiteral }) => isLiteral)) return;
    // Real words with spaces between them are no name.
    if (text.includes(" ") && words.every((word) => this.of(word).size > 0)) return;
    const isSpelledRight = [[columnTerm(all)], pairTermsOf(all)].some((terms) =>
      terms.every((term) => this.isHeld(term)),
    );
    if (isSpelledRight) return;
    const holdersOf = (name: string) => this.reader.postings(columnTerm([name])).count;
    const names = this.reader.vocabulary.namesCloseTo(all).filter((name) => this.isHeld(columnTerm([name])));
    for (const name of names.sort((a, b) => holdersOf(b) - holdersOf(a))) {
      for (const at of all.keys()) {
        const [before, after] = [all.slice(0, at).join(""), all.slice(at + 1).join("")];
        const word = name.slice(before.length, name.length - after.length);
        if (before + word + after === name && word) return all.with(at, word);
      }
    }
  }

  private correctionOf(typed: TypedWord): string | undefined {
    const { text, isAcronym } = typed;
    const isMeant = this.of(typed).size > 0 || isAcronym || this.sources.meanings.get(text)?.isRealWord;
    if (isMeant || text.length < SHORTEST_CORRECTED) return undefined;
    const others = this.query.words.map((word) => termOf(word.text)).filter((term) => this.isHeld(term));
    const fitsOthers = (term: string) =>
      others.length === 0 ||
      this.query.isLong ||
      others.some((other) => this.reader.countHolding(term, other, this.sources.hidden) > 0);
    for (const word of this.reader.vocabulary.correctionsOf(text))
      if (this.isHeld(termOf(word)) && fitsOthers(termOf(word))) return word;
  }

  /** "Sample ratio mismatch" for `SRM`. */
  spelledOut(typed: TypedWord): void {
    const { text } = typed;
    const isCoined = typed.isAcronym || hasNoVowel(text);
    if (text.length > LONGEST_SHORT_FORM || (this.query.isLong && !isCoined)) return;
    const isHeld = this.isHeld(termOf(text));
    const singular = typed.isAcronym && !isHeld ? text.replace(/(?<=...)s$/, "") : text;
    for (const term of new Set([text, singular].map(acronymTerm))) {
      if (!isHeld || this.goTogether(termOf(text), term))
        this.offer(typed, "form", WEIGHTS.form, text, { term });
      else if (isCoined) this.offer(typed, "form", WEIGHTS.unlikelyForm, text, { term });
    }
  }

  /**
   * `txn` for "transaction", and back. Most strings of three letters fit some word, so a form is likely only if the
   * catalog uses it along with the word, or beside the query's next word.
   */
  inOtherForms(plain: TypedWord[]): void {
    const forms = plain.map(({ text }) => this.formsOf(text));
    const spellingsAt = (at: number) => (plain[at] ? [plain[at].text, ...(forms[at] ?? [])] : []);
    for (const [at, typed] of plain.entries()) {
      const term = termOf(typed.text);
      for (const form of forms[at] ?? []) {
        const isLikely =
          [form, typed.text].some(isNumeronym) ||
          this.goTogether(term, termOf(form)) ||
          spellingsAt(at - 1).some((before) => this.isHeld(termOf(before + form))) ||
          spellingsAt(at + 1).some((after) => this.isHeld(termOf(form + after)));
        const isTelling = !this.isHeld(term) && (form.length > 3 || !/[aeiou]/.test(form));
        this.offer(typed, "form", isLikely ? WEIGHTS.form : WEIGHTS.unlikelyForm, form, {
          reach: isLikely || isTelling ? PLACE.column : PLACE.name,
        });
      }
    }
  }

  private formsOf(word: string): string[] {
    const { vocabulary } = this.reader;
    const isCoined = (form: string) => hasNoVowel(form) || isNumeronym(form);
    const shorter = shortFormsOf(word);
    const isShort =
      /^[a-z\d]{3,}$/.test(word) &&
      word.length <= LONGEST_SHORT_FORM &&
      (isCoined(word) || !this.isHeld(termOf(word)) || vocabulary.jargonAmong([word]).length > 0);
    const forms = [
      ...vocabulary.among(shorter.filter(isCoined)),
      ...vocabulary.jargonAmong(shorter),
      ...(isShort ? vocabulary.longFormsOf(word) : []),
    ];
    return [...new Set(forms)].filter((form) => this.isHeld(termOf(form))).slice(0, MAX_FORMS);
  }

  /** An acronym, or a synonym in the glossary, stands for each of several words. */
  byRuns(plain: TypedWord[]): void {
    const { all, isLong, typedAs } = this.query;
    const offerFor = (
      run: { first: number; end: number },
      weight: number,
      word: string,
      term: string,
      reach = 0,
    ) => {
      const terms = all.slice(run.first, run.end).map(termOf);
      for (const each of plain.filter(({ text }) => terms.includes(termOf(text))))
        this.offer(each, "form", weight, word, { term, reach, typed: typedAs(run) });
    };
    for (const { run, names } of this.sources.synonyms) {
      for (const name of names) offerFor(run, WEIGHTS.synonym, name, this.rarestTermOf(analyse(name).words));
    }

    // In a long question, some run of words has the initials of almost anything.
    const runs = (all.length > LONGEST_WITH_ACRONYMS ? [] : runsIn(all)).map((run) => ({
      run,
      acronyms: acronymsOf(all.slice(run.first, run.end)),
    }));
    const known = new Set(this.reader.vocabulary.among(runs.flatMap(({ acronyms }) => acronyms)));
    for (const { run, acronyms } of runs) {
      for (const acronym of acronyms.filter((each) => known.has(each) && !isStopWord(each))) {
        const term = termOf(acronym);
        const isWholeQuery = run.end - run.first >= plain.length;
        if (this.goTogether(term, this.rarestTermOf(all.slice(run.first, run.end)))) {
          if (acronym.length > 2) offerFor(run, WEIGHTS.form, acronym, term);
          else if (isWholeQuery) offerFor(run, WEIGHTS.unlikelyForm, acronym, term);
        } else if (acronym.length > 2 && !isLong)
          offerFor(
            run,
            isWholeQuery ? WEIGHTS.synonym : WEIGHTS.likelyAcronym,
            acronym,
            term,
            isWholeQuery ? PLACE.column : PLACE.dataset,
          );
      }
    }
  }

  byMeaning(typed: TypedWord): void {
    const limit = this.of(typed).size + MAX_RELATIVES;
    for (const [word, similarity] of this.sources.meanings.get(typed.text)?.related ?? []) {
      if (this.of(typed).size >= limit) return;
      const reach =
        similarity >= WEIGHTS.likeness
          ? PLACE.elsewhere
          : similarity >= WEIGHTS.likenessInNames
            ? PLACE.dataset
            : NOWHERE;
      this.offer(typed, "meaning", WEIGHTS.meaning * similarity, word, { reach });
    }
  }

  /** The index knows words and pairs of them, so a longer name is known by its rarest pair. */
  private rarestTermOf(words: string[]): string {
    const pairs = pairTermsOf(words);
    const countOf = (term: string) => this.reader.postings(term).count;
    return (pairs.length > 0 ? pairs : words.map(termOf)).sort((a, b) => countOf(a) - countOf(b))[0] ?? "";
  }

  private isHeld(term: string): boolean {
    return this.reader.isHeld(term, this.sources.hidden);
  }

  private goTogether(one: string, other: string): boolean {
    return this.isHeld(one) && this.isHeld(other) && this.reader.goTogether(one, other, this.sources.hidden);
  }

  private offer(
    to: TypedWord,
    how: Reading["how"],
    weight: number,
    word: string,
    more: Partial<Reading> = {},
  ): void {
    const reading = {
      term: termOf(word),
      word,
      how,
      typed: to.text,
      weight,
      reach: PLACE.elsewhere,
      ...more,
    };
    const isBetter = weight > (this.of(to).get(reading.term)?.weight ?? 0);
    if (isBetter && this.isHeld(reading.term)) this.of(to).set(reading.term, reading);
  }

  private offerUpTo(most: number, to: TypedWord, how: Reading["how"], weight: number, words: string[]): void {
    const limit = this.of(to).size + most;
    for (const word of words) if (this.of(to).size < limit) this.offer(to, how, weight, word);
  }
}

/** A word without its ending, as far as that leaves enough to look for inside other words. */
function rootOf(word: string): string {
  const term = termOf(word);
  const root = word.startsWith(term) ? term : term.slice(0, -1);
  return root.length >= SHORTEST_FRAGMENT ? root : word;
}
