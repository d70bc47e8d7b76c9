import type { Catalog } from "#catalog/store";
import { editDistance, singleEdits } from "#catalog/util/edit-distance.ts";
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
      containing: words("id in (select rowid from $fragments where text glob '*' || ? || '*')"),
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

  /** Only where words run together: in names, and in scripts without spaces. */
  containing(fragment: string): string[] {
    return this.statements.containing.all(fragment);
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
