import { describe, expect, test } from "vitest";
import { everyUnknownRead, firstEvidence, lastJobOf } from "#catalog/usage";
import { tableResource } from "#tests/support/helios.ts";
import { ago, job, select, shop, usageUnderTest, view } from "./support.ts";

async function crawled(jobs, options = {}) {
  const usage = await usageUnderTest();
  const run = await usage.crawlLog(jobs, options);
  expect(run.problems.filter(({ notice }) => !notice)).toEqual([]);
  return { ...usage, run };
}

const untold = ({ catalog }) => [...everyUnknownRead(catalog)];

describe("views", () => {
  test("reading a view credits it, the views between and its base tables", async () => {
    const usage = await crawled([job("SELECT id FROM mart.big_orders", { reads: ["shop.orders"] })]);
    expect(
      usage
        .reads()
        .map(({ asset, route, count, unexplained }) => [asset, route, count, unexplained])
        .sort(),
    ).toEqual([
      ["mart.big_orders", "direct", 1, false],
      ["shop.open_orders", "view", 1, false],
      ["shop.orders", "view", 1, false],
    ]);
  });

  test("so does a cache hit, for which the log lists nothing", async () => {
    const usage = await crawled([job("SELECT id FROM mart.big_orders", { cache_hit: true })]);
    expect(usage.counts()).toEqual({ "mart.big_orders": 1, "shop.open_orders": 1, "shop.orders": 1 });
    expect(usage.reads().every(({ outcome }) => outcome === "cached")).toBe(true);
    expect(untold(usage)).toEqual([]);
  });

  test("views that stand on each other do not hang the crawl", async () => {
    const tables = [view("v.a", "SELECT id FROM acme.v.b"), view("v.b", "SELECT id FROM acme.v.a")];
    expect((await crawled([job("SELECT id FROM v.a")], { tables })).counts()).toEqual({ "v.a": 1, "v.b": 1 });
  });

  test.each([
    ["no text", null],
    ["a text that does not parse", "SELECT FROM WHERE )("],
    ["a table function", "SELECT * FROM shop.some_function(1)"],
    ["a view outside the catalog", "SELECT id FROM other.reports.orders"],
  ])("a base table's read is unexplained with %s", async (_, query) => {
    const usage = await crawled([job(query, { reads: ["shop.orders"] })]);
    expect(usage.reads()).toMatchObject([{ asset: "shop.orders", unexplained: true }]);
  });

  test("a cache hit without usable text is kept as a read of unknown tables", async () => {
    const usage = await crawled([job(null, { cache_hit: true }), job("SELECT 1", { cache_hit: true })]);
    expect(untold(usage)).toMatchObject([{ project: "acme", location: "us", outcome: "cached", count: 1 }]);
  });

  test("so is a query of which the log has neither the text nor any table", async () => {
    expect(untold(await crawled([job(null), job("SELECT 1")]))).toMatchObject([
      { outcome: "done", count: 1 },
    ]);
  });

  test("lineage runs through the view that the text names, and skips it for no base table", async () => {
    const query = "CREATE OR REPLACE TABLE mart.sales AS SELECT id, total FROM shop.open_orders";
    const usage = await crawled([job(query, { reads: ["shop.orders"], into: "mart.sales" })]);
    expect(usage.edges()).toEqual({ "shop.open_orders → mart.sales": ["id → id", "total → total"] });
    expect(usage.flows()).toEqual(["shop.open_orders → mart.sales", "shop.orders → mart.sales"]);
  });
});

