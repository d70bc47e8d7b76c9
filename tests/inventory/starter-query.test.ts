import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { describeAsset } from "#catalog/presenters";
import { base, crawled, view } from "#tests/lineage/support.ts";
import { emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";
import { tableResource } from "#tests/support/helios.ts";
import { job, usageUnderTest } from "#tests/usage/support.ts";

async function starterQueryOf(...tables) {
  const catalog = await emptyCatalog();
  await storeListing(catalog, tables);
  return describeAsset(asSeenBy(catalog, ADMINISTRATOR), `acme.shop.${tables[0].ref.table}`).starterQuery;
}

test("names only columns that anyone may read, quoted where needed", async () => {
  const columns = [
    "id",
    "order",
    "unit price",
    { path: "buyer", type: "STRUCT" },
    { path: "buyer.email", type: "STRING", policyTags: ["tag"] },
  ];
  expect(await starterQueryOf(table("acme.shop.odd`name", { columns }))).toBe(
    "SELECT id, `order`, `unit price`\nFROM `acme.shop.odd\\`name`\nLIMIT 100",
  );
});

test.each([
  [{ column: "day", by: "day" }, "DATE", "day >= DATE_SUB(DATE '2026-03-10', INTERVAL 7 DAY)"],
  [{ column: "day", by: "month" }, "DATETIME", "day >= DATETIME_SUB(DATETIME '2026-03-10', INTERVAL 31 DAY)"],
  [{ by: "hour" }, "STRING", "_PARTITIONTIME >= TIMESTAMP_SUB(TIMESTAMP '2026-03-10', INTERVAL 1 DAY)"],
  [
    { column: "day", by: "range", range: { start: "10", end: "90", interval: "5" } },
    "INT64",
    "day BETWEEN 10 AND 14",
  ],
])("filters on partitioning %j", async (partitioning, type, filter) => {
  const facts = { partitioning, columns: [{ path: "day", type }], modifiedAt: Date.parse("2026-03-10") };
  expect(await starterQueryOf(table("acme.shop.orders", facts))).toContain(`WHERE ${filter}\n`);
});

test("restricts a family's wildcard, and avoids it where it would match a view", async () => {
  const shards = [table("acme.shop.log_2025"), table("acme.shop.log_2026")];
  expect(await starterQueryOf(...shards)).toContain("FROM `acme.shop.log_*`\nWHERE _TABLE_SUFFIX = '2026'");
  const view = table("acme.shop.log_latest", { view: { sql: "SELECT 1" } });
  expect(await starterQueryOf(...shards, view)).toContain("FROM `acme.shop.log_2026`\nLIMIT");
});

const queryOf = (catalog, name, caller = ADMINISTRATOR) =>
  describeAsset(asSeenBy(catalog, caller), name).starterQuery;
const typed = (columns) => Object.entries(columns).map(([path, type]) => ({ path, type }));
const partitioned = (name, partitioning, facts = {}) =>
  base(name, typed({ id: "STRING", at: "TIMESTAMP" }), {
    partitioning: { by: "day", filterRequired: true, ...partitioning },
    modifiedAt: Date.parse("2026-03-10"),
    ...facts,
  });
const since = (column, type) => `${column} >= ${type}_SUB(${type} '2026-03-10', INTERVAL 7 DAY)`;

test.each([
  ["SELECT * FROM d.events", { id: "STRING", at: "TIMESTAMP" }, [since("`at`", "TIMESTAMP")]],
  ["SELECT * FROM d.events", {}, [since("`at`", "TIMESTAMP")]],
  ["SELECT seen AS last FROM d.renamed", { last: "TIMESTAMP" }, [since("last", "TIMESTAMP")]],
  ["SELECT DATE(`at`) AS day FROM d.events", { day: "DATE" }, [since("day", "DATE")]],
  [
    "SELECT DATE(seen) AS day, seen FROM d.renamed",
    { day: "DATE", seen: "TIMESTAMP" },
    [since("seen", "TIMESTAMP")],
  ],
  [
    "SELECT id, DATE(_PARTITIONTIME) AS day FROM d.loaded",
    { id: "STRING", day: "DATE" },
    [since("day", "DATE")],
  ],
  ["SELECT * FROM d.twice", { old: "STRING", seen: "TIMESTAMP" }, [since("seen", "TIMESTAMP")]],
  ["SELECT old FROM d.twice", { old: "STRING" }, [since("old", "TIMESTAMP")]],
  ["SELECT 1 AS n FROM d.twice WHERE old > '2026-01-01'", { n: "INT64" }, []],
  ["SELECT _PARTITIONTIME pt FROM d.loaded", {}, [since("pt", "TIMESTAMP")]],
  [
    "SELECT `at` AS t FROM d.old UNION ALL SELECT seen FROM d.renamed",
    { t: "TIMESTAMP" },
    [since("t", "TIMESTAMP")],
  ],
  [
    "SELECT e.`at` AS a, r.seen AS b FROM d.events e JOIN d.renamed r USING (id)",
    { a: "TIMESTAMP", b: "TIMESTAMP" },
    [since("a", "TIMESTAMP"), since("b", "TIMESTAMP")],
  ],
  ["SELECT MAX(`at`) AS last FROM d.events WHERE `at` > '2026-01-01'", { last: "TIMESTAMP" }, []],
])("a view filters the partitions under it: %s", async (sql, columns, filters) => {
  const catalog = await crawled([
    partitioned("events", { column: "at" }),
    partitioned("old", { column: "at" }, { modifiedAt: Date.parse("2020-01-01") }),
    partitioned("loaded", {}),
    view("renamed", "SELECT id, `at` AS seen FROM d.events", typed({ id: "STRING", seen: "TIMESTAMP" })),
    view("twice", "SELECT seen AS old, seen FROM d.renamed", typed({ old: "STRING", seen: "TIMESTAMP" })),
    view("v", sql, typed(columns)),
  ]);
  const query = queryOf(catalog, "p.d.v");
  expect([...query.matchAll(/^(?:WHERE| {2}AND) (.*)/gm)].map(([, filter]) => filter).sort()).toEqual(
    filters,
  );
  expect(query).toMatch(/^SELECT/);
});

test("says so where a view gives no way to filter, and ends in a cycle of views", async () => {
  const catalog = await crawled([
    partitioned("events", { column: "at" }),
    view("a", "SELECT id FROM d.events UNION ALL SELECT id FROM d.b"),
    view("b", "SELECT id FROM d.a"),
  ]);
  expect(queryOf(catalog, "p.d.b")).toMatch(/^-- BigQuery may refuse this: `p.d.events` requires/);
});

test("leaves out what is protected, also under a view, and counts rows where nothing else is left", async () => {
  const email = { path: "email", type: "STRING", policyTags: ["tag"] };
  const catalog = await crawled([
    base("secrets", [email]),
    base("nested", [{ path: "buyer", type: "STRUCT" }, { ...email, path: "buyer.email" }, "buyer.city"]),
    base("people", ["id", email]),
    view("v", "SELECT id, LOWER(email) AS contact FROM d.people", ["id", "contact"]),
  ]);
  expect(["secrets", "nested", "v"].map((name) => queryOf(catalog, `p.d.${name}`).split("\n")[0])).toEqual([
    "SELECT COUNT(*) AS row_count",
    "SELECT buyer.city",
    "SELECT id",
  ]);
});

test("selects the most read columns, and filters on Hive partitions", async () => {
  const hive = (name, fields) =>
    tableResource(`acme.shop.${name}`, [], {
      type: "EXTERNAL",
      schema: {
        fields: [
          { name: "region", type: "STRING" },
          { name: "day", type: "DATE" },
        ],
      },
      externalDataConfiguration: {
        sourceUris: ["gs://b/*"],
        hivePartitioningOptions: { fields, requirePartitionFilter: true },
      },
    });
  const { catalog, crawlLog } = await usageUnderTest();
  const read = (columns) => job(`SELECT ${columns} FROM shop.wide`, { reads: ["shop.wide"] });
  await crawlLog([read("j"), read("i, j")], {
    tables: [
      tableResource("acme.shop.wide", [..."abcdefghij"]),
      hive("daily", ["region", "day"]),
      hive("regional", ["region"]),
    ],
  });
  expect(queryOf(catalog, "acme.shop.wide")).toContain("SELECT j, i, a, b, c, d, e, f\n");
  expect(queryOf(catalog, "acme.shop.daily")).toContain(
    "WHERE day >= DATE_SUB(CURRENT_DATE(), INTERVAL 7 DAY)\n",
  );
  expect(queryOf(catalog, "acme.shop.regional")).toContain("WHERE region IS NOT NULL");
});
