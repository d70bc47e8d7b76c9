import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { asSeenBy } from "#catalog/access";
import { alternativesOf, mainsOf } from "#catalog/alternatives";
import { parseVersion } from "#catalog/alternatives/versions.ts";
import { assetByName, changesAfter, latestChange } from "#catalog/store";
import { passesThrough } from "#crawler/sql/pass-through.ts";
import { view } from "#tests/lineage/support.ts";
import { callerWith } from "#tests/support/callers.ts";
import { COLUMNS, crawled, edit, over, recrawl, table } from "./support.ts";

/** Sorted, as `d.orders_v1 > d.orders_v2 (version)`. */
const rowsOf = ({ db }) =>
  db
    .$prepare(`select substr(a.name, 3) || ' > ' || substr(m.name, 3) || ' (' || reason || ')' as row
      from alternatives join assets a using (id) join assets m on m.id = main_id order by 1`)
    .all()
    .map(({ row }) => row);
const idOf = (catalog, name) => assetByName(catalog, "bigquery", `p.${name}`)?.id ?? 0;

describe("a version in a name", () => {
  it.each([
    ["orders_v2", "orders", [2]],
    ["ORDERS_V10", "ORDERS", [10]],
    ["photos_v_0_3", "photos", [0, 3]],
    ["storiesV2", "stories", [2]],
    ["genes_r3_v2", "genes", [3, 2]],
    ["events_v2_*", "events_*", [2]],
    ["events_v1_live", "events_live", [1]],
    ["events_v1_28d", "events_28d", [1]],
    ["orders_v2_old", "orders", [-1]],
  ])("is read in %s", (name, stem, numbers) => expect(parseVersion(name)).toEqual({ stem, numbers }));

  it.each(["orders", "orders_2", "blocks_ip_v6", "blocks_ipv6", "geoIpV6", "v2", "indiv20", "car_v8engine"])(
    "is not seen in %s",
    (name) => expect(parseVersion(name)).toBeUndefined(),
  );
});

describe("a query", () => {
  const orders = { name: "p.d.orders", columns: COLUMNS };

  it.each([
    "SELECT * FROM `p.d.orders`",
    "SELECT o.* EXCEPT (total) REPLACE (DATE(day) AS day), 1 AS one FROM d.orders o ORDER BY id;",
    "WITH source AS (SELECT * FROM d.orders) SELECT * FROM (SELECT * FROM source)",
    "SELECT id, orders.day, total FROM d.orders",
    "FROM d.orders |> EXTEND total * 2 AS twice |> DROP day",
  ])("passes its table through: %s", (sql) => expect(passesThrough(sql, orders)).toBe(true));

  it.each([
    "SELECT * FROM d.orders WHERE total > 0",
    "SELECT * FROM d.orders WHERE FALSE",
    "SELECT * FROM d.orders UNION ALL SELECT * FROM d.orders",
    "SELECT DISTINCT * FROM d.orders",
    "SELECT * FROM d.orders LIMIT 10",
    "SELECT * FROM d.orders TABLESAMPLE SYSTEM (1 PERCENT)",
    "SELECT * FROM d.orders FOR SYSTEM_TIME AS OF '2026-01-01'",
    "SELECT * FROM d.orders QUALIFY ROW_NUMBER() OVER (PARTITION BY id) = 1",
    "SELECT * FROM d.orders, UNNEST([1, 2])",
    "SELECT id, day, total FROM d.orders GROUP BY ALL",
    "SELECT MAX(id) AS id, MAX(day) AS day, MAX(total) AS total FROM d.orders",
    "SELECT id FROM d.orders",
    "SELECT total.* FROM d.orders",
    "SELECT *, 1 a, 2 b, 3 c, 4 d, 5 e, 6 f FROM d.orders",
    "WITH orders AS (SELECT * FROM d.orders WHERE id > 0) SELECT * FROM orders",
    "FROM d.orders |> LIMIT 1",
    "SELECT * FROM d.other_orders",
    "SELECT * FROM",
  ])("is another table: %s", (sql) => expect(passesThrough(sql, orders)).toBe(false));

  it("is judged as PostgreSQL spells it", () => {
    expect(passesThrough(" SELECT id,\n day,\n total\n FROM d.orders;", orders, "postgres")).toBe(true);
    expect(passesThrough("SELECT id, day, total, unnest(day) FROM d.orders", orders, "postgres")).toBe(false);
  });
});

