import { beforeAll, describe, expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { edgeListQuery, listEdges, readMap } from "#catalog/lineage";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { formatExpansions } from "#catalog/model/explorer-state.ts";
import { explore, exploreQuery } from "#catalog/presenters";
import { tableResource } from "#tests/support/helios.ts";
import { select, usageUnderTest, view as viewResource } from "#tests/usage/support.ts";
import { base, crawled, lineage, view } from "./support.ts";

const graphOf = (catalog, name, query = {}) =>
  explore(asSeenBy(catalog, ADMINISTRATOR), name, exploreQuery.parse(query));
const namesOf = ({ cards }) => cards.map(({ shortName }) => shortName).sort();
const cardOf = ({ cards }, name) => cards.find(({ shortName }) => shortName === name);

describe("a hub with 5,000 children", () => {
  let catalog;
  beforeAll(async () => {
    const datasetOf = (n) => (n < 4_000 ? "big" : n < 4_900 ? "medium" : `small${n % 20}`);
    const children = Array.from({ length: 5_000 }, (_, n) =>
      view(`p.${datasetOf(n)}.v${n}x`, "select id from d.hub"),
    );
    catalog = await crawled([base("hub"), ...children]);
  });

  test("opens as a few cards and groups that account for all of them", () => {
    const { cards, groups, truncated } = graphOf(catalog, "hub");
    expect([cards.length, groups.length, truncated]).toEqual([7, 4, false]);
    expect(cards[0].down).toMatchObject({ direct: 5_000, total: 5_000, exact: true, unshown: 4_994 });
    expect(groups.reduce((sum, { count }) => sum + count, 0)).toBe(4_994);
    expect(groups.map(({ dataset }) => dataset)).toEqual(["big", "medium", expect.any(String), null]);
  });

  test("shows ten more of a group each time, until the graph says that it is full", () => {
    const openings = [];
    let graph = graphOf(catalog, "hub");
    while (!graph.truncated) {
      expect(graph.cards).toHaveLength(7 + 10 * openings.length);
      openings.push(graph.groups[1]);
      graph = graphOf(catalog, "hub", { open: formatExpansions(openings) });
    }
    expect(graph.cards).toHaveLength(200);
    expect(graph.cards.slice(7).every(({ dataset }) => dataset === "medium")).toBe(true);
  });

  test("shows everything up to its limit, and groups the rest", () => {
    const { cards, edges, groups, truncated } = graphOf(catalog, "hub", { everything: "true" });
    expect([cards.length, edges.length, truncated]).toEqual([5_000, 4_999, true]);
    expect(groups).toMatchObject([{ count: 1 }]);
    expect(namesOf(graphOf(catalog, "v7x", { everything: "true" }))).toEqual(["hub", "v7x"]);
  });

  test("states what the API, a column's path and the list leave out", () => {
    expect(lineage(catalog, "hub")).toMatchObject({ truncated: true, nodes: { length: 2_001 } });
    expect(lineage(catalog, "hub", { limit: 5_000 })).toMatchObject({
      truncated: false,
      edges: { length: 5_000 },
    });
    expect(graphOf(catalog, "hub", { column: "id" }).traced.truncated).toBe(true);
    const list = (query) => listEdges(asSeenBy(catalog, ADMINISTRATOR), "hub", edgeListQuery.parse(query));
    expect(list({})).toMatchObject({ total: 5_000, next: "100", truncated: false });
    expect(list({ filter: "V4999" }).items).toMatchObject([{ hops: 1, far: { shortName: "v4999x" } }]);
  });

  test("is counted on the map", () => {
    expect(readMap(asSeenBy(catalog, ADMINISTRATOR), { filter: "" }).flows.slice(0, 2)).toMatchObject([
      { count: 4_000 },
      { count: 900 },
    ]);
    expect(readMap(asSeenBy(catalog, ADMINISTRATOR), { filter: "medium" }).datasets).toHaveLength(2);
  });
});

describe("a chain", () => {
  let catalog;
  beforeAll(async () => {
    const step = (name, parent) => view(name, `select id, upper(x) as x from d.${parent}`, ["id", "x"]);
    catalog = await crawled([
      base("a", ["id", "x"]),
      step("b", "a"),
      step("c", "b"),
      step("e", "c"),
      step("f", "e"),
    ]);
  });

  test("starts one hop wide, and closing a branch closes what was opened beyond it", () => {
    const first = graphOf(catalog, "b");
    expect(namesOf(first)).toEqual(["a", "b", "c"]);
    const c = cardOf(first, "c");
    expect(c.down).toEqual({ direct: 1, total: 2, exact: true, unshown: 1, isOpen: false });
    const e = cardOf(graphOf(catalog, "b", { open: `${c.id}d` }), "e");
    expect(namesOf(graphOf(catalog, "b", { open: `${c.id}d.${e.id}d` }))).toHaveLength(5);
    expect(namesOf(graphOf(catalog, "b", { open: `${e.id}d` }))).toEqual(["a", "b", "c"]);
  });

  test("brings in a column's whole path, and links the other columns of open cards", () => {
    const [b, a] = graphOf(catalog, "b").cards;
    const { cards, links } = graphOf(catalog, "b", { column: "X", columns: `${a.id}.${b.id}` });
    expect(cards.map(({ rows }) => rows.length)).toEqual([2, 2, 1, 1, 1]);
    expect(links.map(({ to, flow, onPath }) => [to.path, flow, onPath])).toEqual([
      ...Array(4).fill(["x", "computed", true]),
      ["id", "copied", false],
    ]);
  });

  test("makes what it can of an address that is stale or mistyped", () => {
    const graph = graphOf(catalog, "b", {
      open: "x.999d.-5u7..",
      columns: "1e9.",
      column: "gone",
      of: "999",
    });
    expect([namesOf(graph), graph.traced]).toEqual([["a", "b", "c"], null]);
  });
});

test("unused branches can be hidden, but not one that leads to something read", async () => {
  const { catalog, crawlLog } = await usageUnderTest();
  const child = (name, parent) => viewResource(`shop.${name}`, `SELECT id FROM shop.${parent}`);
  const tables = [
    tableResource("acme.shop.orders"),
    child("quiet", "orders"),
    child("quieter", "quiet"),
    child("middle", "orders"),
    child("report", "middle"),
    tableResource("elsewhere.far.unlogged", ["id"], {
      view: { query: "SELECT id FROM acme.shop.orders", useLegacySql: false },
    }),
  ];
  const datasets = [
    { datasetReference: { projectId: "acme", datasetId: "shop" }, location: "US" },
    { datasetReference: { projectId: "elsewhere", datasetId: "far" }, location: "EU" },
  ];
  await crawlLog([select("shop.report")], { tables, datasets });
  expect(namesOf(graphOf(catalog, "orders"))).toEqual(["middle", "orders", "quiet", "unlogged"]);
  const graph = graphOf(catalog, "orders", { hideUnused: "true" });
  expect([namesOf(graph), graph.unusedCount]).toEqual([["middle", "orders", "unlogged"], 2]);
});