describe("names", () => {
  const events = [
    "events_20260101",
    "events_20260102",
    "events_intraday_20260103",
    "events_notes",
    "eventual",
  ].map((name) => tableResource(`acme.ga.${name}`));

  test.each([[["ga.events_*"]], [["ga.events_20260101", "ga.events_20260102"]], [[]]])(
    "a wildcard credits every table with its prefix, once, when the log lists %j",
    async (reads) => {
      const usage = await crawled([job("SELECT id FROM `ga.events_*`", { reads })], { tables: events });
      expect(usage.counts()).toEqual({
        "ga.events_*": 1,
        "ga.events_intraday_20260103": 1,
        "ga.events_notes": 1,
      });
      expect(usage.reads().every(({ route, unexplained }) => route === "wildcard" && !unexplained)).toBe(
        true,
      );
    },
  );

  test("a job that reads two shards reads their family once", async () => {
    const query = "SELECT id FROM ga.events_20260101 UNION ALL SELECT id FROM ga.events_20260102";
    expect((await crawled([job(query)], { tables: events })).counts()).toEqual({ "ga.events_*": 1 });
  });

  test("decorators are no part of a name", async () => {
    const usage = await crawled([
      job(null, {
        reads: ["shop.orders$20260101", "shop.customers@1767225600000"],
        into: "mart.sales$20260101",
      }),
    ]);
    expect(usage.flows()).toEqual(["shop.customers → mart.sales", "shop.orders → mart.sales"]);
  });

  test("the text makes up for a list that is cut off at 50 tables", async () => {
    const names = Array.from({ length: 60 }, (_, index) => `wide.t${index}x`);
    const query = names.map((name) => `SELECT id FROM ${name}`).join(" UNION ALL ");
    const tables = names.map((name) => tableResource(`acme.${name}`));
    const usage = await crawled([job(query, { reads: names.slice(0, 50) })], { tables });
    expect(Object.keys(usage.counts())).toHaveLength(60);
  });

  test("a job billed to another project reads ours, not that project's namesake", async () => {
    const tables = [...shop(), tableResource("bi.shop.orders")];
    const usage = await crawled(
      [job("SELECT id FROM acme.shop.orders", { project_id: "bi", cache_hit: true })],
      { tables },
    );
    expect(usage.counts()).toEqual({ "shop.orders": 1 });
  });

  test("the listed tables tell what a name without a dataset means", async () => {
    const tables = [...shop(), tableResource("acme.old.orders")];
    const usage = await crawled([job("SELECT id FROM orders", { reads: ["shop.orders"] })], { tables });
    expect(usage.reads()).toMatchObject([{ asset: "shop.orders", route: "direct", unexplained: false }]);
  });

  test("such a name may also be a view of the same name over a listed table", async () => {
    const tables = [
      ...shop(),
      view("mart.orders", "SELECT id FROM acme.shop.orders"),
      view("old.orders", "SELECT id FROM acme.shop.customers"),
    ];
    const usage = await crawled([job("SELECT id FROM orders", { reads: ["shop.orders"] })], { tables });
    expect(usage.counts()).toEqual({ "mart.orders": 1, "shop.orders": 1 });
  });

  test("on a cache hit it credits every table that it could mean", async () => {
    const tables = [...shop(), tableResource("acme.old.orders")];
    const usage = await crawled([job("SELECT id FROM orders", { cache_hit: true })], { tables });
    expect(
      usage
        .reads()
        .map(({ asset, route }) => `${asset} ${route}`)
        .sort(),
    ).toEqual(["old.orders guess", "shop.orders guess"]);
  });
});

