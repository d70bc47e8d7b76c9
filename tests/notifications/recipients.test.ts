import { describe, expect, test } from "vitest";
import { asSeenBy, callerFor } from "#catalog/access";
import { restrictDatasets } from "#catalog/administration";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { countUnread, listUnreached, markRead, notify, pruneNotifications } from "#catalog/notifications";
import { DAY } from "#catalog/util/time.ts";
import { write } from "#db/write.ts";
import { callerWith } from "#tests/support/callers.ts";
import { liveThrough } from "#tests/support/clock.ts";
import { ANA, BO, CY, company, deliveriesOf, person, team } from "./company.ts";

// Nothing in this file starts the sender.
const notifications = {
  email: { host: "127.0.0.1", from: "helios@example.com" },
  channels: [
    { name: "all", type: "slack", url: "http://127.0.0.1/all" },
    { name: "money", type: "teams", url: "http://127.0.0.1/money", teams: ["finance"] },
  ],
};

const queued = (catalog) =>
  deliveriesOf(catalog, "news")
    .filter(({ status }) => status === "waiting")
    .map(({ route, recipient }) => `${route} ${recipient}`)
    .sort();

describe("who is told", () => {
  test("a team: its members' inboxes, and its mailbox and channel", async () => {
    const { catalog, send, inboxOf, orders } = await company({ notifications });
    await send({ to: [team("finance")], assetIds: [orders] });
    expect([ANA, BO, CY].map((email) => inboxOf(email).length)).toEqual([1, 1, 0]);
    expect(queued(catalog)).toEqual(["channel all", "channel money", "team finance"]);
  });

  test("a service account's team, and not the person who caused it", async () => {
    const { send, inboxOf } = await company({ notifications });
    await send({ to: [person("ETL@example.com")], except: ANA });
    expect([ANA, BO].map((email) => inboxOf(email).length)).toEqual([0, 1]);
  });

  test("of restricted data: only those who may see it, and nothing shared", async () => {
    const { catalog, send, inboxOf, salaries, orders } = await company({ notifications });
    await send({ to: [team("finance"), person(CY)], assetIds: [orders, salaries] });
    expect([ANA, BO, CY].map((email) => inboxOf(email).length)).toEqual([1, 0, 0]);
    expect(queued(catalog)).toEqual([`person ${ANA}`]);
  });

  test("of something personal: each member, and nothing shared", async () => {
    const { catalog, send } = await company({ notifications });
    await send({ to: [team("finance")], personal: true });
    expect(queued(catalog)).toEqual([`person ${ANA}`, `person ${BO}`]);
  });

  test("a digest holds each recipient's own items, and counts only those", async () => {
    const { send, inboxOf, orders, salaries } = await company();
    const items = [
      { title: "orders", assetIds: [orders], to: [team("finance"), person(ANA)] },
      { title: "salaries", assetIds: [salaries], to: [team("finance")] },
      { title: "other", to: [person(CY)] },
    ];
    await send({ title: ({ length }) => `${length} things`, items });
    expect(inboxOf(ANA)).toMatchObject([
      { title: "2 things", items: [{ title: "orders" }, { title: "salaries" }] },
    ]);
    expect(inboxOf(BO)).toMatchObject([{ title: "orders", items: [] }]);
  });

  test("once for each key", async () => {
    const { catalog, send, inboxOf } = await company({ notifications: { email: notifications.email } });
    await send({ to: [person(ANA), team("people")] });
    await send({ to: [person(ANA), person(CY)] });
    expect(inboxOf(ANA)).toHaveLength(1);
    expect(queued(catalog)).toEqual([`person ${ANA}`, `person ${CY}`]);
  });

  test("nobody, if the change that it tells of is undone", async () => {
    const { catalog, inboxOf } = await company({ notifications });
    const change = write(catalog.db, () => {
      notify(catalog, { key: "news", title: "News", to: [person(ANA)] });
      throw new Error("undone");
    });
    await expect(change).rejects.toThrow("undone");
    expect([inboxOf(ANA), queued(catalog)]).toEqual([[], []]);
  });

  test.each(["//evil.test", "/\\evil.test", "javascript:alert(1)"])("a link cannot be %s", async (link) => {
    const { send } = await company();
    await expect(send({ to: [person(ANA)], link })).rejects.toThrow("within the portal");
  });
});

describe("the inbox", () => {
  test("counts what is unread, and only its owner can mark it", async () => {
    const { catalog, send, inboxOf } = await company();
    for (const key of ["a", "b", "c"]) await send({ key, to: [person(ANA)] });
    const [newest, middle] = inboxOf(ANA);
    await markRead(asSeenBy(catalog, callerFor(catalog, BO)), { upTo: newest.id });
    expect(countUnread(asSeenBy(catalog, callerFor(catalog, ANA)))).toBe(3);
    expect(await markRead(asSeenBy(catalog, callerFor(catalog, ANA)), { upTo: middle.id })).toEqual({
      unread: 1,
    });
  });

  test("hides a message once its data is restricted", async () => {
    const { catalog, send, inboxOf, orders } = await company();
    await send({ to: [person(BO)], assetIds: [orders] });
    await restrictDatasets(asSeenBy(catalog, ADMINISTRATOR), { pattern: "shop", teams: [] });
    expect([inboxOf(BO), countUnread(asSeenBy(catalog, callerFor(catalog, BO)))]).toEqual([[], 0]);
  });

  test("keeps messages for 180 days", async () => {
    const { catalog, send, inboxOf } = await company();
    await send({ to: [person(ANA)] });
    for (const [days, left] of [
      [179, 1],
      [181, 0],
    ]) {
      liveThrough(catalog, Date.now() + days * DAY);
      await pruneNotifications(catalog);
      expect([inboxOf(ANA).length, deliveriesOf(catalog, "news").length]).toEqual([left, left]);
    }
  });
});

describe("who could not be reached", () => {
  const reasons = (catalog, caller = callerWith("steward")) =>
    Object.fromEntries(
      listUnreached(asSeenBy(catalog, caller)).items.map(({ recipient, problem }) => [recipient, problem]),
    );

  test("with nothing configured: everyone, until they read it in the portal", async () => {
    const { catalog, send, inboxOf } = await company();
    await send({ to: [person(ANA), person(CY)] });
    await markRead(asSeenBy(catalog, callerFor(catalog, ANA)), { id: inboxOf(ANA)[0].id });
    expect(reasons(catalog)).toEqual({ [CY]: "E-mail is not configured." });
  });

  test("empty teams, unmapped service accounts, outsiders and names that are no address", async () => {
    const { catalog, send } = await company({ notifications });
    const strangers = [
      "bot@acme.iam.gserviceaccount.com",
      "someone@partner.test",
      "a@example.com\r\nbcc: b@example.com",
    ];
    await send({ to: [team("ghosts"), ...strangers.map(person)] });
    expect(reasons(catalog)).toEqual({
      ghosts: expect.stringContaining("no members"),
      [strangers[0]]: expect.stringContaining("not mapped"),
      [strangers[1]]: expect.stringContaining("domain"),
      [strangers[2]]: expect.stringContaining("not an e-mail address"),
    });
  });

  test("is shown only to stewards who may see the data", async () => {
    const { catalog, send, salaries } = await company({ notifications });
    await send({ to: [person(BO)], assetIds: [salaries] });
    expect(reasons(catalog)).toEqual({});
    expect(reasons(catalog, ADMINISTRATOR)).toEqual({ [BO]: expect.stringContaining("may not see") });
  });
});
