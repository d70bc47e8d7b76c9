import fc from "fast-check";
import { expect, test } from "vitest";
import { redactSql, shapeOf } from "#crawler/sql/redact.ts";
import { isLiteral, tokenise } from "#crawler/sql/tokenise/tokenise.ts";
import { analyse, columnList, lineageCases } from "./ferry.ts";

const piecesOf = (sql) => tokenise(sql).tokens.map(({ start, end }) => sql.slice(start, end));
const samples = lineageCases.map(({ sql }) => piecesOf(sql));
const vocabulary = [...new Set(samples.flat()), "'", "`", "/*", "\\", "\0", "é", "😀", "{", "$"];

const mutation = fc.record({
  at: fc.nat(),
  removed: fc.nat(3),
  inserted: fc.array(fc.constantFrom(...vocabulary), { maxLength: 3 }),
});
const mutatedSql = fc
  .tuple(fc.constantFrom(...samples), fc.array(mutation, { minLength: 1, maxLength: 3 }))
  .map(([sample, mutations]) =>
    mutations
      .reduce(
        (pieces, { at, removed, inserted }) => pieces.toSpliced(at % pieces.length, removed, ...inserted),
        sample,
      )
      .join(" ")
      .replaceAll(" . ", "."),
  );

function expectSound(sql) {
  const { errors, statements, reads } = analyse(sql);
  expect(errors.filter(({ message }) => message.includes("could not be analysed"))).toEqual([]);
  expect(reads).toEqual(expect.arrayContaining(statements.flatMap(({ tables }) => tables)));
  expect(shapeOf(sql)).toHaveLength(22);
  const { tokens, comments } = tokenise(redactSql(sql) ?? "");
  expect([...comments, ...tokens.filter((token) => isLiteral(token) && /['"]/.test(token.text))]).toEqual([]);
}

test("damaged SQL is analysed or refused, never crashed on", () => {
  fc.assert(fc.property(mutatedSql, expectSound), {
    seed: 4,
    numRuns: Number(process.env.HELIOS_FUZZ_RUNS ?? 5_000),
  });
});

test("so is any text at all", () => {
  fc.assert(fc.property(fc.string({ unit: "binary", maxLength: 60 }), expectSound), {
    seed: 4,
    numRuns: 1_000,
  });
});

test("so is every case when cut short", () => {
  for (const sample of samples)
    for (const length of sample.keys()) expectSound(sample.slice(0, length).join(" "));
});

test("wrapping a query in ways that pass its columns on changes no lineage", () => {
  const queries = lineageCases.filter(
    ({ sql, writes }) => !writes && /^(SELECT|WITH|FROM)/.test(sql) && !/;|--|name, 2, name/.test(sql),
  );
  const wrapper = fc.constantFrom(
    (sql) => `SELECT * FROM (${sql})`,
    (sql) => `WITH wrapped AS (${sql}) SELECT w_.* FROM wrapped w_`,
    (sql) => `(${sql}) UNION ALL (${sql})`,
    (sql) => `FROM (${sql}) |> LIMIT 5`,
    (sql) => `SELECT s_.* FROM (SELECT r_ AS s_ FROM (${sql}) r_)`,
    (sql) => `SELECT * FROM UNNEST(ARRAY(SELECT AS STRUCT * FROM (${sql})))`,
  );
  const lineageOf = (sql) =>
    analyse(sql).statements[0].columns.map(({ path, sources }) => [path, columnList(sources)]);
  fc.assert(
    fc.property(
      fc.constantFrom(...queries),
      fc.array(wrapper, { minLength: 1, maxLength: 4 }),
      ({ sql }, wrappers) => {
        expect(lineageOf(wrappers.reduce((inner, wrap) => wrap(inner), sql))).toEqual(lineageOf(sql));
      },
    ),
    { seed: 4, numRuns: 1_000 },
  );
});
