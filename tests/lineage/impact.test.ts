import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { ADMINISTRATOR, GUEST } from "#catalog/model/caller.ts";
import { impactCsv, impactQuery, readEdgeEvidence, readImpact } from "#catalog/presenters";
import { tableResource } from "#tests/support/helios.ts";
import { job, select, shop, usageUnderTest } from "#tests/usage/support.ts";
import { base, crawled, sqlJob, view } from "./support.ts";

const impactOf = (catalog, name, query = {}, caller = ADMINISTRATOR) =>
  readImpact(asSeenBy(catalog, caller), name, impactQuery.parse(query));

test("a column's impact takes in what joins or filters on it, and all that is built from those", async () => {
  const catalog = await crawled([
    base("orders", ["id", "buyer", "buyer.id", "total"]),
    base("people", ["id", "name"]),
    view("carries", "select id, buyer.id as who from d.orders", ["id", "who"]),
    view("filters_later", "select id from d.carries where who is not null"),
    view("ignores_later", "select id from d.carries"),
    view("joins", "select p.name from d.orders o join d.people p on p.id = o.buyer.id", ["name"]),
    view("after_join", "select name from d.joins", ["name"]),
    view("unparsed", "select ((( from d.orders"),
    view("unrelated", "select total from d.orders", ["total"]),
  ]);
  const { items, downstream, direct } = impactOf(catalog, "orders", { column: "buyer.id" });
  expect(
    items.map(({ shortName, distance, effect, columns }) => [shortName, distance, effect, ...columns]),
  ).toEqual([
    ["orders", 0, "values", "buyer.id"],
    ["carries", 1, "values", "who"],
    ["joins", 1, "rows"],
    ["unparsed", 1, "possible"],
    ["filters_later", 2, "rows"],
    ["ignores_later", 2, "input"],
    ["after_join", 2, "rows"],
  ]);
  expect([downstream, direct]).toEqual([6, 3]);
  expect(impactOf(catalog, "orders", { column: "buyer" }).downstream).toBe(6);
  expect(impactOf(catalog, "orders").downstream).toBe(7);
});

async function loggedShop() {
  const warehouse = await usageUnderTest();
  const owned = tableResource("acme.mart.sales", ["id", "total"], { labels: { owner: "finance" } });
  const build =
    "CREATE OR REPLACE TABLE mart.sales AS SELECT id, total FROM shop.orders WHERE note = 'private'";
  const jobs = [
    job(build, {
      reads: ["shop.orders"],
      into: "mart.sales",
      statement_type: "CREATE_TABLE_AS_SELECT",
      user_email: "builder@example.com",
    }),
    select("mart.sales", { user_email: "=ben@example.com" }),
    select("shop.orders"),
  ];
  await warehouse.crawlLog(jobs, {
    tables: [...shop().filter((it) => it.tableReference.tableId !== "sales"), owned],
  });
  return warehouse;
}

test("impact gives owners and recent readers, who are named only to those who may know", async () => {
  const { catalog } = await loggedShop();
  const salesFor = (caller) => impactOf(catalog, "orders", { filter: "finance" }, caller).items;
  expect(salesFor(ADMINISTRATOR)).toMatchObject([
    { shortName: "sales", owners: [{ name: "finance" }], readers: { count: 1, names: ["=ben@example.com"] } },
  ]);
  expect(salesFor(GUEST)[0].readers).toEqual({ count: 1, names: null });
  expect(impactOf(catalog, "orders", { column: "total" }).items[0].readers.names).toEqual([
    "builder@example.com",
  ]);
  expect(impactCsv(asSeenBy(catalog, GUEST), "orders", "total")).not.toContain("@");
});

test("the CSV has every row, and no cell that runs as a formula", async () => {
  const { catalog } = await loggedShop();
  const rows = parse(impactCsv(asSeenBy(catalog, ADMINISTRATOR), "orders", undefined), { columns: true });
  expect(rows.map(({ name, hops }) => `${hops} ${name}`)).toEqual([
    "0 acme.shop.orders",
    "1 acme.mart.sales",
    "1 acme.shop.open_orders",
    "2 acme.mart.big_orders",
  ]);
  expect(rows[1]).toMatchObject({ owners: "finance", readers_30d: "1", readers: "'=ben@example.com" });
});

test("a job's evidence has its SQL without literals, and its account only for those who may know", async () => {
  const { catalog, idOf } = await loggedShop();
  const edge = { from: idOf("shop.orders"), to: idOf("mart.sales") };
  const [account] = readEdgeEvidence(asSeenBy(catalog, ADMINISTRATOR), edge).accounts;
  expect(account).toMatchObject({
    origin: "job",
    actor: "builder@example.com",
    conditions: ["note"],
    columnCount: 2,
  });
  expect(account.sql).toMatch(/FROM shop\.orders/);
  expect(account.sql).not.toContain("private");
  expect(readEdgeEvidence(asSeenBy(catalog, GUEST), edge).accounts[0].actor).toBeNull();
});

