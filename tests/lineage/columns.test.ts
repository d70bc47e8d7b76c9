import { describe, expect, test } from "vitest";
import { storeDerivation } from "#catalog/store";
import { base, crawled, edges, lineage, refOf, START, sqlJob, view } from "./support.ts";

const address = (name) => [name, `${name}.city`, `${name}.geo`, `${name}.geo.lat`];

describe("a nested column", () => {
  const warehouse = [
    base("raw", ["id", ...address("address")]),
    view("whole", "select id, address as home from d.raw", ["id", ...address("home")]),
    view("wrapped", "select struct(home, id as code, 1 as one) as who from d.whole", [
      "who",
      ...address("who.home"),
      "who.code",
      "who.one",
    ]),
    view("flat", "select who.home.geo.lat as north, to_json_string(who.home) as json from d.wrapped", [
      "north",
      "json",
    ]),
  ];
  const path = [
    "raw:address.geo.lat > whole:home.geo.lat",
    "whole:home.geo.lat > wrapped:who.home.geo.lat",
    "wrapped:who.home.geo.lat > flat:north",
  ];

  test("is followed both ways through structs that are passed whole", async () => {
    const catalog = await crawled(warehouse);
    expect(edges(catalog, "flat", { column: "north", direction: "up" })).toEqual(path);
    expect(edges(catalog, "raw", { column: "ADDRESS.geo.lat", direction: "down" })).toEqual(
      [...path, "wrapped:who.home.geo.lat > flat:json"].sort(),
    );
    expect(edges(catalog, "raw", { column: "address.geo.lat", depth: 1 })).toEqual(path.slice(0, 1));
  });

  test("takes nothing from its siblings", async () => {
    const catalog = await crawled(warehouse);
    expect(edges(catalog, "wrapped", { column: "who.one" })).toEqual([]);
    expect(edges(catalog, "raw", { column: "id" })).toEqual([
      "raw:id > whole:id",
      "whole:id > wrapped:who.code",
    ]);
  });

  test("is reached from its struct", async () => {
    const catalog = await crawled(warehouse);
    expect(edges(catalog, "raw", { column: "address" })).toEqual(expect.arrayContaining(path));
  });

  test("is followed into a table whose schema is unknown", async () => {
    const catalog = await crawled([view("v", "select t.address as home from q.x.far t", address("home"))]);
    expect(edges(catalog, "v", { column: "home.city" })).toEqual(["q.x.far:address.city > v:home.city"]);
  });

  test("follows a union by position", async () => {
    const catalog = await crawled([
      base("a", ["s", "s.x", "s.y"]),
      base("b", ["s", "s.y", "s.x"]),
      view("v", "select s from d.a union all select s from d.b", ["s", "s.x", "s.y"]),
    ]);
    expect(edges(catalog, "v", { column: "s.x" })).toEqual(["a:s.x > v:s.x", "b:s.y > v:s.x"]);
    expect(edges(catalog, "b", { column: "s.x" })).toEqual(["b:s.x > v:s.y"]);
  });
});

test("a snapshot has the columns that its table had", async () => {
  const catalog = await crawled([
    base("a", ["added_later", ...address("address")]),
    base("backup", address("address"), { kind: "snapshot", copyOf: { table: "p.d.a" } }),
  ]);
  expect(edges(catalog, "a", { column: "address.city" })).toEqual(["a:address.city > backup:address.city"]);
  expect(edges(catalog, "a", { column: "added_later" })).toEqual([]);
});

test("a view's declared column names replace those of its query", async () => {
  const catalog = await crawled([base("a", ["x", "y"]), view("v", "select x, y from d.a", ["first", "y"])]);
  expect(edges(catalog, "v", { column: "first" })).toEqual(["a:x > v:first"]);
});

test("a column that is filled from another of its table leads on from there", async () => {
  const catalog = await crawled([base("a", ["x", "y"]), view("v", "select y from d.a", ["y"])]);
  sqlJob(catalog, "update d.a set y = x where true");
  expect(edges(catalog, "a", { column: "x" })).toEqual(["a:x > a:y", "a:y > v:y"]);
});

test("a cycle that wraps a struct in itself ends", async () => {
  const catalog = await crawled([base("a", [])]);
  const parents = [{ table: refOf("a"), edges: [["s", "s.s", "copied"]], conditions: [], complete: true }];
  const seen = { firstSeenAt: START, lastSeenAt: START };
  storeDerivation(catalog, { origin: "job", source: "s", key: "k", target: refOf("a"), parents, ...seen });
  expect(lineage(catalog, "a", { column: "s.x", direction: "down" })).toMatchObject({ truncated: false });
});

test("a column that does not exist is named in the refusal", async () => {
  const catalog = await crawled([base("a")]);
  expect(() => lineage(catalog, "a", { column: "nope" })).toThrow('p.d.a has no column named "nope".');
});
