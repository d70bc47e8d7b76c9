import { describe, expect, test } from "vitest";
import { asSeenBy, resolveAsset } from "#catalog/access";
import { readHistory } from "#catalog/inventory";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";

const resolve = (catalog, name) => resolveAsset(asSeenBy(catalog, ADMINISTRATOR), name);

describe("a typed name", async () => {
  const catalog = await emptyCatalog();
  const inDomain = table("x.sales.deals");
  inDomain.ref.project = "example.com:acme";
  await storeListing(catalog, [
    ...["shop.orders", "shop.users", "crm.users", "crm.Leads", "crm.leads", "crm.crm"].map((name) =>
      table(`acme.${name}`),
    ),
    inDomain,
  ]);

  test.each([
    ["orders", "acme.shop.orders"],
    ["ORDERS", "acme.shop.orders"],
    [" `acme.shop.orders`; ", "acme.shop.orders"],
    ["`acme`.`shop`.`orders`", "acme.shop.orders"],
    ["[acme:shop.orders]", "acme.shop.orders"],
    ["crm.users", "acme.crm.users"],
    ["Leads", "acme.crm.Leads"],
    ["shop", "acme.shop"],
    ["crm", "acme.crm.crm"],
    ["example.com:acme.sales.deals", "example.com:acme.sales.deals"],
    ["example.com:acme:sales.deals", "example.com:acme.sales.deals"],
  ])("%s is %s", (typed, name) => {
    expect(resolve(catalog, typed).name).toBe(name);
  });

  test("is refused when it fits several assets, or none", () => {
    expect(() => resolve(catalog, "users")).toThrow("could mean acme.crm.users, acme.shop.users");
    expect(() => resolve(catalog, "hop.orders")).toThrow("Nothing in the catalog");
  });
});

describe("a new name with an old table's creation time and schema", () => {
  const original = table("acme.shop.orders", { createdAt: 1234 });
  const renamed = table("acme.shop.purchases", { createdAt: 1234 });
  const other = table("acme.shop.users", { createdAt: 99 });

  async function crawlTwice(first, second, options) {
    const catalog = await emptyCatalog();
    await storeListing(catalog, first);
    const { id } = resolve(catalog, "orders");
    const counts = await storeListing(catalog, second, options);
    return { catalog, counts, keptItsId: resolve(catalog, "purchases").id === id };
  }

  test("is a rename when the old name is gone, and the old name leads to it", async () => {
    const { catalog, counts, keptItsId } = await crawlTwice([original], [renamed]);
    expect({ ...counts, keptItsId }).toMatchObject({ missing: 0, held: 0, added: 0, keptItsId: true });
    expect(resolve(catalog, "acme.shop.orders").name).toBe("acme.shop.purchases");
    expect(readHistory(asSeenBy(catalog, ADMINISTRATOR), "purchases").events.items).toMatchObject([
      { type: "renamed", from: "acme.shop.orders" },
    ]);

    await storeListing(catalog, [renamed, table("acme.shop.orders", { createdAt: 5678 })]);
    expect(resolve(catalog, "acme.shop.orders").name).toBe("acme.shop.orders");
  });

  test.each([
    ["the old name is still there", [original], [renamed, original]],
    ["the listing was incomplete", [original], [renamed], { scopes: [] }],
    [
      "the schema differs",
      [original, other],
      [table("acme.shop.purchases", { createdAt: 1234, columns: ["x"] }), other],
    ],
    ["several tables share that time", [original, table("acme.shop.twin", { createdAt: 1234 })], [renamed]],
  ])("is a table of its own when %s", async (_, first, second, options) => {
    expect((await crawlTwice(first, second, options)).keptItsId).toBe(false);
  });
});
