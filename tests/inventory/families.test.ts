import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { applyRetention } from "#catalog/background/retention.ts";
import { listAssets, readHistory } from "#catalog/inventory";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { familyNameOf } from "#catalog/model/shards.ts";
import { describeAssetInFull } from "#catalog/presenters";
import { DAY, dayOf } from "#catalog/util/time.ts";
import { emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";
import { liveThrough } from "#tests/support/clock.ts";

const show = (catalog, name) => describeAssetInFull(asSeenBy(catalog, ADMINISTRATOR), name);
const namesIn = (catalog) =>
  listAssets(asSeenBy(catalog, ADMINISTRATOR), { limit: 100 })
    .items.map(({ name }) => name)
    .sort();

test.each([
  ["events_20240229", "events_*"],
  ["events_202412", "events_*"],
  ["gsod1929", "gsod*"],
  ["t_1700", "t_*"],
  ["events_20230229", undefined],
  ["events_202413", undefined],
  ["foo_12345678", undefined],
  ["t_1699", undefined],
  ["t_2100", undefined],
  ["t_120240101", undefined],
])("%s belongs to %s", (name, family) => {
  expect(familyNameOf(name)).toBe(family);
});

test("a thousand daily shards are one asset with the newest schema, whatever their order", async () => {
  const catalog = await emptyCatalog();
  const shards = Array.from({ length: 1000 }, (_, index) =>
    table(`acme.web.events_${dayOf(Date.UTC(2022, 0, 1) + index * DAY).replaceAll("-", "")}`, {
      columns: index < 10 ? ["id"] : ["id", "device"],
      rowCount: 2,
    }),
  );
  await storeListing(catalog, [...shards.slice(0, 5), ...shards.slice(5).reverse()]);

  expect(namesIn(catalog)).toEqual(["acme.web.events_*"]);
  expect(show(catalog, "acme.web.events_20220301")).toMatchObject({
    kind: "family",
    rowCount: 2000,
    columns: [{ path: "id" }, { path: "device" }],
    shards: {
      count: 1000,
      olderSchemas: [{ from: "20220101", to: "20220110", changes: [{ path: "device", to: "STRING" }] }],
    },
  });
  expect(readHistory(asSeenBy(catalog, ADMINISTRATOR), "events_*").events.items).toEqual([]);
});

test("only dated tables of one dataset fold", async () => {
  const catalog = await emptyCatalog();
  const view = { view: { sql: "SELECT 1" } };
  const apart = [
    table("acme.a.orders"),
    table("acme.a.orders_20261120"),
    table("acme.b.orders_20261121"),
    table("acme.b.report_2025", view),
    table("acme.b.report_2026", view),
  ];
  await storeListing(catalog, apart);
  expect(namesIn(catalog)).toHaveLength(apart.length);
});

test("a lone table keeps its id as it becomes a family, which never dissolves", async () => {
  const catalog = await emptyCatalog();
  await storeListing(catalog, [table("acme.web.log_2025")]);
  const { id, kind } = show(catalog, "acme.web.log_2025");
  expect(kind).toBe("table");

  await storeListing(catalog, [table("acme.web.log_2025"), table("acme.web.log_2026")]);
  expect(show(catalog, "acme.web.log_2025")).toMatchObject({
    id,
    name: "acme.web.log_*",
    shards: { count: 2 },
  });

  expect(await storeListing(catalog, [table("acme.web.log_2026")])).toMatchObject({ missing: 0, held: 0 });
  expect(show(catalog, "acme.web.log_*")).toMatchObject({
    id,
    kind: "family",
    status: "present",
    shards: { count: 1 },
  });
});

test("a shard that is replaced by a view leaves its family", async () => {
  const catalog = await emptyCatalog();
  const shards = [table("acme.web.log_2024"), table("acme.web.log_2025")];
  await storeListing(catalog, [...shards, table("acme.web.log_2026")]);
  await storeListing(catalog, [...shards, table("acme.web.log_2026", { view: { sql: "SELECT 1" } })]);
  expect(show(catalog, "acme.web.log_2026").kind).toBe("view");
  expect(show(catalog, "acme.web.log_*").shards.count).toBe(2);
});

test("shards that have gone are forgotten after 25 months, and their names still find the family", async () => {
  const catalog = await emptyCatalog();
  const shard = (year, age) =>
    table(`acme.web.events_${year}`, { columns: [`of_${year}`], modifiedAt: Date.now() - age * DAY });
  const [forgotten, recent, kept, newest] = [
    shard(2020, 800),
    shard(2021, 700),
    shard(2022, 900),
    shard(2023, 1),
  ];
  await storeListing(catalog, [forgotten, recent, kept, newest]);
  await storeListing(catalog, [kept, newest]);
  liveThrough(catalog, Date.now());
  await applyRetention(catalog, []);
  const stored = (query) => catalog.db.$client.prepare(query).pluck().all();
  expect(stored("select table_name from records where table_name <> ''")).toEqual([
    "events_2021",
    "events_2022",
    "events_2023",
  ]);
  expect(stored("select hash from schemas")).toHaveLength(3);
  expect(show(catalog, "acme.web.events_2020")).toMatchObject({
    name: "acme.web.events_*",
    shards: { count: 2 },
  });
});
