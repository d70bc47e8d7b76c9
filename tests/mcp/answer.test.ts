import fc from "fast-check";
import { expect, test } from "vitest";
import { render, shorten } from "#app/mcp/result.ts";

test("an answer leaves out what is empty, and keeps zero, false and an empty list of results", () => {
  const facts = { a: null, b: "", c: [], d: { e: undefined }, reads: 0, isOn: false };
  expect(render({ facts, lists: { results: { items: [] } } })).toBe('{"reads":0,"isOn":false,"results":[]}');
});

test("long text and inner lists say how much is left out, and no character is split", () => {
  expect(shorten("ab😀cd", 3)).toBe("ab… [3 more characters]");
  const { tags } = JSON.parse(render({ facts: { tags: Array.from({ length: 25 }, (_, n) => `t${n}`) } }));
  expect(tags.slice(-2)).toEqual(["t19", "… and 5 more"]);
});

test("following `cut` reads a list of any size whole, in answers of bounded size", () => {
  const lengths = fc.array(fc.integer({ min: 1, max: 9_000 }), { maxLength: 60, size: "max" });
  fc.assert(
    fc.property(lengths, fc.integer({ min: 1, max: 50 }), (sizes, limit) => {
      const all = sizes.map((size, id) => ({ id, text: "x".repeat(size) }));
      const seen = [];
      for (let offset = 0; !Number.isNaN(offset); ) {
        const rows = { items: all.slice(offset, offset + limit), total: all.length, offset };
        const text = render({ facts: {}, lists: { rows } });
        expect(text.length).toBeLessThan(24_200);
        const answer = JSON.parse(text);
        seen.push(...answer.rows.map(({ id }) => id));
        offset = Number(/offset (\d+)/.exec(answer.cut)?.[1]);
      }
      expect(seen).toEqual(all.map(({ id }) => id));
    }),
    { seed: 1, numRuns: 30 },
  );
});
