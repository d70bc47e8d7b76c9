// Helios comes with no plain field, so these tests register two, as a contributor would.
import { beforeEach, expect, test, vi } from "vitest";
import { asSeenBy } from "#catalog/access";
import { listEdits, undoEdit } from "#catalog/curation";
import { ADMINISTRATOR, GUEST } from "#catalog/model/caller.ts";
import { plainFieldsOf } from "#catalog/presenters";
import { search } from "#catalog/search";
import { dataset, emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";
import { curating, person } from "./support.ts";

vi.mock("#catalog/model/fields/registry.ts", async (original) => {
  const [registry, { z }, { LIST, TEXT, listItem }] = await Promise.all([
    original(),
    import("zod"),
    import("#catalog/model/fields/field.ts"),
  ]);
  Object.assign(registry.FIELDS, {
    useCases: { ...LIST, title: "Use cases", input: z.array(listItem(50)), searchedAs: "aliases" },
    tier: {
      ...TEXT,
      title: "Tier",
      input: z.enum(["gold", "tin"]),
      searchedAs: null,
      stewardsOnly: "set tiers",
    },
  });
  return registry;
});

const ORDERS = "acme.shop.orders";
const owner = person("olga", "sales");
let it;
let admin;

beforeEach(async () => {
  it = curating(await emptyCatalog());
  admin = asSeenBy(it.catalog, ADMINISTRATOR);
  await storeListing(it.catalog, [dataset("acme.shop"), table(ORDERS, { labels: { team: "sales" } })]);
});

test("a plain field is checked, shown, found, logged and undone", async () => {
  expect(it.show(ORDERS)).toMatchObject({ useCases: null, tier: null });
  await expect(it.edit(ORDERS, { tier: "wood" })).rejects.toThrow("tier");
  await it.edit(ORDERS, { useCases: ["forecasting"] });
  await it.edit(ORDERS, { addUseCases: ["payroll"] });
  expect(it.show(ORDERS).useCases).toEqual(["forecasting", "payroll"]);
  expect((await search(admin, { q: "payroll" })).total).toBe(1);

  const [last] = listEdits(admin, ORDERS).items;
  expect(last).toMatchObject({ action: "changed the use cases", after: "forecasting, payroll" });
  await undoEdit(admin, last.id);
  expect(it.show(ORDERS).useCases).toEqual(["forecasting"]);
});

test("it goes out to CSV and comes back, and a file from before it existed leaves it alone", async () => {
  await it.edit(ORDERS, { tier: "gold" });
  const csv = await it.exportCsv({ name: ORDERS, columns: false });
  expect(csv).toContain("domain,useCases,tier,");
  expect(await it.importCsv(csv)).toMatchObject({ applied: true, changeCount: 0 });
  await it.importCsv(csv.replace("gold", "tin"));
  await it.importCsv(`name,Use cases\n${ORDERS},audit; tax`);
  await it.importCsv(`name,description,fingerprint\n${ORDERS},Sold,s-s-s`);
  expect(it.show(ORDERS)).toMatchObject({ tier: "tin", useCases: ["audit", "tax"], description: "Sold" });

  const { problems } = await it.importCsv(`name,column,tier\n${ORDERS},id,gold`);
  expect(problems[0].message).toContain("Columns have no tier");
});

test("one that is for stewards is closed to owners on every way in", async () => {
  const offered = (caller) => plainFieldsOf(asSeenBy(it.catalog, caller), it.show(ORDERS));
  expect(offered(GUEST)).toEqual([]);
  expect(offered(owner)).toMatchObject([{ name: "useCases", canEdit: true }]);
  await expect(it.edit(ORDERS, { tier: "gold" }, owner)).rejects.toThrow("set tiers");
  const { problems } = await it.importCsv(`name,tier\n${ORDERS},gold`, { caller: owner });
  expect(problems[0].message).toContain("set tiers");

  await it.edit(ORDERS, { tier: "gold" });
  expect(offered(GUEST)).toMatchObject([{ title: "Tier", text: "gold", canEdit: false }]);
  expect(listEdits(asSeenBy(it.catalog, owner), ORDERS).items[0].canUndo).toBe(false);
});
