import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { readCase, releaseHold } from "#catalog/cleanup";
import { build, cleanupUnderTest, old, steward } from "./support.ts";

test("a label that holds or certifies calls off a drop, and keeps what the table is made from", async () => {
  const jobs = [build("b", "a", 30)];
  const settings = { labels: { "tier=gold": "certified" } };
  const helios = await cleanupUnderTest([old("a"), old("b"), old("c")], jobs, { settings });
  const { catalog, crawlWith, decide, standing, caseOf } = helios;
  await decide("drop", ["b", "c"]);
  await crawlWith(
    [old("a"), old("b", { labels: { legal_hold: "case-7" } }), old("c", { labels: { tier: "gold" } })],
    jobs,
  );
  expect(["a", "b", "c"].map(standing)).toMatchObject([
    { candidate: false },
    { candidate: false, protection: "hold" },
    { candidate: false, protection: "certified" },
  ]);
  expect([caseOf("b").state, caseOf("c").state]).toEqual(["open", "open"]);
  expect(readCase(asSeenBy(catalog, steward), "b").hold).toMatchObject({ reason: "legal_hold: case-7" });
  await expect(releaseHold(asSeenBy(catalog, steward), "b")).rejects.toThrow("Remove that in the warehouse");

  await crawlWith([old("a"), old("b"), old("c", { labels: { tier: "silver" } })], jobs);
  expect(["a", "b", "c"].map((name) => standing(name).candidate)).toEqual([true, true, true]);
});
