import fc from "fast-check";
import { expect, test } from "vitest";
import { parseSearchQuery, withFilter } from "#catalog/model/search-syntax.ts";
import { findWords, wordsOf } from "#catalog/search/text/words.ts";
import { editDistance, singleEdits } from "#catalog/util/edit-distance.ts";

test.for([
  ["order_items", "order items"],
  ["HTTPServerLogs", "http server logs"],
  ["userIDs", "user ids"],
  ["gsod2020", "gsod 2020"],
  ["The order's totals aren’t", "the order totals aren"],
  ["ÉcoleSupérieure", "ecole superieure"],
  ["ＳＱＬ", "sql"],
  ["ЗаказыКлиентов", "заказы клиентов"],
  ["顧客IDのリスト", "顧客 id の リス スト"],
  ["ग्राहक सूची", "ग्राहक सूची"],
])("splits %s", ([text, words]) => {
  expect(wordsOf(text).join(" ")).toBe(words);
});

test("gives words that need no escaping, at places inside their text", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), (text) => {
      for (const word of findWords(text)) {
        expect(word.text).toMatch(/^[\p{L}\p{N}\p{M}]+$/u);
        expect(word.text).not.toMatch(/[A-Z]/);
        expect(text.slice(word.start, word.end).length).toBe(word.end - word.start);
      }
    }),
    { seed: 1, numRuns: 2_000 },
  );
});

test("a clicked filter reads back as the same value", () => {
  const value = fc.string({ unit: fc.constantFrom("a", " ", '"', "“", "”", "*", "-", ":"), minLength: 1 });
  fc.assert(
    fc.property(value, fc.constantFrom("", "orders", 'say "hello', "owner:"), (value, query) => {
      expect(parseSearchQuery(withFilter(query, "tag", value)).at(-1)).toMatchObject({ field: "tag", value });
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("the edit distance agrees with the edits themselves", () => {
  const word = fc.string({ unit: fc.constantFrom("a", "b", "c"), maxLength: 5 });
  fc.assert(
    fc.property(word, word, (a, b) => {
      const once = singleEdits(a);
      expect(editDistance(a, b) === 1).toBe(once.includes(b));
      if (editDistance(a, b) === 2) expect(once.flatMap(singleEdits)).toContain(b);
    }),
    { seed: 1 },
  );
});
