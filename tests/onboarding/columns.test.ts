import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { mappingFaults, suggestMapping } from "#catalog/model/onboarding/mapping.ts";
import { arrivalType, sourceFields } from "#catalog/onboarding/source-fields.ts";
import { analyseSql } from "#crawler/sql/analyse.ts";
import { columnsOf, shop } from "./support.ts";

test.each([
  ["postgres", "character varying(20)", "STRING"],
  ["postgres", "interval", "STRING"],
  ["postgres", "timestamp(3) without time zone", "DATETIME"],
  ["postgres", "time with time zone", "STRING"],
  ["postgres", "numeric(38,9)", "NUMERIC"],
  ["postgres", "numeric(38,0)", "BIGNUMERIC"],
  ["postgres", "numeric", "BIGNUMERIC"],
  ["mysql", "int(10) unsigned", "INT64"],
  ["mysql", "bigint(20) unsigned", "NUMERIC"],
  ["mysql", "decimal(10,2) unsigned", "NUMERIC"],
  ["mysql", "point", "STRING"],
  ["mysql", "enum('int | a','b')", "STRING"],
  ["mongodb", "date", "TIMESTAMP"],
  ["mongodb", "int | double", "FLOAT64"],
  ["mongodb", "int | string", "STRING"],
  ["mongodb", "object | string", "JSON"],
  ["kafka", "date", "DATE"],
  ["kafka", "timestamp-millis", "TIMESTAMP"],
  ["kafka", "decimal(10, 2)", "NUMERIC"],
])("%s's %s arrives as %s", (system, type, expected) => {
  expect(arrivalType(system, { type })).toBe(expected);
});

test("objects are flattened, lists and maps stay whole, and a relational name keeps its dot", () => {
  const columns = [
    ...columnsOf([
      "address object",
      "address.city string!",
      "prices map",
      "prices.* object",
      "prices.*.net int",
    ]),
    { path: "items", type: "object", mode: "repeated" },
    { path: "items.sku", type: "string" },
  ];
  expect(sourceFields("mongodb", columns)).toMatchObject([
    { steps: ["address", "city"], required: false },
    { steps: ["prices"], arrivesAs: "JSON" },
    { steps: ["items"], arrivesAs: "JSON", type: "ARRAY<object>" },
  ]);
  expect(sourceFields("postgres", columnsOf(["a text", "a.b text"]))).toMatchObject([
    { steps: ["a"] },
    { steps: ["a.b"] },
  ]);
});

test("the suggested mapping is valid, whatever the fields are called", () => {
  const names = fc.uniqueArray(
    fc.oneof(
      fc.string({ unit: "grapheme", minLength: 1 }),
      fc.constantFrom("id", "_id", "_TABLE_SUFFIX", "1st", "id_2"),
    ),
    {
      selector: (name) => name.toLowerCase(),
    },
  );
  fc.assert(
    fc.property(names, (paths) => {
      const fields = sourceFields(
        "postgres",
        paths.map((path) => ({ path, type: "text" })),
      );
      expect(mappingFaults(fields, suggestMapping(fields))).toEqual([]);
    }),
    { seed: 8 },
  );
});

test.each([
  [{ name: "my id" }, /only the letters/],
  [{ name: "EMAIL" }, /Another column is named/],
  [{ name: "_partitiontime" }, /reserves/],
  [{ type: "DATE" }, /INT64 cannot be cast to DATE/],
  [{ reformat: "lower" }, /takes STRING, and this arrives as INT64/],
  [{ source: "Email", reformat: "parse-time", type: "DATE" }, /needs a pattern/],
  [{ source: "gone" }, /no field named gone/],
])("the column %o is refused with its cause", async (change, cause) => {
  const { submit } = await shop();
  const columns = [
    { source: "Email", name: "email", type: "STRING" },
    { source: "id", name: "id", type: "INT64", ...change },
  ];
  await expect(submit({ columns })).rejects.toThrow(cause);
});

test("the model reads each taken field, and no name or text in it is code", async () => {
  const odd = "x`{{run()}}{%";
  const { submit, read } = await shop({ columns: ["id bigint!", `${odd} text`, "on text", "secret text"] });
  await submit({
    description: "{{ env_var('KEY') }} {# {%",
    columns: [
      { source: "id", name: "order", type: "INT64" },
      { source: odd, name: "at_time", type: "DATE", reformat: "parse-time", pattern: "%F'{{" },
      { source: "on", name: "no", type: "STRING" },
    ],
  });
  const { sql, yaml } = read().dbt;
  const body = sql
    .replace(/^\{\{ config.*/, "")
    .replace("{{ source('raw_shop', 'orders') }}", "acme.raw_shop.orders");
  expect(body).not.toMatch(/\{|secret/);
  expect(analyseSql(body, {}).error).toBeUndefined();
  expect(parse(yaml, { version: "1.1" }).models[0]).toMatchObject({
    description: "{{ '{' }}{ env_var('KEY') }} {{ '{' }}# {{ '{' }}%",
    columns: [
      { name: "order", quote: true, data_tests: ["unique", "not_null"] },
      { name: "at_time" },
      { name: "no" },
    ],
  });
});
