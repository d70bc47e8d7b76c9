import { expect, test } from "vitest";
import { asSeenBy, resolveAsset } from "#catalog/access";
import { readRelationships } from "#catalog/inventory";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { describeAsset, describeAssetInFull } from "#catalog/presenters";
import { callerWith } from "#tests/support/callers.ts";
import { emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";

const [POSTGRES, MYSQL, MONGODB] = ["postgres://db:5432", "mysql://db:3306", "mongodb://db:27017"];

function upstream(namespace, parts, facts = {}) {
  const [name, dataset, project = ""] = parts.toReversed();
  return { ...table("a.b.c", facts), ref: { namespace, project, dataset, table: name } };
}
const keyTo = (target) => ({ foreignKeys: [{ table: target, columns: [{ from: "ref", to: "id" }] }] });
const resolve = (catalog, name) => resolveAsset(asSeenBy(catalog, ADMINISTRATOR), name);

function related(catalog, name, caller = ADMINISTRATOR) {
  const { references, referencedBy, moreReferrers } = readRelationships(asSeenBy(catalog, caller), name);
  return [
    references.map((it) => it.asset?.name ?? null),
    referencedBy.map((it) => it.asset.name),
    moreReferrers,
  ];
}

test("a foreign key shows at both its ends for as long as it stands, and only within its server", async () => {
  const catalog = await emptyCatalog();
  const [users, orders] = [
    upstream(MYSQL, ["shop", "users"], keyTo("other.left_out")),
    upstream(MYSQL, ["shop", "orders"], keyTo("shop.users")),
  ];
  await storeListing(catalog, [users, orders]);
  const copy = "mysql://copy:3306";
  await storeListing(
    catalog,
    [users, orders].map((it) => ({ ...it, ref: { ...it.ref, namespace: copy } })),
    { source: "copy" },
  );
  expect(related(catalog, "shop.users")).toEqual([[null], ["shop.orders"], 0]);
  expect(related(catalog, "shop.orders")).toEqual([["shop.users"], [], 0]);
  expect(related(catalog, `${copy}/shop.orders`)).toEqual([[`${copy}/shop.users`], [], 0]);

  await storeListing(catalog, [users]);
  expect(related(catalog, "shop.users")[1]).toEqual([]);
  await storeListing(catalog, [users, upstream(MYSQL, ["shop", "orders"])]);
  expect(related(catalog, "shop.users")[1]).toEqual([]);
});

test("a table that many refer to lists a hundred and counts the rest", async () => {
  const catalog = await emptyCatalog();
  const referrers = Array.from({ length: 130 }, (_, n) => table(`acme.shop.t${n}`, keyTo("acme.shop.users")));
  await storeListing(catalog, [table("acme.shop.users"), ...referrers]);
  const [, shown, more] = related(catalog, "users");
  expect([shown.length, more]).toEqual([100, 30]);
});

test("restricted data shows through no key and no view, however its name is quoted", async () => {
  const catalog = await emptyCatalog({
    access: { restricted: [{ datasets: ["Human*"], teams: ["people"] }] },
  });
  const view = {
    sql: 'SELECT 1 FROM "Human Resources".salaries',
    reads: [{ dataset: "Human Resources", table: "salaries" }],
  };
  await storeListing(catalog, [
    upstream(POSTGRES, ["app", "Human Resources", "salaries"], keyTo("app.public.users")),
    upstream(POSTGRES, ["app", "public", "users"], keyTo("app.Human Resources.salaries")),
    upstream(POSTGRES, ["app", "public", "badges"], keyTo("app.Human Resources 2.uncrawled")),
    upstream(POSTGRES, ["app", "public", "pay"], { view }),
  ]);
  for (const name of ["users", "badges", "pay"])
    expect(JSON.stringify(describeAssetInFull(asSeenBy(catalog, callerWith("steward")), name))).not.toContain(
      "Human",
    );
  expect(related(catalog, "users", callerWith("steward"))).toEqual([[], [], 0]);
  const salaries = ["app.Human Resources.salaries"];
  expect(related(catalog, "users", callerWith({ teams: ["people"] }))).toEqual([salaries, salaries, 0]);
});

test("a name that servers share leads to each of them, and stays BigQuery's", async () => {
  const catalog = await emptyCatalog();
  const collection = () =>
    storeListing(catalog, [upstream(MONGODB, ["shop", "orders"], { kind: "collection" })], { source: "b" });
  await storeListing(catalog, [upstream(MYSQL, ["shop", "orders"])], { source: "a" });
  await collection();
  expect(await collection()).toMatchObject({ added: 0, changed: 0 });
  expect(resolve(catalog, "shop.orders").namespace).toBe(MYSQL);
  expect(resolve(catalog, `${MYSQL}/shop.orders`).namespace).toBe(MYSQL);
  expect(describeAsset(asSeenBy(catalog, ADMINISTRATOR), `${MONGODB}/shop.orders`)).toMatchObject({
    kind: "collection",
    datasetName: `${MONGODB}/shop`,
  });
  expect(() => resolve(catalog, "orders")).toThrow(`${MONGODB}/shop.orders, shop.orders`);

  await storeListing(catalog, [upstream(POSTGRES, ["acme", "crm", "leads"])], { source: "c" });
  await storeListing(catalog, [table("acme.crm.leads")]);
  expect(resolve(catalog, "acme.crm.leads").namespace).toBe("bigquery");
  expect(resolve(catalog, `${POSTGRES}/acme.crm.leads`).namespace).toBe(POSTGRES);
});

test("a name resolves with its dots or double quotes, and dated tables stay apart", async () => {
  const catalog = await emptyCatalog();
  await storeListing(catalog, [
    upstream("kafka://broker:9092", ["events", "shop.orders.v1"], { kind: "event" }),
    ...["Budget 2025", "Budget 2026"].map((name) => upstream(POSTGRES, ["app", "Plans", name])),
  ]);
  expect(resolve(catalog, "shop.orders.v1").name).toBe("events.shop.orders.v1");
  expect(resolve(catalog, '"Plans"."Budget 2025"')).toMatchObject({
    kind: "table",
    shortName: "Budget 2025",
  });
});

test("a table that keeps its id on the server keeps its asset through a rename", async () => {
  const catalog = await emptyCatalog();
  const named = (name, nativeId) => upstream(POSTGRES, ["app", "public", name], { nativeId });
  await storeListing(catalog, [named("old", "1"), named("dropped", "2"), named("kept", "3")]);
  const { id } = resolve(catalog, "old");
  await storeListing(catalog, [named("new", "1"), named("created", "4"), named("kept", "3")]);
  expect([resolve(catalog, "new").id, resolve(catalog, "dropped").status]).toEqual([id, "missing"]);
});
