import type { Catalog } from "#catalog/store";
import { editDistance, singleEdits } from "#catalog/util/edit-distance.ts";
import { isNumeronym, shortFormsOf } from "../text/short-forms.ts";
import { columnTerm } from "../text/words.ts";
import { sqlFor } from "./tables.ts";

const MAX_WORDS = 40;
const COMMON_WORDS = 3_000;
const LETTERS_FOR_TWO_SLIPS = 8;
const LETTERS_FOR_A_WRONG_START = 6;

/** Finds the catalog's words by their spelling, commonest first. Some may be hidden, or no longer in use. */
export class Vocabulary {
  private readonly statements;

  constructor(catalog: Catalog, indexId: string) {
    const sql = sqlFor(catalog, indexId);
    const words = (condition: string, limit = MAX_WORDS) =>
      sql<string>(
        `select word from $words where ${condition} order by in_name desc, uses desc limit ${limit}`,
      ).pluck();
    const startsWith = "word > @start and word < @start || char(0x10FFFF)";
    this.statements = {
      commonest: words("in_name", COMMON_WORDS),
      among: words("word in (select value from json_each(?))"),
      startingWith: words(startsWith),
      ofSimilarLength: words(`${startsWith} and abs(length(word) - @length) <= 2`, 1_000),
      containing: words(
        "id in (select rowid from $fragments where text glob '*' || ? || '*') and (in_name or ?)",
      ),
      // Prose spells its words out, so a word that is common there is no short form.
      jargonAmong: words("word in (select value from json_each(?)) and in_prose * 5 <= uses"),
      fitting: words(`${startsWith} and word glob @pattern`),
    };
  }

  commonest(): string[] {
    return this.statements.commonest.all();
  }

  among(words: string[]): string[] {
    return this.statements.among.all(JSON.stringify(words));
  }

  startingWith(start: string): string[] {
    return this.statements.startingWith.all({ start });
  }

  /** The words of names, and with `inProse` the others too. */
  containing(fragment: string, { inProse }: { inProse: boolean }): string[] {
    return this.statements.containing.all(fragment, Number(inProse));
  }

  /** Those of these words that the catalog uses in names, and hardly in prose. */
  jargonAmong(words: string[]): string[] {
    return words.length > 0 ? this.statements.jargonAmong.all(JSON.stringify(words)) : [];
  }

  /** The words that this one may be short for. */
  longFormsOf(short: string): string[] {
    const start = short.charAt(0);
    const letters = isNumeronym(short)
      ? short.replace(/\d+/, (count) => "?".repeat(Number(count)))
      : [...short.replace(/^tr?x/, "trans")].join("*");
    const fitting = this.statements.fitting.all({ start, pattern: `${letters}*` });
    return fitting.filter((word) => shortFormsOf(word).includes(short));
  }

  /** The whole names of tables and columns that are one slip away from these words, run together. */
  namesCloseTo(words: string[]): string[] {
    const edits = singleEdits(words.join("")).map((edit) => columnTerm([edit]));
    const digitsOf = (text: string) => text.replace(/\D/g, "");
    const close = this.among(edits).map((term) => term.slice(1));
    return close.filter((name) => digitsOf(name) === digitsOf(words.join("")));
  }

  /** What a mistyped word may have been, likeliest first. */
  *correctionsOf(typed: string): Generator<string> {
    const close = this.among(singleEdits(typed));
    yield* close.filter((word) => word[0] === typed[0]);
    if (typed.length >= LETTERS_FOR_A_WRONG_START) yield* close;
    if (typed.length < LETTERS_FOR_TWO_SLIPS) return;
    const similar = this.statements.ofSimilarLength.all({ start: typed.slice(0, 2), length: typed.length });
    yield* similar.filter((word) => editDistance(typed, word) === 2);
  }
}
