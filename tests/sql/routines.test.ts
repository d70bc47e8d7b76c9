import { expect, test } from "vitest";
import { analyseRoutine, analyseSql } from "#crawler/sql/analyse.ts";

const TABLES = {
  visits: ["id", "country", "city", "place", "place.a", "place.b", "tags", "tags.key", "tags.value"],
  rates: ["currency", "rate"],
};

const columnsOf = ({ table }) =>
  TABLES[table]?.map((path) => ({
    path,
    type: path === "place" || path === "tags" ? "STRUCT" : "STRING",
    mode: path === "tags" ? "repeated" : undefined,
  }));

/** `parameters` are as in SQL: `x INT64`. */
const routine = (table, parameters, body, facts = {}) => ({
  name: { project: "lib", dataset: "udf", table },
  type: "function",
  language: "SQL",
  parameters: parameters.map((it) => ({ name: it.split(" ")[0], type: it.replace(/^\w+ /, "") })),
  body,
  ...facts,
});

function analyse(sql, routines, options = {}) {
  const routineOf = ({ project, table }) =>
    routines.find(({ name }) => project === "lib" && name.table === table);
  const { statements, reads, gaps, errors } = analyseSql(sql, {
    defaultProject: "p",
    columnsOf,
    routineOf,
    ...options,
  });
  const last = statements.at(-1);
  const sources = Object.fromEntries(
    last.columns.map(({ path, sources }) => [path, sources.map((it) => `${it.path} ${it.flow}`).sort()]),
  );
  return { ...last, sources, gaps, errors, reads: reads.map((it) => Object.values(it).join(".")).sort() };
}

const geo = routine("geo", ["c STRING", "t STRING"], "IF(TRUE, STRUCT(c AS land, LOWER(t) AS town), NULL)");

test("each field of a function's result has its own sources", () => {
  const { sources, gaps, reads } = analyse("SELECT lib.udf.geo(country, city).* FROM d.visits", [geo]);
  expect(sources).toEqual({ land: ["country picked"], town: ["city computed"] });
  expect(gaps).toEqual([]);
  expect(reads).toEqual(["lib.udf.geo", "p.d.visits"]);
});

test("named arguments go to their parameters", () => {
  const { sources } = analyse("SELECT SAFE.lib.udf.geo(t => country, c => city).land FROM d.visits", [geo]);
  expect(sources).toEqual({ land: ["city picked"] });
});

test("a struct's fields are passed by position", () => {
  const second = routine("second", ["s STRUCT<x STRING, y STRING>"], "s.y");
  const { sources } = analyse("SELECT lib.udf.second(place) AS v FROM d.visits", [second]);
  expect(sources).toEqual({ v: ["place.b copied"] });
});

test("a body's short names are in its own project, and its caller's variables are not seen", () => {
  const outer = routine("outer_", ["x ANY TYPE"], "udf.convert(x)");
  const convert = routine("convert", ["x STRING"], "(SELECT MAX(rate) FROM d.rates WHERE currency = x)");
  const { sources, reads, keys } = analyse(
    "DECLARE x STRING; SELECT lib.udf.outer_(country) AS v FROM d.visits",
    [outer, convert],
  );
  expect(reads).toEqual(["lib.d.rates", "lib.udf.outer_", "p.d.visits"]);
  expect(sources).toEqual({ v: ["country masked", "currency masked", "rate picked"] });
  expect(keys).toEqual([]);
});

test.each([
  ["EXISTS(SELECT 1 FROM UNNEST(list) WHERE key = 'a')", "tags.key masked"],
  ["(SELECT COUNT(*) FROM UNNEST(list))", "tags masked"],
])("%s depends on its argument", (body, source) => {
  const { sources } = analyse("SELECT lib.udf.f(tags) AS v FROM d.visits", [
    routine("f", ["list ANY TYPE"], body),
  ]);
  expect(sources).toEqual({ v: [source] });
});