test.each([
  "select count(*) as n from d.orders group by buyer",
  "select id as n from d.orders order by buyer limit 5",
  "select id as n from d.orders qualify row_number() over (partition by buyer) = 1",
  "select count(*) over (partition by buyer) as n from d.orders",
  "select count(*) over w as n from d.orders window w as (order by buyer)",
  "select buyer, count(*) as n from d.orders group by buyer",
  "select lower(buyer) as who, count(*) as n from d.orders group by who",
  "select lower(buyer) as who, count(*) as n from d.orders group by 1",
  "select buyer, count(*) as n from d.orders group by all",
  "select buyer, count(*) as n from d.orders group by ?",
  "select buyer, count(*) as n from d.orders group by rollup (buyer)",
  "select max(buyer) as who, count(*) as n from d.orders having who > 'a'",
  "select distinct buyer, id as n from d.orders",
  "select buyer, id as n from d.orders order by 1 limit 5",
  "select buyer, id as n from d.orders qualify row_number() over (partition by id order by buyer) = 1",
  "select buyer, id as n from d.orders where id = 1 or lower(buyer) = 'a'",
  "select buyer, id as n from d.orders union distinct select 'a', 1",
  "from d.orders |> aggregate count(*) as n group by buyer",
])("a key's impact reaches what takes only another column of: %s", async (query) => {
  const catalog = await crawled([
    base("orders", ["id", "buyer"]),
    view("keyed", query, []),
    view("later", "select n from d.keyed", ["n"]),
  ]);
  const { items } = impactOf(catalog, "orders", { column: "buyer" });
  expect(items.map(({ shortName }) => shortName)).toEqual(["orders", "keyed", "later"]);
  expect(items[2].effect).not.toBe("input");
});

test("a column that is only summed decides no rows, though the query groups by position", async () => {
  const catalog = await crawled([
    base("orders", ["buyer", "total"]),
    view("keyed", "select buyer, round(sum(total)) as spent from d.orders group by 1", ["buyer", "spent"]),
    view("later", "select buyer from d.keyed", ["buyer"]),
  ]);
  expect(impactOf(catalog, "orders", { column: "total" }).items[2].effect).toBe("input");
});

const verdicts = ({ items }) =>
  Object.fromEntries(items.slice(1).map((it) => [it.shortName, `${it.effect}${it.breaks ? " breaks" : ""}`]));

test.each([
  ["select weight from d.products", "values breaks"],
  ["select * from d.products", "values"],
  ["select distinct * from d.products", "values"],
  ["with p as (select * from d.products) select weight from p", "values breaks"],
  ["with p as (select * from d.products) select id from p", undefined],
  ["select * except (weight) from d.products", "mention breaks"],
  ["with unused as (select weight from d.products) select id from d.products", "mention breaks"],
  ["with p as (select id, weight from d.products) select id from p", "mention breaks"],
  ["select id from d.products where weight > 1", "rows breaks"],
  ["select p.id from d.products p join d.parcels using (weight)", "rows breaks"],
  ["select id from d.products, unnest(weight)", "rows breaks"],
  ["select * from d.products union all select * from d.parcels", "values breaks"],
  ["select id from (select * from d.products union all select * from d.parcels)", "mention breaks"],
])("dropping a column under `%s`: %s", async (sql, verdict) => {
  const catalog = await crawled([
    base("products", ["id", "weight"]),
    base("parcels", ["id", "weight"]),
    view("v", sql, ["id", "weight"]),
  ]);
  expect(verdicts(impactOf(catalog, "products", { column: "weight" })).v).toBe(verdict);
});

test("a column vanishes through a star, breaks what names it there, and so all that is built on that", async () => {
  const catalog = await crawled([
    base("products", ["id", "size", "size.weight"]),
    view("star", "select * from d.products", ["id", "size", "size.weight"]),
    view("whole", "select size from d.star", ["size", "size.weight"]),
    view("spared", "select id from d.star"),
    view("names", "select id, size.weight from d.star", ["id", "weight"]),
    view("onward", "select id from d.names"),
    base("rebuilt", ["id", "size", "size.weight"]),
    base("appended", ["id", "size", "size.weight"]),
  ]);
  sqlJob(catalog, "create or replace table d.rebuilt as select * from d.products");
  sqlJob(catalog, "insert d.appended select * from d.products");
  const impact = impactOf(catalog, "products", { column: "size.weight" });
  expect(verdicts(impact)).toMatchObject({
    star: "values",
    whole: "values",
    names: "values breaks",
    onward: "input breaks",
    rebuilt: "values",
  });
  expect(verdicts(impact).spared).toBeUndefined();
  expect(verdicts(impactOf(catalog, "products", { column: "size" }))).toMatchObject({
    whole: "values breaks",
    rebuilt: "values",
    appended: "values breaks",
  });
  expect(impactOf(catalog, "products")).toMatchObject({ breaking: 7, gaps: [] });
});

test("every owner is listed", async () => {
  const warehouse = await usageUnderTest();
  const views = [...Array(15).keys()].map((n) =>
    tableResource(`acme.mart.v${n}`, ["id"], {
      type: "VIEW",
      view: { query: "select id from shop.orders", useLegacySql: false },
      labels: { owner: `team${n}` },
    }),
  );
  await warehouse.crawlLog([], { tables: [tableResource("acme.shop.orders"), ...views] });
  expect(impactOf(warehouse.catalog, "orders").owners).toHaveLength(15);
});

test("the CSV keeps a column's readers apart from its table's", async () => {
  const { catalog } = await loggedShop();
  const firstRow = (column) =>
    parse(impactCsv(asSeenBy(catalog, ADMINISTRATOR), "orders", column), { columns: true })[0];
  const { reads_30d, readers_30d, readers } = firstRow(undefined);
  expect(firstRow("total")).toMatchObject({
    ...{ reads_30d, readers_30d, readers },
    column_readers: "builder@example.com",
  });
});
