import { beforeEach, expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { GUEST } from "#catalog/model/caller.ts";
import { dismissUnansweredSearch, listUnansweredSearches, noteSearch } from "#catalog/search";
import { closeCatalog } from "#catalog/store";
import { DAY } from "#catalog/util/time.ts";
import { callerWith } from "#tests/support/callers.ts";
import { table } from "#tests/support/catalog.ts";
import { searchable } from "./support.ts";

const steward = callerWith("steward");
const [ana, bo] = ["ana", "bo"].map((name) => callerWith({ email: `${name}@example.com` }));

let catalog;
let type;
const listed = async () => (await listUnansweredSearches(asSeenBy(catalog, steward))).items;

beforeEach(async () => {
  const made = await searchable([table("acme.shop.orders")]);
  catalog = made.catalog;
  catalog.now = () => Date.UTC(2026, 0, 31, 13, 45);
  type = async (caller, ...queries) => {
    for (const query of queries) noteSearch(asSeenBy(catalog, caller), query, await made.ask(query));
  };
  return () => closeCatalog(catalog);
});

test("counts what found nothing, with neither the person nor the time of day", async () => {
  await type(ana, "Churn ", "orders", "weather");
  await type(bo, "churn", "orders kind:view");
  expect(await listed()).toEqual([
    { query: "churn", count: 2, lastDay: "2026-01-31" },
    { query: "weather", count: 1, lastDay: "2026-01-31" },
  ]);
});

test("keeps only the whole of a query that was typed and deleted letter by letter", async () => {
  await type(ana, "c", "ch", "chu", "churn", "churn", "chur", "c", "x", "x orders");
  expect(await listed()).toMatchObject([{ query: "churn", count: 1 }]);
});

test("forgets a search when it is dismissed or old", async () => {
  await type(ana, "churn", "weather");
  await listed();
  await dismissUnansweredSearch(asSeenBy(catalog, steward), "churn");
  expect(await listed()).toMatchObject([{ query: "weather" }]);
  catalog.now = () => Date.UTC(2026, 0, 31) + 91 * DAY;
  expect(await listed()).toEqual([]);
});

test("is for stewards", async () => {
  await expect(listUnansweredSearches(asSeenBy(catalog, ana))).rejects.toMatchObject({ code: "forbidden" });
  await expect(dismissUnansweredSearch(asSeenBy(catalog, GUEST), "churn")).rejects.toMatchObject({
    code: "unauthenticated",
  });
});
