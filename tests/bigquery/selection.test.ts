import { expect, test } from "vitest";
import { coverageOf } from "#crawler/sources/bigquery/selection.ts";
import { referenceOf } from "#tests/support/fake-bigquery/warehouse.ts";
import { configured, exportSource } from "./support.ts";

function covered(selection, name) {
  const { projectId: project, datasetId: dataset, tableId: table } = referenceOf(name);
  return coverageOf({ include: [], exclude: [], ...selection })({
    namespace: "bigquery",
    project,
    dataset,
    table,
  });
}

test.each([
  [{}, ["a.shop", "a.shop.t x"], ["a._script1", "a._script1.t"]],
  [{ projects: ["a"] }, ["a.shop.t"], ["b.shop", "b.shop.t"]],
  [{ exclude: ["tmp_*"] }, ["a.shop.tmp_1"], ["a.tmp_1", "a.tmp_1.t"]],
  [{ exclude: ["*.tmp_*"] }, ["a.shop", "a.tmp_1", "a.tmp_1.t"], ["a.shop.tmp_1"]],
  [{ exclude: ["shop.*"] }, ["a.hr.t"], ["a.shop", "a.shop.t"]],
  [{ exclude: ["acme-*.hr"] }, ["acme-eu.shop.hr", "b.hr"], ["acme-eu.hr", "acme-eu.hr.t"]],
  [{ include: ["shop.orders"] }, ["a.shop", "a.shop.orders"], ["a.shop.items", "a.hr"]],
  [{ include: ["acme.shop"] }, ["acme.shop", "acme.shop.t"], ["acme.hr", "b.shop"]],
  [{ include: ["{shop,hr}"], exclude: ["a.shop.x?"] }, ["a.hr.x1", "b.shop.x1"], ["a.shop.x1", "a.ads"]],
  [{ include: ["example.com:a.shop.*"] }, ["example.com:a.shop.t"], ["a.shop.t", "example.com:a.hr"]],
  [{ include: ["*", "_audit"] }, ["a.shop", "a._audit.t"], ["a._script1"]],
])("%j covers %j but not %j", (selection, inside, outside) => {
  expect([...inside, ...outside].filter((name) => covered(selection, name))).toEqual(inside);
});

test.each(["", "a..b", "a.b.c.d"])("the pattern %j is refused", (pattern) => {
  expect(() => configured(exportSource(".", { exclude: [pattern] }))).toThrow("must be a pattern");
});
