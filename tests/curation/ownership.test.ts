import { describe, expect, test } from "vitest";
import { asSeenBy, recordSignIn } from "#catalog/access";
import { mapServiceAccount, updatePerson } from "#catalog/administration";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { readMyData, readOwner } from "#catalog/presenters";
import { acceptSuggestedOwners, handOver, previewHandOver } from "#catalog/stewardship";
import { dataset, emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";
import { tableResource } from "#tests/support/helios.ts";
import { ago, job, select, usageUnderTest } from "#tests/usage/support.ts";
import { curating, person, steward } from "./support.ts";

const DBT = "dbt@acme.iam.gserviceaccount.com";
const teams = [
  { name: "data-platform", title: "Platform", members: ["ana.lopez@example.com"], serviceAccounts: [DBT] },
  { name: "finance", members: ["sam@example.com", "sam@example.org"] },
];

async function withTables(...records) {
  const catalog = await emptyCatalog({ teams, access: { admins: ["root@example.com"] } });
  await storeListing(catalog, records);
  return curating(catalog);
}

describe("owners from labels", () => {
  test.each([
    [{ owner: "ana-lopez" }, ["ana.lopez@example.com"]],
    [{ data_owner: "ana_lopez_example_com" }, ["ana.lopez@example.com"]],
    [{ owner: "ana-dot-lopez-at-example-dot-com" }, ["ana.lopez@example.com"]],
    [{ owner: "ana_lopez", team: "data_platform" }, ["ana.lopez@example.com", "data-platform"]],
    [{ owner: "platform", team: "team-data-platform" }, ["data-platform"]],
    [{ owner: "dbt" }, ["data-platform"]],
    [{ owner1: "ana-lopez", owner2: "finance", owned_by: "bo" }, ["ana.lopez@example.com", "finance", "bo"]],
    [{ owner: "none", owner_2: "tbd", team: "*", owners: "true", homeowner: "bo" }, []],
    [{ owner: "sam" }, ["sam@example.com"]],
    [{ owner: "sam_at_example_org" }, ["sam@example.org"]],
    [{ team: "ana-lopez" }, ["ana-lopez"]],
    [{ owner: "", steam: "hot" }, []],
  ])("%j names %j", async (labels, owners) => {
    const { ownersOf } = await withTables(table("acme.shop.orders", { labels }));
    expect(ownersOf("orders")).toEqual(owners);
  });

  test("an edit replaces the labels, which replace the dataset's owners", async () => {
    const { edit, ownersOf } = await withTables(
      dataset("acme.shop", { labels: { team: "finance" } }),
      table("acme.shop.orders", { labels: { owner: "ana-lopez" } }),
      table("acme.shop.refunds"),
    );
    await edit("orders", { owners: ["Platform", "Bo@Example.com"] });
    expect([ownersOf("orders"), ownersOf("refunds")]).toEqual([
      ["data-platform", "bo@example.com"],
      ["finance"],
    ]);
    await edit("orders", { owners: [] });
    expect(ownersOf("orders")).toEqual(["ana.lopez@example.com"]);
  });

  test("someone's data becomes theirs when they first sign in", async () => {
    const { catalog } = await withTables(
      dataset("acme.shop", { labels: { owner: "bo-yang" } }),
      table("acme.shop.orders"),
    );
    expect(await readOwner(asSeenBy(catalog, steward), "bo-yang")).toMatchObject({
      known: false,
      assets: { total: 1 },
    });
    await recordSignIn(catalog, { email: "bo.yang@example.com", name: "Bo Yáng", groups: [] });
    expect((await readMyData(asSeenBy(catalog, person("bo.yang")))).owned).toMatchObject([
      { name: "acme.shop.orders" },
    ]);
    expect((await readOwner(asSeenBy(catalog, steward), "bo-yang")).name).toBe("bo.yang@example.com");
  });
});

describe("handing over", () => {
  const ana = person("ana.lopez");
  const owned = () =>
    withTables(
      dataset("acme.shop", { labels: { owner: "ana-lopez" } }),
      table("acme.shop.orders"),
      table("acme.web.visits", { labels: { owner: "ana-lopez", team: "finance" } }),
    );

  test("moves everything, keeps co-owners and inheritance, and tells the successor", async () => {
    const { catalog, ownersOf, show, inboxOf } = await owned();
    expect(await handOver(asSeenBy(catalog, ana), ana.id, ["bo@example.com"])).toEqual({ handedOver: 2 });
    expect(ownersOf("visits")).toEqual(["bo@example.com", "finance"]);
    expect(show("orders")).toMatchObject({ owners: [{ name: "bo@example.com" }], ownersFrom: "dataset" });
    expect(await readOwner(asSeenBy(catalog, ana), ana.id)).toMatchObject({
      assets: { total: 0 },
      datasets: [],
    });
    expect(await readOwner(asSeenBy(catalog, ana), "bo@example.com")).toMatchObject({
      assets: { total: 2 },
      datasets: [{ name: "acme.shop" }],
    });
    expect(inboxOf(person("bo"))).toHaveLength(1);
  });

  test("moves what was previewed, or nothing", async () => {
    const { catalog, edit, ownersOf } = await owned();
    const shown = await previewHandOver(asSeenBy(catalog, ana), ana.id);
    expect(shown).toMatchObject({ total: 2, names: ["acme.shop", "acme.web.visits"] });
    await edit("orders", { owners: [ana.id] });
    await expect(handOver(asSeenBy(catalog, ana), ana.id, ["sales"], shown.code)).rejects.toMatchObject({
      code: "stale",
    });
    expect(ownersOf("visits")).toContain(ana.id);
    const { code } = await previewHandOver(asSeenBy(catalog, ana), ana.id);
    expect(await handOver(asSeenBy(catalog, ana), ana.id, ["sales"], code)).toEqual({ handedOver: 3 });
  });

  test("is for the owner and for stewards, and needs a successor", async () => {
    const { catalog } = await owned();
    await expect(handOver(asSeenBy(catalog, person("bo")), ana.id, ["bo@example.com"])).rejects.toMatchObject(
      {
        code: "forbidden",
      },
    );
    await expect(handOver(asSeenBy(catalog, steward), ana.id, [])).rejects.toThrow(/who takes over/);
  });
});

describe("suggested owners", () => {
  const LOADER = "loader@acme.iam.gserviceaccount.com";
  const build = (name, user_email, days = 1) =>
    job(`INSERT INTO acme.${name} (id) SELECT 'x'`, {
      into: name,
      statement_type: "INSERT",
      user_email,
      creation_time: ago(days),
    });

  async function logged() {
    const { catalog, crawlLog } = await usageUnderTest({ teams });
    const tables = ["modelled", "loaded", "by_hand", "silent"].map((name) =>
      tableResource(`acme.shop.${name}`),
    );
    await crawlLog(
      [
        build("shop.modelled", DBT),
        build("shop.loaded", LOADER),
        build("shop.by_hand", "bo@example.com"),
        ...[LOADER, LOADER, LOADER, "cy@example.com"].map((user_email) =>
          select("shop.loaded", { user_email }),
        ),
      ],
      { tables },
    );
    return curating(catalog);
  }

  test("come with a reason, and are never a service account or someone who has left", async () => {
    const { catalog, show } = await logged();
    expect(show("by_hand").suggestedOwner).toMatchObject({
      name: "bo@example.com",
      reason: "is its main writer",
    });
    expect(show("modelled").suggestedOwner).toMatchObject({
      name: "data-platform",
      reason: expect.stringContaining("account dbt"),
    });
    expect(show("loaded").suggestedOwner).toMatchObject({
      name: "cy@example.com",
      reason: expect.stringContaining("top reader"),
    });
    expect(show("silent").suggestedOwner).toBeNull();

    await mapServiceAccount(asSeenBy(catalog, steward), { email: LOADER, team: "finance" });
    await updatePerson(asSeenBy(catalog, ADMINISTRATOR), "bo@example.com", { deactivated: true });
    expect([show("loaded").suggestedOwner.name, show("by_hand").suggestedOwner]).toEqual(["finance", null]);
  });

  test("are accepted in bulk by stewards, except where things have moved on", async () => {
    const { catalog, edit, ownersOf } = await logged();
    const picks = [
      { name: "modelled" },
      { name: "by_hand" },
      { name: "loaded", owner: "other" },
      { name: "silent" },
    ];
    await edit("by_hand", { owners: ["finance"] });
    expect(() => acceptSuggestedOwners(asSeenBy(catalog, person("bo")), picks)).toThrow(/Only stewards/);
    expect((await acceptSuggestedOwners(asSeenBy(catalog, steward), picks)).accepted).toEqual([
      "acme.shop.modelled",
    ]);
    expect(picks.map(({ name }) => ownersOf(name))).toEqual([["data-platform"], ["finance"], [], []]);
  });
});
