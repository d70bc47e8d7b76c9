import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import {
  acknowledge,
  answerQuestion,
  createSession,
  finishSession,
  listQuestions,
  minutesAsCsv,
  minutesAsMarkdown,
  pendingRemovals,
  placeHold,
  readRemovals,
  readSession,
  resumeSession,
  sessionInput,
  undoDecision,
} from "#catalog/cleanup";
import { editAsset } from "#catalog/curation";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { describeAsset } from "#catalog/presenters";
import { DAY } from "#catalog/util/time.ts";
import { datasetResource } from "#tests/bigquery/support.ts";
import { declare, model } from "#tests/declared/support.ts";
import { callerWith } from "#tests/support/callers.ts";
import { ago, covering, NOW } from "#tests/usage/support.ts";
import { audited, build, cleanupUnderTest, created, ETL, old, oldView, read, steward } from "./support.ts";

const owner = callerWith({ email: "bo@example.com" });
const tables = ["a", "b", "c"].map((name, index) => old(name, { numBytes: (300 - index * 100) * 2 ** 30 }));
const deprecationOf = (catalog, name) => describeAsset(asSeenBy(catalog, ADMINISTRATOR), name).deprecation;
const blockersOf = (catalog) =>
  Object.fromEntries(
    pendingRemovals(asSeenBy(catalog, steward)).map(({ asset, blockers }) => [asset.shortName, blockers]),
  );

async function sessionUnderTest() {
  const helios = await cleanupUnderTest(tables, [read("a", 200)]);
  await editAsset(asSeenBy(helios.catalog, steward), "acme.shop", { owners: [owner.id] });
  const { id: sessionId } = await createSession(
    asSeenBy(helios.catalog, steward),
    sessionInput.parse({ title: "Spring *clean*" }),
  );
  return { ...helios, sessionId };
}

/** Moves the clock, and crawls a log that reaches the new day. */
function later({ catalog, crawlWith }, days, tables, jobs = []) {
  catalog.now = () => NOW + days * DAY;
  return crawlWith(tables, jobs, {
    coverage: [...covering(ago(760, 0), ago(-days, 0)), ...audited(ago(40), ago(-days, 0))],
  });
}

test("a session resumes where it stopped, undoes a group at once, and tells nobody until it is finished", async () => {
  const { catalog, decide, sessionId, inboxOf, caseOf } = await sessionUnderTest();
  const current = () => resumeSession(asSeenBy(catalog, steward), sessionId, {}).current.shortName;
  const { batch } = await decide("drop", ["a", "b"], { sessionId });
  expect(current()).toBe("c");
  await undoDecision(asSeenBy(catalog, steward), batch);
  expect([current(), caseOf("b").state]).toEqual(["a", "open"]);

  await decide("drop", ["a", "b"], { sessionId, replacement: "busy" });
  expect([inboxOf(owner.id), deprecationOf(catalog, "a")]).toEqual([[], null]);
  expect(blockersOf(catalog).a).toEqual([expect.stringContaining("not finished")]);

  await finishSession(asSeenBy(catalog, steward), sessionId);
  expect(deprecationOf(catalog, "a")).toMatchObject({ date: "2026-07-14", replacement: "acme.shop.busy" });
  expect(inboxOf(owner.id)).toMatchObject([{ items: [{ title: "acme.shop.a" }, { title: "acme.shop.b" }] }]);
  expect(inboxOf("ana@example.com")).toMatchObject([
    { items: [{ text: expect.stringMatching(/2026-07-14.*acme\.shop\.busy/) }] },
  ]);
  await expect(decide("drop", "c", { sessionId })).rejects.toThrow("finished");
});

test("of two people who decide at once, the second overwrites nothing", async () => {
  const { decide, caseOf } = await sessionUnderTest();
  const other = callerWith({ role: "steward", email: "cy@example.com" });
  const results = await Promise.allSettled([
    decide("keep", "b", { reason: "Mine" }),
    decide("drop", "a", { by: other, assets: ["a", "b"].map((name) => ({ name, revision: 0 })) }),
  ]);
  expect(results[1].reason.message).toContain('steward@example.com chose "keep"');
  expect([caseOf("a").state, caseOf("b").state]).toEqual(["open", "keep"]);
});

test.each([
  ["keep", "a", {}, "Say why"],
  ["keep", "a", { reason: "x", until: "2020-01-01" }, "in the future"],
  ["drop", "busy", {}, "not a candidate"],
  ["drop", "a", { replacement: "a" }, "replace itself"],
  ["drop", "a", { by: owner }, "Only stewards"],
])("%s of %s with %j is refused", async (decision, name, options, message) => {
  const { decide } = await sessionUnderTest();
  await expect(async () => decide(decision, name, options)).rejects.toThrow(message);
});

test("an absent owner gets one digest and answers it, and silence decides nothing", async () => {
  const helios = await sessionUnderTest();
  const { catalog, decide, sessionId, inboxOf, caseOf } = helios;
  for (const name of ["a", "b", "c"]) await decide("ask", name, { sessionId });
  await finishSession(asSeenBy(catalog, steward), sessionId);
  expect(inboxOf(owner.id)).toMatchObject([{ link: "/cleanup/questions", items: [{}, {}, {}] }]);

  const answer = (by, name, answer) =>
    answerQuestion(asSeenBy(catalog, by), name, {
      answer,
      revision: caseOf(name).revision,
      reason: "Because",
    });
  await expect(answer(callerWith("viewer"), "a", "drop")).rejects.toThrow("Only the owners");
  await answer(owner, "a", "drop");
  await answer(owner, "b", "keep");
  await later(helios, 60, tables);
  expect(listQuestions(asSeenBy(catalog, owner))).toMatchObject([{ asset: { shortName: "c" } }]);
  expect(blockersOf(catalog)).toEqual({ a: [] });
});