describe("the one to use", () => {
  const versions = [table("d.orders_v1"), table("d.orders_v2"), table("d.orders_v10")];

  it("is the newest version in its dataset", async () => {
    expect(rowsOf(await crawled([...versions, table("other.orders_v11")]))).toEqual([
      "d.orders_v1 > d.orders_v10 (version)",
      "d.orders_v2 > d.orders_v10 (version)",
    ]);
  });

  it("takes a plain name for the first version, unless there is a first", async () => {
    const catalog = await crawled(["a", "a_v2", "b", "b_v1", "c", "c_old"].map((name) => table(`d.${name}`)));
    expect(rowsOf(catalog)).toEqual([
      "d.a > d.a_v2 (version)",
      "d.b_v1 > d.b (version)",
      "d.c_old > d.c (version)",
    ]);
  });

  it("is the public view at the end of a chain, even over an older version", async () => {
    const views = [over("pub.orders_v2", "d.orders_v2"), over("pub.orders", "pub.orders_v2")];
    const others = [
      over("pub.big_orders", "d.orders_v2", "WHERE total > '9'"),
      over("d.orders", "d.orders_v1", "LIMIT 1"),
    ];
    expect(rowsOf(await crawled([...versions, ...views, ...others]))).toEqual([
      "d.orders_v1 > pub.orders (version)",
      "d.orders_v10 > pub.orders (version)",
      "d.orders_v2 > pub.orders (view)",
      "pub.orders_v2 > pub.orders (view)",
    ]);
  });

  it("is never someone's scratch view, or a view of one shard", async () => {
    const shards = [table("d.events_20260101"), table("d.events_20260102")];
    const views = [
      over("pub.first_day", "d.events_20260101"),
      view("p.pub.events", "SELECT * FROM `p.d.events_*`"),
    ];
    const catalog = await crawled([
      table("d.orders"),
      over("sandbox_ana.orders", "d.orders"),
      ...shards,
      ...views,
    ]);
    expect(rowsOf(catalog)).toEqual([
      "d.events_* > pub.events (view)",
      "sandbox_ana.orders > d.orders (view)",
    ]);
  });

  it("is not missing, empty or labelled as deprecated while another will do", async () => {
    const live = [
      table("d.a_v1"),
      table("d.a_v2", { labels: { deprecated: "true" } }),
      table("d.a_v3", { rowCount: 0 }),
    ];
    const catalog = await crawled([...live, table("d.a_v4"), over("pub.a", "d.a_v4")]);
    await recrawl(catalog, [...live, over("pub.a", "d.a_v4")]);
    expect(rowsOf(catalog)).toEqual(
      ["d.a_v2", "d.a_v3", "d.a_v4", "pub.a"].map((it) => `${it} > d.a_v1 (version)`),
    );
    expect(alternativesOf(catalog, [idOf(catalog, "d.a_v1")]).get(idOf(catalog, "d.a_v1"))).toHaveLength(3);
  });

  it("follows what stewards say at once, and tells the change feed", async () => {
    const catalog = await crawled([...versions, over("pub.orders", "d.orders_v10")]);
    const mains = () => [...new Set(rowsOf(catalog).map((row) => row.split(" ")[2]))];
    const position = latestChange(catalog);
    await edit(catalog, "d.orders_v10", { deprecation: {} });
    expect(mains()).toEqual(["d.orders_v2"]);
    expect(changesAfter(catalog, position, 10)).toHaveLength(4);
    await edit(catalog, "d.orders_v10", { deprecation: { replacement: "p.d.orders_v1" } });
    expect(mains()).toEqual(["d.orders_v1"]);
    await edit(catalog, "d.orders_v2", { certified: true });
    expect(mains()).toEqual(["d.orders_v2"]);
  });
});

it("hides a row with either of its datasets", async () => {
  const catalog = await crawled(
    [table("secret.a"), over("pub.a", "secret.a"), table("d.b"), over("secret.b", "d.b")],
    { access: { restricted: [{ datasets: ["p.secret"], teams: ["hr"] }] } },
  );
  const ids = ["secret.a", "pub.a", "d.b", "secret.b"].map((name) => idOf(catalog, name));
  const viewer = asSeenBy(catalog, callerWith("viewer"));
  expect([mainsOf(catalog, ids).size, mainsOf(viewer, ids).size, alternativesOf(viewer, ids).size]).toEqual([
    2, 0, 0,
  ]);
});

it("gives after any changes what a first crawl gives", async () => {
  const names = ["d.a", "d.a_v1", "d.a_v2", "d.b_v1", "d.b_v2", "pub.a", "pub.b"];
  const shape = fc.oneof(fc.constant(undefined), fc.constantFrom(...names));
  const listing = fc
    .tuple(...names.map(() => shape))
    .map((shapes) => shapes.map((backing, at) => (backing ? over(names[at], backing) : table(names[at]))));
  await fc.assert(
    fc.asyncProperty(listing, listing, async (first, second) => {
      const catalog = await crawled(first);
      await recrawl(catalog, second);
      expect(rowsOf(catalog)).toEqual(rowsOf(await crawled(second)));
    }),
    { seed: 17, numRuns: 25 },
  );
});