describe("kinds of job", () => {
  test("an extract reads its source and builds nothing", async () => {
    const usage = await crawled([job(null, { job_type: "EXTRACT", sources: ["shop.orders"] })]);
    expect(usage.reads()).toMatchObject([
      { asset: "shop.orders", kind: "extract", into: null, unexplained: false },
    ]);
  });

  test("a copy reads, writes and passes on every column", async () => {
    const usage = await crawled([
      job(null, { job_type: "COPY", sources: ["shop.orders"], into: "mart.sales" }),
    ]);
    expect(usage.flows()).toEqual(["shop.orders → mart.sales"]);
    expect(usage.writes()).toMatchObject([{ asset: "mart.sales", kind: "copy" }]);
    expect(usage.edges()).toEqual({ "shop.orders → mart.sales": [" → "] });
  });

  test("a copy or extract without its sources is a read of unknown tables", async () => {
    expect(untold(await crawled([job(null, { job_type: "EXTRACT" })]))).toMatchObject([{ kind: "extract" }]);
  });

  test("a load only writes, and a blank cost is not zero", async () => {
    const usage = await crawled([job(null, { job_type: "LOAD", into: "shop.orders", total_slot_ms: "70" })]);
    expect(usage.reads()).toEqual([]);
    expect(usage.writes()).toMatchObject([
      { asset: "shop.orders", kind: "load", bytesBilled: null, slotMs: 70 },
    ]);
  });

  test("a failed job shows a wish to read, but is never a write or lineage", async () => {
    const failed = { error_result: { reason: "resourcesExceeded", message: "Out of memory" } };
    const usage = await crawled([job("INSERT mart.sales (id) SELECT id FROM shop.orders", failed)]);
    expect(usage.reads()).toMatchObject([{ asset: "shop.orders", outcome: "failed", into: "mart.sales" }]);
    expect([usage.writes(), usage.edges(), firstEvidence(usage.catalog).size]).toEqual([[], {}, 0]);
  });

  test.each([
    "MERGE mart.sales AS s USING shop.orders AS o ON s.id = o.id WHEN MATCHED THEN UPDATE SET total = o.total",
    "UPDATE mart.sales AS s SET total = o.total FROM shop.orders AS o WHERE s.id = o.id",
    "DELETE mart.sales WHERE id IN (SELECT id FROM shop.orders)",
  ])("the target of %s reads only itself", async (query) => {
    const usage = await crawled([job(query, { reads: ["shop.orders", "mart.sales"], into: "mart.sales" })]);
    expect(
      usage
        .reads()
        .map(({ asset, isSelf, unexplained }) => [asset, isSelf, unexplained])
        .sort(),
    ).toEqual([
      ["mart.sales", true, false],
      ["shop.orders", false, false],
    ]);
  });

  test("a query's result goes to its destination, even outside the catalog", async () => {
    const usage = await crawled([select("shop.orders", { into: "partner.feed.orders" })]);
    expect(usage.reads()).toMatchObject([{ destination: { name: "partner.feed.orders", assetId: null } }]);
  });

  test("dropping and altering are not writes", async () => {
    const usage = await crawled([
      job("DROP TABLE shop.orders", { statement_type: "DROP_TABLE", into: "shop.orders" }),
      job(null, { statement_type: "ALTER_TABLE", into: "mart.sales" }),
    ]);
    expect([usage.reads(), usage.writes()]).toEqual([[], []]);
  });

  test("background work without a type still reads", async () => {
    const usage = await crawled([job(null, { job_type: null, user_email: null, reads: ["shop.orders"] })]);
    expect(usage.reads()).toMatchObject([
      { asset: "shop.orders", reader: { account: "", kind: "pipeline" } },
    ]);
  });

  test("a job that is listed twice counts once, as it ended", async () => {
    const done = select("shop.orders", { into: "mart.sales" });
    const usage = await crawled([done, { ...done, state: "RUNNING", referenced_tables: [] }, done]);
    expect(usage.reads()).toMatchObject([{ outcome: "done", count: 1 }]);
  });

  test("an account is seen even if it read no table", async () => {
    const { catalog } = await crawled([job("SELECT 1", { user_email: "Bo@example.com" })]);
    expect(lastJobOf(catalog, "bo@example.com")).toBe(Date.parse(ago(1)));
  });

  test("the first job that names a table is evidence that it existed", async () => {
    const rebuild = (days) =>
      job("CREATE OR REPLACE TABLE mart.sales AS SELECT 1 AS id", {
        into: "mart.sales",
        creation_time: ago(days),
      });
    const usage = await crawled([rebuild(2), rebuild(80), rebuild(1)]);
    expect([...firstEvidence(usage.catalog)]).toEqual([[usage.idOf("mart.sales"), Date.parse(ago(80))]]);
  });

  test("statements read at table level are counted in the crawl's record", async () => {
    const odd = () => job("SELECT id FROM shop.orders WHERE ~~~ (", { cache_hit: true });
    const usage = await crawled([odd(), odd(), select("shop.orders")]);
    expect(usage.run).toMatchObject({ outcome: "complete", problems: [{ notice: true }] });
    expect(usage.run.problems[0].message).toContain("2 jobs, out of 3 jobs");
    expect(usage.counts()).toEqual({ "shop.orders": 3 });
  });
});
