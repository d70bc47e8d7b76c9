import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { toCsv, unescapeCell } from "#catalog/util/csv.ts";

const awkward = fc.string({ unit: fc.constantFrom(..."'\"=+-@＝,; \t\r\na1é") });

test("no cell starts a formula, and every cell reads back as it was", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(awkward, awkward), { minLength: 1 }), (rows) => {
      const cells = parse(toCsv(rows), { trim: true });
      for (const cell of cells.flat()) expect(cell).not.toMatch(/^([\t\r]|\s*[=+\-@＝])/);
      expect(cells.map((row) => row.map(unescapeCell))).toEqual(rows);
    }),
    { seed: 5, numRuns: 500 },
  );
});

test("numbers stay numbers, and absent values are empty", () => {
  expect(toCsv([[-5, true, null, undefined, "-5"]])).toBe("-5,true,,,'-5\n");
});
