import { describe, expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { updatePerson } from "#catalog/administration";
import { catchUp, openCatalog } from "#catalog/background";
import {
  decideSuggestion,
  listAnnouncements,
  listEdits,
  listSuggestions,
  postAnnouncement,
  remindOfDeprecations,
  setWithdrawn,
  suggestEdit,
} from "#catalog/curation";
import { ADMINISTRATOR, GUEST } from "#catalog/model/caller.ts";
import { setFollowing } from "#catalog/notifications";
import { readMyData } from "#catalog/presenters";
import { closeCatalog } from "#catalog/store";
import { DAY, dayOf } from "#catalog/util/time.ts";
import { NOW, select, usageUnderTest } from "#tests/usage/support.ts";
import { curating, person, steward } from "./support.ts";

const ORDERS = "acme.shop.orders";
const [owner, reader, follower] = ["olga", "rui", "fay"].map((name) => person(name));

async function shop() {
  const { catalog, crawlLog } = await usageUnderTest();
  await crawlLog([select("shop.orders", { user_email: reader.id })]);
  const helpers = curating(catalog);
  await helpers.edit("acme.shop", { owners: [owner.id] });
  const passDays = (days) => Object.assign(catalog, { now: () => NOW + days * DAY });
  return { ...helpers, passDays };
}

describe("a deprecation", () => {
  const deprecation = { note: "Too slow.", replacement: "acme.mart.sales", date: dayOf(NOW + 30 * DAY) };

  test("gives owners, followers and readers the replacement and the date, and one reminder", async () => {
    const { catalog, edit, inboxOf, passDays } = await shop();
    await setFollowing(asSeenBy(catalog, follower), ORDERS, true);
    await edit(ORDERS, { deprecation });
    for (const day of [1, 22, 23, 24, 29]) {
      await remindOfDeprecations(passDays(day));
      expect(inboxOf(reader)).toHaveLength(day < 23 ? 1 : 2);
    }
    const text = "It may be removed from 2026-07-30. Use acme.mart.sales instead. Too slow.";
    for (const told of [owner, follower, reader]) {
      expect(inboxOf(told)).toMatchObject([
        { title: `Reminder: ${ORDERS} is going soon`, text },
        { title: `${ORDERS} is deprecated`, text, link: `/assets/${ORDERS}` },
      ]);
    }
  });

  test("in a portal is told once, after the answer, and not if it has been lifted by then", async () => {
    const { catalog, edit, inboxOf } = await shop();
    const portal = await openCatalog(catalog.dataFolder, catalog.ownSettings, { isInPortal: true });
    catalog.followers = portal.followers;
    closeCatalog(portal);
    await edit(ORDERS, { deprecation });
    await edit("acme.shop", { deprecation });
    await edit("acme.shop", { deprecation: null });
    expect(inboxOf(reader)).toEqual([]);
    await Promise.all([catchUp(catalog), catchUp(catalog)]);
    expect(inboxOf(reader).map(({ title }) => title)).toEqual([
      "acme.shop is no longer deprecated",
      `${ORDERS} is deprecated`,
    ]);
  });

  test("of a dataset shows on its tables, whose followers and readers are told and reminded", async () => {
    const { catalog, edit, show, inboxOf, passDays } = await shop();
    await setFollowing(asSeenBy(catalog, follower), ORDERS, true);
    await edit("acme.shop", { deprecation });
    expect(show(ORDERS).deprecation).toEqual({ ...deprecation, from: "dataset" });
    await remindOfDeprecations(passDays(25));
    await edit("acme.shop", { deprecation: null });
    expect(show(ORDERS).deprecation).toBeNull();
    for (const told of [owner, follower, reader]) {
      expect(inboxOf(told).map(({ title }) => title)).toEqual([
        "acme.shop is no longer deprecated",
        "Reminder: acme.shop is going soon",
        "acme.shop is deprecated",
      ]);
    }
  });

  test("takes no past date and no replacement that is going too, but keeps those that it has", async () => {
    const { edit, show, passDays } = await shop();
    await expect(edit(ORDERS, { deprecation: { date: dayOf(NOW - DAY) } })).rejects.toThrow("has passed");
    await expect(edit("acme.shop", { deprecation: { replacement: ORDERS } })).rejects.toThrow("with it");
    await edit(ORDERS, { deprecation });
    await expect(edit("acme.mart.sales", { deprecation: { replacement: ORDERS } })).rejects.toThrow(
      `The replacement, ${ORDERS}, is deprecated too.`,
    );
    await edit("acme.mart", { deprecation: { date: dayOf(NOW) } });
    passDays(40);
    await edit(ORDERS, { deprecation: { ...deprecation, note: "Reworded." } });
    expect(show(ORDERS).deprecation).toEqual({ ...deprecation, note: "Reworded." });
  });

  test("is not told again for a new note, and once lifted brings no reminder", async () => {
    const { edit, inboxOf, passDays } = await shop();
    await edit(ORDERS, { deprecation });
    await edit(ORDERS, { deprecation: { ...deprecation, note: "Reworded." } });
    await edit(ORDERS, { deprecation: null });
    await remindOfDeprecations(passDays(25));
    expect(inboxOf(reader).map(({ title }) => title)).toEqual([
      `${ORDERS} is no longer deprecated`,
      `${ORDERS} is deprecated`,
    ]);
  });
});

describe("a suggestion", () => {
  test("reaches the owners, and once accepted is an edit that credits its author", async () => {
    const { catalog, show, inboxOf } = await shop();
    expect(() => suggestEdit(asSeenBy(catalog, GUEST), ORDERS, { description: "x" })).toThrow(/Sign in/);
    await suggestEdit(asSeenBy(catalog, reader), ORDERS, { column: "total", description: "First try" });
    const { id } = await suggestEdit(asSeenBy(catalog, reader), ORDERS, {
      column: "TOTAL",
      description: "With tax",
    });
    expect(inboxOf(owner)).toHaveLength(1);
    expect((await readMyData(asSeenBy(catalog, owner))).suggestions.items).toMatchObject([
      { id, suggested: "With tax" },
    ]);
    expect(listSuggestions(asSeenBy(catalog, follower), ORDERS).total).toBe(0);

    const accept = (caller) => decideSuggestion(asSeenBy(catalog, caller), id, { decision: "accept" });
    await expect(accept(reader)).rejects.toMatchObject({ code: "forbidden" });
    await accept(owner);
    await expect(accept(steward)).rejects.toThrow("It has been accepted already.");
    expect(show(ORDERS).columns[2].description).toBe("With tax");
    expect(listEdits(asSeenBy(catalog, owner), ORDERS).items).toMatchObject([
      { author: owner.id, reason: `Suggested by ${reader.id}` },
    ]);
    expect(inboxOf(reader)[0].title).toContain("accepted your suggestion");

    await suggestEdit(asSeenBy(catalog, reader), ORDERS, { description: "Orders", note: "It had none." });
    expect(inboxOf(owner)).toMatchObject([{ text: "It had none." }, {}]);
  });

  test("for what nobody owns reaches the stewards", async () => {
    const { catalog, inboxOf } = await shop();
    await updatePerson(asSeenBy(catalog, ADMINISTRATOR), steward.id, { role: "steward" });
    await suggestEdit(asSeenBy(catalog, reader), ORDERS, { description: "Owned" });
    await suggestEdit(asSeenBy(catalog, reader), "acme.mart.sales", { description: "Unowned" });
    for (const told of [steward, ADMINISTRATOR])
      expect(inboxOf(told)).toMatchObject([{ link: "/assets/acme.mart.sales" }]);
  });

  test("does not overwrite a later edit unseen, and can be declined with a reply", async () => {
    const { catalog, edit, show, inboxOf } = await shop();
    const { id } = await suggestEdit(asSeenBy(catalog, reader), ORDERS, { tags: ["old"] });
    await edit(ORDERS, { tags: ["new"] });
    await expect(
      decideSuggestion(asSeenBy(catalog, owner), id, { decision: "accept" }),
    ).rejects.toMatchObject({
      code: "stale",
    });
    await expect(
      decideSuggestion(asSeenBy(catalog, owner), id, { decision: "withdraw" }),
    ).rejects.toMatchObject({
      code: "forbidden",
    });
    await decideSuggestion(asSeenBy(catalog, owner), id, { decision: "decline", reply: "It has a tag now" });
    expect(show(ORDERS).tags).toEqual(["new"]);
    expect(inboxOf(reader)).toMatchObject([{ text: "It has a tag now" }]);
    expect((await readMyData(asSeenBy(catalog, reader))).ownSuggestions.items).toMatchObject([
      { status: "declined", reply: "It has a tag now" },
    ]);
  });

  test.each([
    [{}],
    [{ description: " " }],
    [{ tags: [] }],
    [{ description: "x", tags: ["y"] }],
    [{ column: "id", owners: ["a"] }],
  ])("%j is refused", async (input) => {
    const { catalog } = await shop();
    expect(() => suggestEdit(asSeenBy(catalog, reader), ORDERS, input)).toThrow(/empty|must/);
  });
});

test("announcements are made by stewards, and show until they end or are withdrawn", async () => {
  const { catalog, passDays } = await shop();
  const titles = () =>
    listAnnouncements(asSeenBy(catalog, GUEST), { past: true }).items.map(({ title }) => title);
  expect(() => postAnnouncement(asSeenBy(catalog, owner), { title: "Mine" })).toThrow(/Only stewards/);
  expect(() => postAnnouncement(asSeenBy(catalog, steward), { title: "Late", until: "2020-01-01" })).toThrow(
    /has passed/,
  );
  await postAnnouncement(asSeenBy(catalog, steward), { title: "Outage", important: true, until: dayOf(NOW) });
  const { id } = await postAnnouncement(asSeenBy(catalog, steward), { title: "News" });
  expect(titles()).toEqual(["Outage", "News"]);
  passDays(1);
  await setWithdrawn(asSeenBy(catalog, steward), id, true);
  expect(titles()).toEqual([]);
  expect(listAnnouncements(asSeenBy(catalog, ADMINISTRATOR), { past: true }).items).toHaveLength(2);
  await setWithdrawn(asSeenBy(catalog, steward), id, false);
  expect(titles()).toEqual(["News"]);
});
