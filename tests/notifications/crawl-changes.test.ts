import { expect, test } from "vitest";
import { asSeenBy, callerFor } from "#catalog/access";
import { announceCrawlChanges, listFollowed, setFollowing } from "#catalog/notifications";
import { HOUR } from "#catalog/util/time.ts";
import { dataset, storeListing, table } from "#tests/support/catalog.ts";
import { ANA, BO, CY, company } from "./company.ts";

const steady = ["a", "b", "c"].map((name) => table(`acme.web.${name}`));

async function warehouse(records) {
  const { catalog, inboxOf } = await company();
  let time = Date.now();
  catalog.now = () => time;
  async function crawl(now, options = {}) {
    time += HOUR;
    await storeListing(catalog, [...steady, ...now], options);
    await announceCrawlChanges(catalog);
  }
  await crawl(records);
  const follow = (email, name, isOn = true) =>
    setFollowing(asSeenBy(catalog, callerFor(catalog, email)), name, isOn);
  return { catalog, inboxOf, crawl, follow };
}

test("followers of a table or its dataset, and its owners, hear how the columns changed", async () => {
  const labels = { owner: "people" };
  const { inboxOf, crawl, follow } = await warehouse([
    table("acme.web.visits", { labels, columns: ["id", "ip", "at"] }),
  ]);
  await follow(BO, "visits");
  await follow(CY, "acme.web");
  expect(inboxOf(ANA)).toEqual([]);
  await crawl([table("acme.web.visits", { labels, columns: ["id", { path: "at", type: "DATE" }, "page"] })]);
  for (const email of [ANA, BO, CY]) {
    expect(inboxOf(email)).toMatchObject([
      {
        title: "The columns of acme.web.visits changed",
        text: "Removed: ip. Changed: at (STRING to DATE). Added: page.",
        link: "/assets/acme.web.visits/history",
      },
    ]);
  }
});

test("a thousand changes are one message, with removals first, and are told once", async () => {
  const tables = (columns) => Array.from({ length: 1_000 }, (_, n) => table(`acme.big.t${n}x`, { columns }));
  const owned = dataset("acme.big", { labels: { owner: "finance" } });
  const { catalog, inboxOf, crawl, follow } = await warehouse([owned, ...tables(["id"])]);
  await follow(BO, "acme.big");
  await crawl([owned, ...tables(["id", "extra"]).slice(0, -1)]);
  await announceCrawlChanges(catalog);
  const [message, ...others] = inboxOf(BO);
  expect(others).toEqual([]);
  expect(message).toMatchObject({ title: "1,000 changes in the warehouse", more: 950 });
  expect(message.items[0].title).toBe("acme.big.t999x is gone from the warehouse");
});

test("an unreadable table is no news, but one that goes and returns is", async () => {
  const visits = table("acme.web.visits");
  const { inboxOf, crawl, follow } = await warehouse([visits]);
  await follow(BO, "visits");
  await crawl([], { scopes: [[{}, "failed"]] });
  await crawl([visits]);
  expect(inboxOf(BO)).toEqual([]);
  await crawl([]);
  await crawl([visits]);
  expect(inboxOf(BO).map(({ title }) => title)).toEqual([
    "acme.web.visits is back",
    "acme.web.visits is gone from the warehouse",
  ]);
});

test("an upstream table is gone from its own system", async () => {
  const record = table("shop.public.carts");
  const carts = { ...record, ref: { ...record.ref, namespace: "postgres://db.example:5432" } };
  const { inboxOf, crawl, follow } = await warehouse([carts]);
  await follow(BO, "carts");
  await crawl([]);
  expect(inboxOf(BO)).toMatchObject([{ title: "shop.public.carts is gone from PostgreSQL" }]);
});

test("a table that expired as planned is news to its followers only", async () => {
  const { inboxOf, crawl, follow } = await warehouse([
    table("acme.web.tmp", { labels: { owner: "people" }, expiresAt: Date.now() }),
  ]);
  await follow(BO, "tmp");
  await crawl([]);
  expect([inboxOf(ANA).length, inboxOf(BO).length]).toEqual([0, 1]);
});

test("following outlasts a rename, and ends when asked", async () => {
  const { catalog, inboxOf, crawl, follow } = await warehouse([table("acme.web.visits", { createdAt: 1 })]);
  expect(await follow(BO, "visits")).toEqual({ following: true, throughDataset: false, followers: 1 });
  await crawl([table("acme.web.sessions", { createdAt: 1 })]);
  expect(listFollowed(asSeenBy(catalog, callerFor(catalog, BO))).items).toMatchObject([
    { name: "acme.web.sessions" },
  ]);
  await follow(BO, "sessions", false);
  await crawl([]);
  expect(inboxOf(BO)).toMatchObject([{ title: "acme.web.visits was renamed to acme.web.sessions" }]);
});

test("an owner who may not see a table hears nothing of it, and cannot follow it", async () => {
  const labels = { owner: "finance" };
  const { inboxOf, crawl, follow } = await warehouse([table("acme.hr.bonuses", { labels })]);
  await expect(follow(BO, "bonuses")).rejects.toThrow("Nothing in the catalog");
  await crawl([]);
  expect([inboxOf(ANA).length, inboxOf(BO).length]).toEqual([1, 0]);
});
