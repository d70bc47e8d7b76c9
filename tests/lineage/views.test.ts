import { describe, expect, test } from "vitest";
import { viewDependencies, viewsWithIncompleteParents } from "#catalog/lineage";
import { assetById, changesAfter, latestChange } from "#catalog/store";
import { dataset, emptyCatalog, storeListing } from "#tests/support/catalog.ts";
import { base, crawl, crawled, edges, lineage, short, trace, view } from "./support.ts";

const nameOf = (catalog, id) => short(assetById(catalog, id).name);
const dependencies = (catalog) =>
  viewDependencies(catalog)
    .map(({ from, to }) => `${nameOf(catalog, from)} > ${nameOf(catalog, to)}`)
    .sort();
const gaps = (catalog) =>
  Object.fromEntries([...viewsWithIncompleteParents(catalog)].map(([id, gap]) => [nameOf(catalog, id), gap]));

describe("a view's names", () => {
  test("resolve in its own project", async () => {
    const catalog = await crawled([base("a"), base("q.d.a"), view("q.d.v", "select id from d.a")]);
    expect(edges(catalog, "q.d.v")).toEqual(["q.d.a > q.d.v"]);
  });

  test("outside the catalog are plain nodes, until a crawl finds them", async () => {
    const star = view("v", "select * from q.x.late");
    const catalog = await crawled([star]);
    expect(lineage(catalog, "v").nodes[1]).toMatchObject({ name: "q.x.late", kind: null, distance: -1 });

    await crawl(catalog, [base("q.x.late")], { source: "other" });
    expect(lineage(catalog, "v").nodes).toMatchObject([
      { kind: "view" },
      { name: "q.x.late", kind: "table" },
    ]);
    expect(edges(catalog, "v", { column: "id" })).toEqual(["q.x.late:id > v:id"]);
  });

  test("follow a table into its family", async () => {
    const first = [base("events_20260101"), view("v", "select id from d.events_20260101")];
    const catalog = await crawled(first);
    await crawl(catalog, [...first, base("events_20260102")]);
    expect(edges(catalog, "v")).toEqual(["events_* > v"]);
  });

  test("follow a rename, until another table takes the old name", async () => {
    const reader = view("v", "select id from d.old");
    const catalog = await crawled([base("old", ["id"], { createdAt: 5 }), reader]);
    const renamed = base("new", ["id"], { createdAt: 5 });
    await crawl(catalog, [renamed, reader]);
    expect(edges(catalog, "v")).toEqual(["new > v"]);
    await crawl(catalog, [renamed, reader, base("old", ["id"], { createdAt: 9 })]);
    expect(edges(catalog, "v")).toEqual(["old > v"]);
  });

  test("ignore case only where the dataset does", async () => {
    const tables = [base("p.Shop.Orders"), base("p.Shop.Log_2025"), base("p.Shop.Log_2026")];
    const reader = view("v", "select id from shop.ORDERS join SHOP.log_2025 using (id)");
    const catalog = await crawled([dataset("p.Shop"), ...tables, reader]);
    expect(dependencies(catalog)).toEqual([]);
    await crawl(catalog, [dataset("p.Shop", { caseInsensitive: true }), ...tables, reader]);
    expect(dependencies(catalog)).toEqual(["p.Shop.Log_* > v", "p.Shop.Orders > v"]);
  });

  test("may be in a project whose id holds dots", async () => {
    const scoped = (record) => ({ ...record, ref: { ...record.ref, project: "example.com:p" } });
    const catalog = await crawled([
      scoped(base("a")),
      view("v", "select id from `example.com:p.d.a`"),
      base("s", ["id"], { kind: "snapshot", copyOf: { table: "example.com:p.d.a" } }),
    ]);
    expect(edges(catalog, "example.com:p.d.a")).toEqual(["example.com:p.d.a > s", "example.com:p.d.a > v"]);
  });
});

describe("a wildcard", () => {
  const stations = [base("ghcnd_2025"), base("ghcnd_2026"), base("ghcnd_countries"), base("other")];

  test("reads every table with its prefix, also those that come later", async () => {
    const reader = view("v", "select id from `d.ghcnd_*`");
    const catalog = await crawled([...stations, reader]);
    expect(edges(catalog, "v")).toEqual(["ghcnd_* > v", "ghcnd_countries > v"]);
    await crawl(catalog, [...stations.slice(0, 2), base("ghcnd_states"), reader]);
    expect(edges(catalog, "v")).toEqual(["ghcnd_* > v", "ghcnd_states > v"]);
  });

  test("with part of a date reads a family that has such a shard", async () => {
    const readers = [view("v", "select id from `d.ghcnd_202*`"), view("w", "select id from `d.ghcnd_203*`")];
    const catalog = await crawled([...stations, ...readers]);
    expect(dependencies(catalog)).toEqual(["ghcnd_* > v"]);
    await crawl(catalog, [...stations, base("ghcnd_2030"), ...readers]);
    expect(dependencies(catalog)).toEqual(["ghcnd_* > v", "ghcnd_* > w"]);
    expect(edges(catalog, "w")).toEqual(["ghcnd_* > w"]);
  });
});