test("a table function passes on the columns of its tables and of those that it is given", () => {
  const body = "SELECT t.id, rate FROM t JOIN d.rates ON currency = t.country";
  const priced = routine("priced", ["t TABLE<id STRING, country STRING>"], body, { type: "table function" });
  for (const sql of [
    "SELECT * FROM lib.udf.priced(TABLE d.visits)",
    "FROM d.visits |> CALL lib.udf.priced()",
  ]) {
    const { sources, references, gaps } = analyse(sql, [priced]);
    expect(sources).toEqual({ id: ["id copied"], rate: ["rate copied"] });
    expect(references.map(({ path }) => path).sort()).toEqual(["country", "currency", "id", "rate"]);
    expect(gaps).toEqual([]);
  }
});

test.each([
  ["JavaScript", [{ ...geo, language: "JavaScript", body: "return {}" }], 0],
  ["absent", [{ ...geo, body: undefined }], 1],
  ["not parsed", [{ ...geo, body: "1 +" }], 1],
  ["of an unknown function", [], 1],
])("where a body is %s, outputs come from all arguments", (_, routines, gapCount) => {
  const resultColumns = ["id", "land"].map((path) => ({ path, type: "STRING" }));
  const sql = "SELECT id, lib.udf.geo(country, city).* FROM d.visits";
  const { sources, gaps } = analyse(sql, routines, { resultColumns });
  expect(sources).toEqual({ id: ["id copied"], land: ["city computed", "country computed"] });
  expect(gaps).toHaveLength(gapCount);
});

test("functions that call themselves, or each other ever more often, come to an end", () => {
  const chain = Array.from({ length: 30 }, (_, n) =>
    routine(`f${n}`, ["x STRING"], n === 0 ? "udf.f0(x)" : `udf.f${n - 1}(x) || udf.f${n - 1}(x)`),
  );
  const { sources, errors } = analyse("SELECT lib.udf.f29(city) AS v FROM d.visits", chain);
  expect(sources).toEqual({ v: ["city computed"] });
  expect(errors).toEqual([]);
});

test("what a procedure gives back comes from its arguments", () => {
  const parameters = [{ name: "x" }, { name: "y", mode: "OUT" }];
  const procedure = routine("work", [], "BEGIN END", { type: "procedure", parameters });
  const sql = "DECLARE v STRING; CALL lib.udf.work((SELECT MAX(city) FROM d.visits), v); SELECT v";
  const { sources, gaps } = analyse(sql, [procedure]);
  expect(sources).toEqual({ v: ["city computed"] });
  expect(gaps).toEqual([]);
});

test("a body that does not parse still names its tables", () => {
  const { reads, errors } = analyseRoutine(routine("f", [], "(SELECT a b c FROM d.rates)"));
  expect(reads).toEqual([{ project: "lib", dataset: "d", table: "rates" }]);
  expect(errors).toHaveLength(1);
});

test("an array keeps its places through a function that maps it with another of its project", () => {
  const each = routine("each", ["list ANY TYPE"], "ARRAY(SELECT udf.geo(e, '').land FROM UNNEST(list) e)");
  const { sources, gaps } = analyse("SELECT lib.udf.each([country, city])[1] AS x FROM d.visits", [
    each,
    geo,
  ]);
  expect([sources, gaps]).toEqual([{ x: ["city picked"] }, []]);
});

test("a temporary function's calls of stored ones are the script's own", () => {
  const { sources, tables } = analyse(
    "CREATE TEMP FUNCTION land(a STRING, b STRING) AS (lib.udf.geo(a, b).land); SELECT land(country, city) AS v FROM d.visits",
    [geo],
  );
  expect(sources).toEqual({ v: ["country picked"] });
  expect(tables.map(({ table }) => table).sort()).toEqual(["geo", "visits"]);
});

test("temporary functions that call themselves, or each other ever more often, come to an end", () => {
  const chain = Array.from({ length: 60 }, (_, n) =>
    n === 0 ? "f0(x STRING) AS (x)" : `f${n}(x STRING) AS (f${n - 1}(x) || f${n - 1}(x))`,
  );
  const definitions = [...chain, "f0(x STRING) AS (f0(x))"].map(
    (it) => `CREATE OR REPLACE TEMP FUNCTION ${it};`,
  );
  const { sources, errors } = analyse(
    `${definitions.join("")} SELECT f59(city) || f0(city) AS v FROM d.visits`,
    [],
  );
  expect([sources, errors]).toEqual([{ v: ["city computed"] }, []]);
});
