import { beforeEach, describe, expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { deprecateAsset, editAsset, listEdits, undoEdit } from "#catalog/curation";
import { ADMINISTRATOR, GUEST } from "#catalog/model/caller.ts";
import { describeAssetInFull } from "#catalog/presenters";
import { changesAfter, latestChange } from "#catalog/store";
import { dataset, emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";

const ORDERS = "acme.shop.orders";
const ana = { id: "ana@acme.test", name: "Ana", role: "viewer", teams: ["finance"] };
const others = [dataset("acme.shop"), table("acme.shop.customers"), table("acme.shop.refunds")];
const orders = (facts = {}, name = ORDERS) =>
  table(name, { description: "From the shop", columns: ["id", "total"], createdAt: 1234, ...facts });

let catalog;
const show = (name = ORDERS, caller = GUEST) => describeAssetInFull(asSeenBy(catalog, caller), name);
const edit = (changes, options = {}) => editAsset(asSeenBy(catalog, ADMINISTRATOR), ORDERS, changes, options);
const crawl = (...records) => storeListing(catalog, [...others, ...records]);

beforeEach(async () => {
  catalog = await emptyCatalog();
  await crawl(orders());
});

describe("an edit survives", () => {
  const changes = {
    description: "One row per order",
    owners: ["finance"],
    tags: ["sales"],
    certified: true,
    columns: [{ path: "TOTAL", description: "With tax", tags: ["money"] }],
  };
  const kept = {
    description: "One row per order",
    owners: [{ name: "finance" }],
    tags: ["sales"],
    certified: true,
    columns: [{ path: "id" }, { description: "With tax", tags: ["money"] }],
  };
  beforeEach(() => edit(changes));

  test("a crawl that changes the table and the case of its columns", async () => {
    await crawl(orders({ rowCount: 9, columns: ["id", "Total"] }));
    expect(show()).toMatchObject(kept);
  });

  test("denied access", async () => {
    await storeListing(catalog, others, { scopes: [] });
    expect(show()).toMatchObject({ ...kept, status: "unreachable" });
  });

  test("a drop and re-creation", async () => {
    await crawl();
    expect(show()).toMatchObject({ ...kept, status: "missing" });
    await crawl(orders({ createdAt: 9999, columns: ["id"] }));
    await crawl(orders({ createdAt: 9999 }));
    expect(show()).toMatchObject({ ...kept, status: "present" });
  });

  test("a rename, and is still found by the old name", async () => {
    await crawl(orders({}, "acme.shop.purchases"));
    expect(show()).toMatchObject({ ...kept, name: "acme.shop.purchases" });
  });
});

test("an edit follows a lone dated table into its family", async () => {
  await crawl(orders(), table("acme.shop.events_20260101"));
  await editAsset(asSeenBy(catalog, ADMINISTRATOR), "events_20260101", { description: "Clicks" });
  await crawl(orders(), table("acme.shop.events_20260101"), table("acme.shop.events_20260102"));
  expect(show("acme.shop.events_*").description).toBe("Clicks");
});

test("the source's text stays, is flagged when it changes under an edit, and can be restored", async () => {
  await edit({ description: "Ours" });
  expect(show().override).toEqual({ sourceText: "From the shop", sourceChanged: false });

  await crawl(orders({ description: "Now with returns" }));
  expect(show()).toMatchObject({
    description: "Ours",
    override: { sourceText: "Now with returns", sourceChanged: true },
  });

  await edit({ description: "Ours" });
  expect(show().override.sourceChanged).toBe(false);

  await edit({ description: null });
  expect(show().description).toBe("Now with returns");
  expect(show().override).toBeUndefined();
});

test("saving the source's own text does not freeze it", async () => {
  await edit({ description: "From the shop" });
  await crawl(orders({ description: "Newer" }));
  expect(show()).toMatchObject({ description: "Newer", revision: 0 });
});

test("of two people editing one field the second is stopped, while other fields stay free", async () => {
  const seen = show().revision;
  await edit({ description: "First" }, { seen });
  await expect(edit({ tags: ["x"], description: "Second" }, { seen })).rejects.toMatchObject({
    code: "stale",
  });
  expect(show()).toMatchObject({ description: "First", tags: [] });
  await edit({ columns: [{ path: "id", description: "Key" }] }, { seen });
  await expect(edit({ tags: ["x"] }, { onlyAt: [seen] })).rejects.toMatchObject({ code: "stale" });
});

test("every change has an author, a time and an undo that never discards a later edit", async () => {
  catalog.now = () => 5000;
  await edit({ description: "One" });
  await edit({ description: "Two" });
  const [second, first] = listEdits(asSeenBy(catalog, ADMINISTRATOR), ORDERS).items;
  expect(second).toMatchObject({
    author: "administrator",
    at: 5000,
    before: "One",
    after: "Two",
    canUndo: true,
  });
  expect(first.canUndo).toBe(false);

  await expect(undoEdit(asSeenBy(catalog, ADMINISTRATOR), first.id)).rejects.toMatchObject({
    code: "conflict",
  });
  await expect(undoEdit(asSeenBy(catalog, ana), second.id)).rejects.toMatchObject({ code: "forbidden" });
  await undoEdit(asSeenBy(catalog, ADMINISTRATOR), second.id);
  await undoEdit(asSeenBy(catalog, ADMINISTRATOR), first.id);
  expect(show().description).toBe("From the shop");
  expect(listEdits(asSeenBy(catalog, GUEST), ORDERS).items).toHaveLength(4);
});

test("history steps back through every edit, and forward again", async () => {
  const visible = asSeenBy(catalog, ADMINISTRATOR);
  for (const description of ["One", "Two", "One", "Three"]) await edit({ description });
  async function walk({ forward }) {
    const seen = [];
    for (;;) {
      const offered = listEdits(visible, ORDERS).items.filter((it) => it.canUndo && it.isUndo === forward);
      if (offered.length === 0) return seen;
      expect(offered).toHaveLength(1);
      await undoEdit(visible, offered[0].id);
      seen.push(show().description);
    }
  }
  expect(await walk({ forward: false })).toEqual(["One", "Two", "One", "From the shop"]);
  expect(await walk({ forward: true })).toEqual(["One", "Two", "One", "Three"]);
  expect(await walk({ forward: false })).toEqual(["One", "Two", "One", "From the shop"]);
});

test("the last item of a list goes, though the source or the dataset gave it", async () => {
  await crawl(orders({ columns: [{ path: "id", type: "STRING", tags: ["key", "pii"] }] }));
  await editAsset(asSeenBy(catalog, ADMINISTRATOR), "acme.shop", { owners: [ana.id] });
  for (const tag of ["key", "PII"]) await edit({ columns: [{ path: "id", removeTags: [tag] }] });
  await edit({ removeOwners: [ana.id] });
  expect(show()).toMatchObject({ owners: [], columns: [{ tags: [] }] });
  const [removal] = listEdits(asSeenBy(catalog, GUEST), ORDERS).items;
  expect(removal).toMatchObject({ action: "set the owners", after: "(none)" });

  await edit({ addOwners: ["bo@acme.test"] });
  await edit({ removeOwners: ["bo@acme.test"], columns: [{ path: "id", tags: null }] });
  expect(show()).toMatchObject({ owners: [{ name: ana.id }], columns: [{ tags: ["key", "pii"] }] });
});

test("tables inherit their dataset's owners, who may then edit but not certify them", async () => {
  const asAna = (changes) => editAsset(asSeenBy(catalog, ana), ORDERS, changes);
  await expect(editAsset(asSeenBy(catalog, GUEST), ORDERS, {})).rejects.toMatchObject({
    code: "unauthenticated",
  });
  await expect(asAna({ description: "Mine" })).rejects.toMatchObject({ code: "forbidden" });

  const position = latestChange(catalog);
  await editAsset(asSeenBy(catalog, ADMINISTRATOR), "acme.shop", { owners: ["finance"] });
  expect(changesAfter(catalog, position, 10)).toHaveLength(4);
  await asAna({ description: "Mine" });
  expect(show(ORDERS, ana)).toMatchObject({ description: "Mine", ownersFrom: "dataset", canEdit: true });
  await expect(asAna({ certified: true })).rejects.toMatchObject({ code: "forbidden" });
});

test("a deprecation names its replacement in full", async () => {
  const deprecation = { note: "Too slow", replacement: "refunds", date: "2031-03-01" };
  await deprecateAsset(asSeenBy(catalog, ADMINISTRATOR), ORDERS, deprecation);
  expect(show().deprecation).toEqual({ ...deprecation, replacement: "acme.shop.refunds" });
});

test("a deprecation keeps the parts that an edit leaves out", async () => {
  await edit({ deprecation: { note: "Too slow", replacement: "refunds", date: "2031-03-01" } });
  await edit({ deprecation: { date: "2031-06-01" } });
  expect(show().deprecation).toEqual({
    note: "Too slow",
    replacement: "acme.shop.refunds",
    date: "2031-06-01",
  });
  await edit({ deprecation: { replacement: null, date: null } });
  expect(show().deprecation).toEqual({ note: "Too slow", replacement: null, date: null });
});

test("adding to a list or removing from it keeps what others did since, and what it inherits", async () => {
  await editAsset(asSeenBy(catalog, ADMINISTRATOR), "acme.shop", { owners: ["finance"] });
  await edit({ addOwners: ["finance"], removeOwners: ["nobody"] });
  expect(show().ownersFrom).toBe("dataset");
  await edit({ tags: ["old", "theirs"] });
  await edit({ addOwners: ["sales"], addTags: ["mine"], removeTags: ["OLD"] }, { seen: 0 });
  expect(show()).toMatchObject({
    owners: [{ name: "finance" }, { name: "sales" }],
    tags: ["theirs", "mine"],
  });
  await expect(edit({ addTags: Array.from({ length: 49 }, (_, n) => `t${n}`) })).rejects.toThrow(
    /at most 50/,
  );
});

test.each([
  [{ columns: [{ path: "nope", description: "x" }] }, /no column named "nope"/],
  [{ deprecation: { replacement: "nowhere" } }, /replacement's name/],
  [{ deprecation: { replacement: ORDERS } }, /cannot replace itself/],
  [{ deprecation: { date: "2027-02-30" } }, /must be a date/],
  [{ description: "x".repeat(20_001) }, /at most 20,000 characters/],
  [{ tags: ["a,b"] }, /must not hold a comma/],
  [{ descripton: "x" }, /no key named descripton/],
])("bad input is refused with its cause (%#)", async (changes, message) => {
  await expect(edit(changes)).rejects.toThrow(message);
  expect(show().revision).toBe(0);
});