test("minutes keep people's words as text", async () => {
  const { catalog, decide, sessionId } = await sessionUnderTest();
  await decide("keep", "a", { sessionId, reason: "=1+1 | <b>[x](y)</b>\nmore" });
  const session = readSession(asSeenBy(catalog, steward), sessionId);
  expect(minutesAsMarkdown(session)).toMatch(
    /^# Spring \\\*clean\\\*\n.*\| =1\+1 \\\| \\<b\\>\\\[x\\\]\(y\)\\<\/b\\> more \|.*## Undecided: 2 assets/s,
  );
  expect(parse(minutesAsCsv(session), { bom: true, columns: true })[0]).toMatchObject({
    decision: "keep",
    reason: expect.stringMatching(/^'=1\+1/),
  });
});

test("a read in quarantine reopens the decision and puts back the earlier deprecation; a gap only makes it wait", async () => {
  const helios = await cleanupUnderTest(tables);
  const { catalog, decide, caseOf, inboxOf, crawlWith } = helios;
  await editAsset(asSeenBy(catalog, steward), "a", { deprecation: { note: "Old" } });
  await decide("drop", ["a", "b"]);
  expect(blockersOf(catalog).a).toEqual([expect.stringContaining("quarantine until 2026-07-14")]);

  await later(helios, 5, tables, [read("a", -3)]);
  expect([caseOf("a").state, deprecationOf(catalog, "a").note]).toEqual(["open", "Old"]);
  expect(inboxOf(steward.id)).toMatchObject([{ title: "acme.shop.a will not be removed" }]);

  catalog.now = () => NOW + 20 * DAY;
  await crawlWith(tables, []);
  expect(blockersOf(catalog)).toEqual({
    b: expect.arrayContaining([expect.stringContaining("not a candidate at present")]),
  });
});

test("a hold on what a table feeds stops its removal at once", async () => {
  const { catalog, decide, caseOf } = await cleanupUnderTest(tables, [build("b", "a", 30)]);
  await decide("drop", "a");
  await placeHold(asSeenBy(catalog, steward), "b", { reason: "Audit" });
  expect([caseOf("a").state, deprecationOf(catalog, "a")]).toEqual(["open", null]);
});

test("a removal waits for writers, acknowledgements and dependants, and then orders dependants first", async () => {
  const datasets = [
    datasetResource("acme.shop"),
    datasetResource("acme.shared", { access: [{ role: "READER", userByEmail: "ghost@example.com" }] }),
  ];
  const all = [...tables, oldView("on_a", "a"), oldView("top", "on_a"), old("acme.shared.d")];
  const nightly = [1, 2, 3].map((days) => build("b", "busy", days));
  const helios = await cleanupUnderTest(all, nightly, {
    datasets,
    settings: { cleanup: { quarantineDays: 0 } },
  });
  const { catalog, decide } = helios;
  await decide("drop", ["a", "on_a", "b", "d"]);
  expect(blockersOf(catalog)).toEqual({
    a: ["acme.shop.on_a depends on it and must go first."],
    on_a: ["acme.shop.top depends on it and must go first."],
    b: [`It is still written. Switch off ${ETL}.`],
    d: [expect.stringContaining("acknowledge ghost@example.com")],
  });

  await decide("drop", "top");
  await acknowledge(asSeenBy(catalog, steward), "d", { accounts: ["ghost@example.com"] });
  await later(helios, 4, all, nightly);
  expect(Object.entries(blockersOf(catalog))).toEqual(
    ["b", "top", "d", "on_a", "a"].map((name) => [name, []]),
  );
});

test("a crawl confirms a removal, whoever made it, and flags a table that comes back", async () => {
  const helios = await cleanupUnderTest(tables, [build("a", "b", 30)]);
  const { catalog, decide, caseOf, verdicts } = helios;
  await decide("drop", "a", { reason: "Superseded", replacement: "busy" });
  await later(helios, 20, tables.slice(1), [build("a", "b", 30)]);
  expect(describeAsset(asSeenBy(catalog, ADMINISTRATOR), "a")).toMatchObject({
    status: "missing",
    deprecation: {
      note: expect.stringMatching(/^Removed.*steward@example.com.*Superseded/),
      replacement: "acme.shop.busy",
    },
  });
  expect(readRemovals(asSeenBy(catalog, steward)).savings).toMatchObject({
    estimated: 3,
    confirmed: 3,
    net: 3,
  });
  expect(verdicts("b")).toEqual(["unused"]);

  await later(helios, 21, [old("a", created(-21)), ...tables.slice(1)]);
  expect([caseOf("a").state, readRemovals(asSeenBy(catalog, steward)).savings.confirmed]).toEqual([
    "returned",
    0,
  ]);
});

test("a dashboard takes no decision", async () => {
  const { catalog, decide } = await cleanupUnderTest([]);
  const ref = { namespace: "dbt", project: "shop", dataset: "exposures", table: "board" };
  await declare(catalog, [
    model("board", { resourceType: "exposure", relation: { ref, kind: "dashboard" } }),
  ]);
  await expect(decide("keep", "board", { reason: "Watched" })).rejects.toThrow("is a dashboard");
});
