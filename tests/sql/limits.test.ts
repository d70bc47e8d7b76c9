import { expect, test } from "vitest";
import { analyseSql } from "#crawler/sql/analyse.ts";
import { LIMITS } from "#crawler/sql/limits.ts";
import { redactSql } from "#crawler/sql/redact.ts";
import { EXPLODING, GROWING, largeOptions, NESTED } from "./large-texts.ts";

/** The statement fails by a stated limit, yet keeps its read and spares the statement after it. */
function expectRefusal(sql, limit) {
  const { errors, reads, statements } = analyseSql(`${sql}; SELECT b FROM later`, largeOptions);
  expect(errors.map(({ message }) => message)).toEqual([expect.stringMatching(limit)]);
  expect(reads.map(({ table }) => table)).toEqual(expect.arrayContaining(["t", "later"]));
  expect(statements.at(-1).columns).toHaveLength(1);
}

// Work that grew with the square of the size would run out of steps here.
test.each(Object.keys(GROWING))("%s, 10,000 long", (name) => {
  const [sql, sources] = GROWING[name](10_000);
  const { errors, statements } = analyseSql(sql, largeOptions);
  expect(errors).toEqual([]);
  expect(statements.at(-1).columns[0].sources).toHaveLength(sources);
});

test.each(Object.entries(NESTED))(
  "%s nest up to the limit, and are refused past it",
  (_, [levels, nested]) => {
    const deepest = Math.floor((LIMITS.nesting - 10) / levels);
    expect(analyseSql(nested(deepest), largeOptions).errors).toEqual([]);
    expectRefusal(nested(deepest + 20), /Nesting is past the limit of 1,000 levels/);
    expectRefusal(nested(20_000), /Nesting is past the limit/);
  },
);

test.each(Object.entries(EXPLODING))("%s that multiply are refused", (_, sql) => {
  expectRefusal(sql, /past the limit of [\d,]+ (columns|steps)/);
});

test("a statement that is too long is read at table level", () => {
  expectRefusal(`SELECT '${"x".repeat(LIMITS.statementLength)}' FROM t`, /2,000,000 characters/);
});

test("the statements past the limit are read as one, at table level", () => {
  const { reads, errors } = analyseSql(`${"RETURN;".repeat(LIMITS.statements)} FROM d.a; FROM d.b`);
  expect([reads.length, errors.length]).toEqual([2, 1]);
});

test("the rest of a text with too many tokens is not read", () => {
  const sql = `SELECT a FROM d.first; SELECT a FROM d.second WHERE a IN ${"(".repeat(LIMITS.tokens)}`;
  const { reads, errors, gaps } = analyseSql(sql);
  expect(reads.map(({ table }) => table)).toEqual(["first", "second"]);
  expect(errors).toMatchObject([{ message: expect.stringContaining("1,100,000 tokens") }]);
  expect(gaps).toContainEqual({ reason: "unparsed" });
});

test("a short script of wide results is traced only as far as they fit in memory", () => {
  const { statements, errors } = analyseSql("SELECT * FROM wide;".repeat(34), largeOptions);
  expect(errors).toMatchObject([{ message: expect.stringContaining("1,000,000 traced columns") }]);
  expect(statements.at(-1)).toMatchObject({ tables: [{ table: "wide" }], columns: [] });
});

test("a text that is too long is refused whole", () => {
  const sql = " ".repeat(LIMITS.textLength + 1);
  expect(analyseSql(sql)).toMatchObject({
    gaps: [{ reason: "unparsed" }],
    errors: [{ message: expect.stringContaining("5,000,000") }],
  });
  expect(redactSql(sql)).toBeUndefined();
});

test("a string that doubles is given up, with a gap", () => {
  const { gaps } = analyseSql(
    `DECLARE q DEFAULT 'FROM d.t;'; ${"SET q = q || q;".repeat(60)} EXECUTE IMMEDIATE q`,
  );
  expect(gaps).toEqual([{ reason: "dynamic-sql" }]);
});
