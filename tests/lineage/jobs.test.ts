import fc from "fast-check";
import { expect, test } from "vitest";
import { changesAfter, latestChange } from "#catalog/store";
import { DAY, HOUR } from "#catalog/util/time.ts";
import { base, crawl, crawled, edges, job, lineage, START, sqlJob, trace, view } from "./support.ts";

const tables = ["a", "b", "c", "t"].map((name) => base(name));
const ago = (days) => START - days * DAY;

test("a table that is rebuilt by another query loses its old parents, and gets them back with the query", async () => {
  const catalog = await crawled(tables);
  job(catalog, "t", ["a"], { at: ago(3), replaces: true });
  job(catalog, "t", ["b"], { at: ago(2), replaces: true });
  expect(edges(catalog, "t")).toEqual(["b > t"]);
  job(catalog, "t", ["a"], { at: ago(1), replaces: true });
  expect(edges(catalog, "t")).toEqual(["a > t"]);
});

test("inserts that follow each rebuild stay, until they stop", async () => {
  const catalog = await crawled(tables);
  job(catalog, "t", ["a"], { at: ago(9), replaces: true });
  job(catalog, "t", ["b"], { at: ago(9) + HOUR });
  job(catalog, "t", ["a"], { at: ago(8), replaces: true });
  expect(edges(catalog, "t")).toEqual(["a > t", "b > t"]);
  job(catalog, "t", ["a"], { at: ago(5), replaces: true });
  expect(edges(catalog, "t")).toEqual(["a > t"]);
});

test("a table that is rebuilt from itself keeps its parents, and is not its own", async () => {
  const catalog = await crawled(tables);
  job(catalog, "t", ["a"], { at: ago(9), replaces: true });
  job(catalog, "t", ["t"], { at: ago(1), replaces: true });
  expect(edges(catalog, "t")).toEqual(["a > t"]);
});

test("the order and repetition of sightings change nothing", async () => {
  const catalog = await crawled(tables);
  const sighting = fc.record({ parent: fc.constantFrom("a", "b", "c", "d", "e"), hours: fc.nat(200) });
  const sightings = fc.uniqueArray(sighting, { selector: ({ hours }) => hours, minLength: 1, maxLength: 12 });
  let round = 0;
  const parentsAfter = (order) => {
    const target = `q.out.t${round++}x`;
    for (const { parent, hours } of order)
      job(catalog, target, [parent], { at: START - hours * HOUR, replaces: parent < "c" });
    return catalog.db.$client
      .prepare(`select key, first_seen_at, last_seen_at from derivations where not superseded
        and target_id = (select id from lineage_names where table_name = ?) order by key`)
      .all(target.split(".")[2]);
  };
  catalog.db.$client.transaction(() =>
    fc.assert(
      fc.property(sightings, (order) => {
        const inTime = order.toSorted((a, b) => b.hours - a.hours);
        expect(parentsAfter([...order, ...order.slice(0, 2)])).toEqual(parentsAfter(inTime));
      }),
      { seed: 4, numRuns: 300 },
    ),
  )();
});

test("job edges are hidden once old, which the change feed announces, and views' are not", async () => {
  const catalog = await crawled([...tables, view("v", "select id from d.a")], {
    lineage: { jobEdgeDays: 30 },
  });
  job(catalog, "t", ["a"]);
  const position = latestChange(catalog);
  catalog.now = () => START + 31 * DAY;
  expect(edges(catalog, "a")).toEqual(["a > v"]);

  await trace(catalog);
  expect(changesAfter(catalog, position, 9)).toHaveLength(1);
  expect(lineage(catalog, "a").edges[0].lastSeenAt).toBe(catalog.now());

  const beforeReturn = latestChange(catalog);
  job(catalog, "t", ["a"]);
  expect(edges(catalog, "a")).toEqual(["a > t", "a > v"]);
  expect(changesAfter(catalog, beforeReturn, 9)).toHaveLength(1);
});

test("what several sources say about one edge is merged", async () => {
  const catalog = await crawled(tables);
  job(catalog, "t", ["a"], { at: ago(2) });
  job(catalog, "t", ["a"], { at: ago(1), source: "second" });
  job(catalog, "t", ["a"], { at: ago(400), source: "models", origin: "dbt" });
  const { edges } = lineage(catalog, "t");
  expect(edges).toMatchObject([{ from: "p.d.a", to: "p.d.t", lastSeenAt: ago(1) }]);
  expect(edges[0].origins.sort()).toEqual(["dbt", "job"]);
});

test("lineage runs through a scratch table that no crawl sees, but not into a dropped table", async () => {
  const catalog = await crawled(tables);
  job(catalog, "t__tmp", ["a"], { at: ago(1) });
  job(catalog, "t", ["t__tmp"], { at: ago(1) });
  job(catalog, "c", ["a"], { at: ago(1) });
  await crawl(catalog, [base("a"), base("b"), base("t")]);
  expect(edges(catalog, "a")).toEqual(["a > t__tmp", "t__tmp > t"]);
});

test("a table that is replaced by a view stands on the view's SQL alone", async () => {
  const catalog = await crawled(tables);
  job(catalog, "t", ["a"]);
  await crawl(catalog, [...tables.slice(0, 3), view("t", "select id from d.b")]);
  expect(edges(catalog, "t")).toEqual(["b > t"]);
});

test("jobs that write shards give their family one edge", async () => {
  const catalog = await crawled([base("a"), base("day_20260101"), base("day_20260102")]);
  job(catalog, "day_20260101", ["a"], { replaces: true });
  job(catalog, "day_20260102", ["a", "day_20260101"], { replaces: true });
  expect(edges(catalog, "day_*")).toEqual(["a > day_*"]);
});

test("a column name that a logged query made from a literal is not stored", async () => {
  const catalog = await crawled([base("a", ["id", "who", "n"])]);
  const sql = "create table d.wide as select * from d.a pivot (sum(n) for who in ('ada_lovelace'))";
  sqlJob(catalog, sql, { key: "shape", sql: undefined });
  const stored = catalog.db.$client.prepare("select column_use from derivation_parents").pluck().all().join();
  expect(stored).toContain('"id"');
  expect(stored).not.toContain("ada_lovelace");
});
