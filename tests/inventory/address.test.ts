// A source keeps its assets when its address changes.

import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { editAsset } from "#catalog/curation";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { describeAssetInFull } from "#catalog/presenters";
import { assetByName, Placeholders } from "#catalog/store";
import { edges, trace } from "#tests/lineage/support.ts";
import { DESTINATION, inWarehouse, shop } from "#tests/onboarding/support.ts";
import { storeListing } from "#tests/support/catalog.ts";

const [OLD, NEW, THIRD] = ["postgres://db:5432", "postgres://db:5433", "postgres://other:5432"];
const ORDERS = "shop.public.orders";
const refAt = (namespace) => ({ namespace, project: "shop", dataset: "public", table: "orders" });

async function described() {
  const it = await shop({ namespace: OLD });
  const { catalog } = it;
  await editAsset(asSeenBy(catalog, ADMINISTRATOR), ORDERS, { description: "Every sale" });
  const show = (name) => describeAssetInFull(asSeenBy(catalog, ADMINISTRATOR), name);
  return {
    ...it,
    show,
    at: (namespace) => show(assetByName(catalog, namespace, ORDERS).name),
    count: () => catalog.db.$client.prepare("select count(*) from assets").pluck().get(),
    async crawlAt(namespace, source = "app") {
      const orders = {
        type: "table",
        ref: refAt(namespace),
        facts: { kind: "table" },
        columns: [{ path: "id", type: "int8" }],
      };
      await storeListing(catalog, [orders], { source, covers: (ref) => ref.namespace === namespace });
      await trace(catalog);
    },
  };
}

const KEPT = { description: "Every sale", status: "present" };

test("descriptions, definitions and lineage follow, there and back, and no twin is made", async () => {
  const { catalog, submit, crawlWarehouse, crawlAt, at, count, read, show } = await described();
  await submit();
  await crawlWarehouse([inWarehouse(DESTINATION)]);
  const [before, lineage] = [count(), edges(catalog, ORDERS)];
  expect(lineage).toHaveLength(1);
  for (const namespace of [NEW, OLD]) {
    await crawlAt(namespace);
    expect(at(namespace)).toMatchObject({ ...KEPT, name: ORDERS });
    expect(show(`${OLD}/${ORDERS}`)).toMatchObject(KEPT);
    expect([count(), edges(catalog, ORDERS)]).toEqual([before, lineage]);
    expect(read().source).toMatchObject({ name: ORDERS, status: "present" });
  }
});

test("a table that a tool already declares at the new address gives way", async () => {
  const { catalog, crawlAt, show } = await described();
  new Placeholders(catalog, "dbt").store({ ref: refAt(NEW), kind: "table", facts: {}, columns: [] });
  await crawlAt(NEW);
  expect(show(`${NEW}/${ORDERS}`)).toMatchObject({ ...KEPT, name: ORDERS });
});

test("a name that holds the address changes with it, and the former one still leads there", async () => {
  const { crawlAt, at, show } = await described();
  await crawlAt(THIRD, "second");
  const { id } = at(THIRD);
  await crawlAt(NEW, "second");
  expect(show(`${THIRD}/${ORDERS}`)).toMatchObject({ id, name: `${NEW}/${ORDERS}` });
  expect(at(OLD)).toMatchObject(KEPT);
});

test("what two sources read stays until both have moved", async () => {
  const { crawlAt, at } = await described();
  await crawlAt(OLD, "second");
  await crawlAt(NEW);
  expect(at(OLD)).toMatchObject(KEPT);
  for (const source of ["second", "app", "second"]) await crawlAt(NEW, source);
  expect([at(NEW), at(OLD)]).toMatchObject([KEPT, { status: "out-of-scope" }]);
});

test("a source that is pointed at another's server takes nothing from it", async () => {
  const { crawlAt, at } = await described();
  await crawlAt(THIRD, "second");
  await crawlAt(OLD, "second");
  expect([at(OLD), at(THIRD)]).toMatchObject([KEPT, { status: "out-of-scope" }]);
});

test("the twins that 0.1.0 made give way after a crawl at each address", async () => {
  const { catalog, crawlAt, at } = await described();
  await crawlAt(NEW, "twins");
  catalog.db.$client.exec(`update records set status = 'out-of-scope' where source = 'app';
    update records set source = 'app' where source = 'twins'`);
  await crawlAt(OLD);
  await crawlAt(NEW);
  expect(at(NEW)).toMatchObject({ ...KEPT, name: ORDERS });
});