describe("edges follow the present", () => {
  const parents = [base("a"), base("b")];

  test("a replaced view loses its old parents, and one that becomes a table loses all", async () => {
    const catalog = await crawled([...parents, view("v", "select id from d.a")]);
    await crawl(catalog, [...parents, view("v", "select id from d.b")]);
    expect(dependencies(catalog)).toEqual(["b > v"]);
    await crawl(catalog, [...parents, base("v")]);
    expect(edges(catalog, "v")).toEqual([]);
  });

  test("a missing view stops counting, an unreachable one does not, and one may come back", async () => {
    const all = [...parents, view("v", "select id from d.a")];
    const catalog = await crawled(all);
    await crawl(catalog, parents, { scopes: [] });
    expect(dependencies(catalog)).toEqual(["a > v"]);
    await crawl(catalog, parents);
    expect([dependencies(catalog), edges(catalog, "a")]).toEqual([[], []]);
    await crawl(catalog, all);
    expect(dependencies(catalog)).toEqual(["a > v"]);
  });

  test("a view still shows a parent that has gone", async () => {
    const reader = view("v", "select id from d.a");
    const catalog = await crawled([...parents, reader]);
    await crawl(catalog, [base("b"), reader]);
    expect(lineage(catalog, "v").nodes[1]).toMatchObject({ name: "p.d.a", status: "missing" });
  });

  test("a view is traced again when its parent's schema changes, and says so in the feed", async () => {
    const reader = view("v", "select x from d.a join d.b using (id)", ["x"]);
    const catalog = await crawled([base("a", ["id", "x"]), base("b"), reader]);
    const position = latestChange(catalog);
    await crawl(catalog, [base("a"), base("b", ["id", "x"]), reader]);
    expect(edges(catalog, "v", { column: "x" })).toEqual(["b:x > v:x"]);
    expect(changesAfter(catalog, position, 9).map(({ assetId }) => nameOf(catalog, assetId))).toContain("v");
  });

  test("a parent that only grows leaves its views alone", async () => {
    const reader = view("v", "select id from d.a");
    const catalog = await crawled([base("a"), reader]);
    const position = latestChange(catalog);
    await crawl(catalog, [base("a", ["id"], { rowCount: 7 }), reader]);
    expect(changesAfter(catalog, position, 9).map(({ assetId }) => nameOf(catalog, assetId))).toEqual(["a"]);
  });
});

test("tracing resumes wherever it was stopped", async () => {
  const chain = Array.from({ length: 1_600 }, (_, n) => view(`v${n + 1}x`, `select id from d.v${n}x`));
  const catalog = await emptyCatalog();
  await storeListing(catalog, [base("v0x"), ...chain]);
  expect(Object.values(gaps(catalog))).toEqual(Array(1_600).fill("untraced"));

  let stops = 0;
  for (let allowed = 1; viewsWithIncompleteParents(catalog).size > 0; allowed++, stops++) {
    let checks = 0;
    await trace(catalog, {
      get aborted() {
        return ++checks > allowed;
      },
    });
  }
  expect(stops).toBeGreaterThan(2);
  expect(dependencies(catalog)).toHaveLength(1_600);
});

test("views whose parents may be incomplete are known, and keep the parents that they show", async () => {
  const catalog = await emptyCatalog();
  const problems = await crawl(catalog, [
    base("a"),
    view("fine", "select id from d.a"),
    view("broken", "select id from d.a where where"),
    view("calls", "select id from d.rows_of(1) join d.a using (id)"),
    view("bare", "select id from a"),
    base("secret", ["id"], { kind: "view" }),
    base("legacy", ["id"], { view: { sql: "select id from [p:d.a]", legacy: true } }),
  ]);
  expect(gaps(catalog)).toMatchObject({
    broken: "unparsed",
    calls: "routine",
    bare: "unresolved-table",
    secret: "no-sql",
  });
  expect(gaps(catalog).fine).toBeUndefined();
  expect(dependencies(catalog)).toEqual(["a > bare", "a > broken", "a > calls", "a > fine", "a > legacy"]);
  expect(problems).toMatchObject([
    { notice: true, message: expect.stringMatching(/of \d views? could not/) },
  ]);
});
