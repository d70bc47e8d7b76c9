// Agendas, minutes, sums, banners and messages all say what the cases say.

import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import {
  acknowledge,
  answerQuestion,
  createSession,
  finishSession,
  listAnswered,
  listQuestions,
  listSessions,
  minutesAsCsv,
  minutesAsMarkdown,
  placeHold,
  readCase,
  readRemovals,
  readSession,
  releaseHold,
  resumeSession,
  sessionInput,
  undoDecision,
} from "#catalog/cleanup";
import { editAsset, listEdits, undoEdit } from "#catalog/curation";
import { setFollowing } from "#catalog/notifications";
import { describeAsset } from "#catalog/presenters";
import { deprecationOf, recordEdit } from "#catalog/store";
import { DAY, dayOf } from "#catalog/util/time.ts";
import { callerWith } from "#tests/support/callers.ts";
import { ago, covering, NOW } from "#tests/usage/support.ts";
import { build, cleanupUnderTest, created, old, read, steward } from "./support.ts";

const owner = callerWith({ email: "bo@example.com" });
/** Each costs this many dollars a month. `c` is made from `b`, and `b` from `a`. */
const COSTS = { a: 8, b: 4, c: 2, d: 1 };
const NAMES = Object.keys(COSTS);
const tables = NAMES.map((name) => old(name, { numBytes: COSTS[name] * 100 * 2 ** 30 }));
const jobs = [build("b", "a", 30), build("c", "b", 30), read("d", 200)];
const short = (name) => name.split(".").at(-1);

async function chain() {
  const helios = await cleanupUnderTest(tables, jobs);
  const { catalog, caseOf, crawlWith } = helios;
  await editAsset(asSeenBy(catalog, steward), "acme.shop", { owners: [owner.id] });
  return {
    ...helios,
    start: async () => (await createSession(asSeenBy(catalog, steward), sessionInput.parse({}))).id,
    finish: (id) => finishSession(asSeenBy(catalog, steward), id),
    undo: (batch) => undoDecision(asSeenBy(catalog, steward), batch),
    states: () => NAMES.map((name) => caseOf(name).state),
    minutes: (id) => minutesAsMarkdown(readSession(asSeenBy(catalog, steward), id)),
    statuses: (id) => readSession(asSeenBy(catalog, steward), id).agenda.map(({ status }) => status),
    warningOn: (name) => describeAsset(asSeenBy(catalog, steward), name).deprecation,
    answer: (name, answer, by = owner) =>
      answerQuestion(asSeenBy(catalog, by), name, {
        answer,
        revision: caseOf(name).revision,
        reason: "Because",
      }),
    later(days, left = tables, logEnds = days) {
      catalog.now = () => NOW + days * DAY;
      return crawlWith(left, jobs, { coverage: covering(ago(760, 0), ago(-logEnds, 0)) });
    },
  };
}

test("a keep says first which drops it calls off, the agenda shows it, and undo brings them back", async () => {
  const { catalog, decide, start, finish, undo, states, statuses, minutes } = await chain();
  const sessionId = await start();
  await decide("drop", "a", { sessionId });
  await decide("drop", "b", { sessionId });
  expect(resumeSession(asSeenBy(catalog, steward), sessionId, {}).current.keepCallsOff).toMatchObject({
    drops: 2,
    assets: [{ shortName: "b" }, { shortName: "a" }],
  });
  await expect(decide("keep", "c", { sessionId, reason: "Ours", callsOff: 1 })).rejects.toThrow(
    "would now call off 2",
  );

  const { batch } = await decide("keep", "c", { sessionId, reason: "Ours", callsOff: 2 });
  expect(statuses(sessionId)).toEqual(["called-off", "called-off", "keep", "undecided"]);
  expect(resumeSession(asSeenBy(catalog, steward), sessionId, {}).current.shortName).toBe("d");
  expect(minutes(sessionId)).not.toContain("## Drop:");

  await undo(batch);
  expect(states()).toEqual(["drop", "drop", "open", "open"]);
  await decide("drop", "c", { sessionId });
  await finish(sessionId);
  expect(minutes(sessionId)).toContain("## Drop: 3 assets, $14.00 a month");
  expect(readRemovals(asSeenBy(catalog, steward))).toMatchObject({
    pending: { total: 3 },
    savings: { estimated: 14 },
  });
});

test("undo goes back through a review one decision at a time, also on one table", async () => {
  const { catalog, decide, start, undo, states } = await chain();
  const sessionId = await start();
  for (const [decision, name] of [
    ["drop", "a"],
    ["keep", "b"],
    ["defer", "b"],
  ])
    await decide(decision, name, { sessionId, reason: "Why" });
  for (let left = 3; left > 0; left--)
    await undo(resumeSession(asSeenBy(catalog, steward), sessionId, {}).undoable);
  expect(states()).toEqual(["open", "open", "open", "open"]);
});

test("of two reviews, each counts and announces only its own decisions that still stand", async () => {
  const { catalog, decide, start, finish, minutes, statuses, warningOn, inboxOf } = await chain();
  const [first, second] = [await start(), await start()];
  await decide("drop", "d", { sessionId: first, reason: "Stale" });
  await decide("keep", "d", { sessionId: second, reason: "Audited" });
  await decide("defer", "c", { sessionId: first });
  await decide("drop", "c", { sessionId: second });
  await decide("drop", "b", { sessionId: second });

  await finish(first);
  expect([warningOn("c"), inboxOf(owner.id)]).toEqual([null, []]);
  expect(statuses(first)).toEqual(["undecided", "elsewhere", "changed", "called-off"]);
  expect(minutes(first)).toMatch(/## Drop called off.*shop\.d.*Stale.*keep it in review 2.*Audited/s);
  expect(listSessions(asSeenBy(catalog, steward)).items.map(({ saving }) => saving)).toEqual([6, 0]);
});

test("a review takes no decision that its minutes would lack", async () => {
  const { catalog, decide } = await chain();
  const { id } = await createSession(asSeenBy(catalog, steward), sessionInput.parse({ size: 1 }));
  await expect(decide("drop", "d", { sessionId: id })).rejects.toThrow("not on this review's agenda");
});

test("minutes and Removals count a drop at what it cost when it was decided", async () => {
  const { catalog, decide, start, later, minutes } = await chain();
  const sessionId = await start();
  await later(1, [...tables.slice(0, 3), old("d", { numBytes: 500 * 2 ** 30 })]);
  await decide("drop", "d", { sessionId });
  expect(minutes(sessionId)).toContain("## Drop: 1 asset, $5.00");
  expect(readRemovals(asSeenBy(catalog, steward)).savings.estimated).toBe(5);
});

test("undo is offered only where it works", async () => {
  const { catalog, decide, start, finish } = await chain();
  const sessionId = await start();
  await decide("defer", ["a", "b"], { sessionId });
  await decide("defer", "b");
  expect(resumeSession(asSeenBy(catalog, steward), sessionId, {}).undoable).toBeNull();
  const { batch } = await decide("drop", "d", { sessionId });
  expect(["a", "d"].map((name) => readCase(asSeenBy(catalog, steward), name).undoable)).toEqual([
    null,
    batch,
  ]);
  await finish(sessionId);
  expect(readCase(asSeenBy(catalog, steward), "d").undoable).toBeNull();
});

test("a second drop of a table that is ready changes its note, and not its quarantine or its review", async () => {
  const { catalog, decide, start, finish, undo, later, caseOf, warningOn, statuses, inboxOf } = await chain();
  const sessionId = await start();
  await decide("drop", "d", { sessionId, reason: "Stale" });
  await finish(sessionId);
  await acknowledge(asSeenBy(catalog, steward), "d", { accounts: ["ghost@example.com"] });
  await later(20);
  const before = warningOn("d");

  await decide("drop", "d");
  expect([warningOn("d"), caseOf("d").acknowledged]).toEqual([before, ["ghost@example.com"]]);
  expect(inboxOf(owner.id)).toHaveLength(1);
  const { batch } = await decide("drop", "d", { replacement: "busy" });
  expect(warningOn("d")).toEqual({ ...before, replacement: "acme.shop.busy" });
  expect(inboxOf(owner.id).at(-1).items[0].text).toContain("Use acme.shop.busy instead");
  await undo(batch);
  expect([warningOn("d"), statuses(sessionId)[3]]).toEqual([before, "drop"]);
  expect(caseOf("d").until).toBe(NOW + 14 * DAY);
});

test.each([
  ["a keep", ({ decide }) => decide("keep", "d", { reason: "Ours" })],
  ["a deferral", ({ decide }) => decide("defer", "d")],
  ["a question", ({ decide }) => decide("ask", "d")],
  ["an undo", ({ undo }, batch) => undo(batch)],
  ["a hold", ({ catalog }) => placeHold(asSeenBy(catalog, steward), "d", { reason: "Audit" })],
  ["certifying it", ({ catalog }) => editAsset(asSeenBy(catalog, steward), "d", { certified: true })],
  [
    "lifting its deprecation",
    ({ catalog }) => editAsset(asSeenBy(catalog, steward), "d", { deprecation: null }),
  ],
  [
    "undoing its deprecation",
    ({ catalog }) =>
      undoEdit(asSeenBy(catalog, steward), listEdits(asSeenBy(catalog, steward), "d").items[0].id),
  ],
])("%s calls off an announced drop, and all who heard of the drop hear of that", async (_, callOff) => {
  const helios = await chain();
  const { catalog, decide, inboxOf, warningOn } = helios;
  await callOff(helios, (await decide("drop", "d")).batch);
  expect([readRemovals(asSeenBy(catalog, steward)).pending.total, warningOn("d")]).toEqual([0, null]);
  for (const person of [owner.id, "ana@example.com"])
    expect(inboxOf(person).filter(({ title }) => title === "acme.shop.d will not be removed")).toHaveLength(
      1,
    );
});

test("a pending removal keeps its date on the page, whatever is done to the deprecation", async () => {
  const { catalog, decide, warningOn, caseOf } = await chain();
  const deprecate = (deprecation) => editAsset(asSeenBy(catalog, owner), "d", { deprecation });
  await decide("drop", "d");
  await deprecate({ note: "Ask me" });
  expect(warningOn("d")).toMatchObject({ note: "Ask me", date: "2026-07-14" });
  await expect(deprecate({ note: "Ask me", date: "2026-07-01" })).rejects.toThrow("until 2026-07-14");
  await deprecate({ note: "Ask me", date: "2026-09-01" });
  expect(dayOf(caseOf("d").until)).toBe("2026-09-01");

  await decide("keep", "d", { reason: "Ours" });
  expect(warningOn("d")).toEqual({ note: "Ask me", date: null, replacement: null });
});

test("a postponed drop that an undo brings back does not come sooner", async () => {
  const { catalog, decide, undo, warningOn } = await chain();
  await decide("drop", "d");
  await editAsset(asSeenBy(catalog, owner), "d", {
    deprecation: { note: "After the audit", date: "2026-12-01" },
  });
  await undo((await decide("keep", "d", { reason: "A slip" })).batch);
  expect(warningOn("d").date).toBe("2026-12-01");
});

test("a drop whose warning 0.1.0 let someone lift is called off by the next crawl", async () => {
  const { catalog, decide, later, caseOf } = await chain();
  await decide("drop", "d");
  recordEdit(catalog, { ...deprecationOf(caseOf("d").assetId), value: null }, { author: owner.id });
  await later(20);
  expect(caseOf("d").state).toBe("open");
});

test('an owner takes back "It can go", and keeps a table that a steward dropped', async () => {
  const { catalog, decide, answer, states, warningOn } = await chain();
  await decide("ask", "d");
  await decide("drop", "c");
  await answer("d", "drop");
  expect(listAnswered(asSeenBy(catalog, owner))).toMatchObject([
    { asset: { shortName: "d" }, answeredBy: owner.id },
  ]);
  await expect(answer("d", "keep", callerWith("viewer"))).rejects.toThrow("Only the owners");
  await answer("d", "keep");
  await answer("c", "keep");
  expect([states(), warningOn("d"), listAnswered(asSeenBy(catalog, owner))]).toEqual([
    ["open", "open", "keep", "keep"],
    null,
    [],
  ]);
});

test("a question closes when its table is deleted, and takes either answer during a gap in the log", async () => {
  const { catalog, decide, start, answer, later, caseOf, statuses, inboxOf } = await chain();
  const sessionId = await start();
  await decide("ask", ["c", "d"]);
  await later(20, tables.slice(0, 3), 0);
  expect(listQuestions(asSeenBy(catalog, owner))).toMatchObject([{ asset: { shortName: "c" } }]);
  expect(JSON.stringify(inboxOf(steward.id))).toContain("acme.shop.d is gone");
  expect(statuses(sessionId)[3]).toBe("gone");
  await answer("c", "drop");
  expect(caseOf("c").state).toBe("drop");
});

test("a drop of one dated table does not pass to the family that it later joins", async () => {
  const [lone, ...family] = ["copy_20200101", "log_20200101", "log_20200102"].map((name) => old(name));
  const { decide, crawlWith, caseOf, catalog } = await cleanupUnderTest([lone, ...family]);
  await decide("drop", ["copy_20200101", "log_20200101"]);
  catalog.now = () => NOW + 2 * DAY;
  await crawlWith([lone, ...family, old("copy_20260701", created(-1)), old("log_20260701", created(-1))], []);
  expect([caseOf("copy_*").state, caseOf("log_*").state]).toEqual(["open", "drop"]);
});

test("the history offers no undo of a warning that cleanup put up or took down", async () => {
  const { catalog, decide, undo } = await chain();
  await undo((await decide("drop", "d")).batch);
  expect(listEdits(asSeenBy(catalog, steward), "d").items).toMatchObject([
    { canUndo: false },
    { canUndo: false },
  ]);
});

const MADE_FROM = { a: [], b: ["a"], c: ["a", "b"], d: [] };
const [anyName, anyReview] = [fc.constantFrom(...NAMES), fc.nat(2)];
const steps = fc.oneof(
  {
    weight: 10,
    arbitrary: fc.record({
      decision: fc.constantFrom("drop", "drop", "drop", "keep", "ask", "defer"),
      names: fc.uniqueArray(anyName, { minLength: 1, maxLength: 2 }),
      review: fc.option(anyReview),
    }),
  },
  { weight: 3, arbitrary: fc.record({ undoIn: anyReview }) },
  { weight: 2, arbitrary: fc.record({ undoOn: anyName }) },
  { weight: 2, arbitrary: fc.record({ finish: anyReview }) },
  { weight: 1, arbitrary: fc.record({ answer: fc.constantFrom("keep", "drop"), name: anyName }) },
  { weight: 1, arbitrary: fc.record({ stop: fc.constantFrom("hold", "lift"), name: anyName }) },
);

/** What the rules say should happen, kept apart from Helios: for each table, the steps that it rests on. */
class Expected {
  stacks = Object.fromEntries(NAMES.map((name) => [name, []]));
  finished = new Set();
  top = (name) => this.stacks[name].at(-1) ?? { state: "open" };
  isUnderWay = (name) => ["drop", "ask"].includes(this.top(name).state);
  isAnnounced = (name) => this.top(name).state === "drop" && this.isDue(name);
  isDue = (name) => !this.top(name).sessionId || this.finished.has(this.top(name).sessionId);

  decide(state, names, batch, sessionId) {
    for (const name of names)
      this.stacks[name].push(
        state === "drop" && this.isAnnounced(name)
          ? { ...this.top(name), batch }
          : { state, batch, sessionId },
      );
    this.stop(
      NAMES.filter((name) => this.top(name).state === "keep").flatMap((name) => MADE_FROM[name]),
      batch,
    );
  }

  undo(batch) {
    for (const name of NAMES) if (this.top(name).batch === batch) this.stacks[name].pop();
    this.decide("keep", []);
  }

  stop(names, batch) {
    for (const name of names) if (this.isUnderWay(name)) this.stacks[name].push({ state: "open", batch });
  }
}

test("after any decisions, undos and finishes in several reviews, everything tells one story", async () => {
  const helios = await chain();
  const { catalog, decide, start, finish, undo, answer, states, caseOf, warningOn, inboxOf } = helios;
  const refusal = (error) => void expect(["conflict", "stale"]).toContain(error.code);
  const sum = (names) => names.reduce((total, name) => total + COSTS[name], 0);
  const seen = new Set();
  // Nobody is told of what they did themselves, so the witness is someone who only watches.
  const follower = callerWith({ email: "cy@example.com" });
  await setFollowing(asSeenBy(catalog, follower), "acme.shop", true);

  async function take(step, reviews, expected) {
    if (step.decision) {
      const sessionId = reviews[step.review];
      const said = step.names.flatMap(
        (name) => readCase(asSeenBy(catalog, steward), name).keepCallsOff.assets,
      );
      const others = NAMES.filter((name) => !step.names.includes(name) && expected.isUnderWay(name));
      const made = await decide(step.decision, step.names, { sessionId, reason: "Why" }).catch(refusal);
      if (!made) return;
      expected.decide(step.decision, step.names, made.batch, sessionId);
      expect(others.filter((name) => !expected.isUnderWay(name))).toEqual(
        others.filter((name) => step.decision === "keep" && said.some(({ shortName }) => shortName === name)),
      );
    } else if ("undoIn" in step || step.undoOn) {
      const { undoable } = step.undoOn
        ? readCase(asSeenBy(catalog, steward), step.undoOn)
        : resumeSession(asSeenBy(catalog, steward), reviews[step.undoIn], {});
      if (!undoable) return;
      await undo(undoable);
      expected.undo(undoable);
      seen.add("undo");
    } else if ("finish" in step) {
      await finish(reviews[step.finish]).catch(refusal);
      expected.finished.add(reviews[step.finish]);
    } else if (step.answer) {
      const made = await answer(step.name, step.answer).catch(refusal);
      if (made) expected.decide(step.answer, [step.name], made.batch);
    } else if (step.stop === "hold") {
      await placeHold(asSeenBy(catalog, steward), step.name, { reason: "Audit" });
      await releaseHold(asSeenBy(catalog, steward), step.name);
      expected.stop([step.name, ...MADE_FROM[step.name]]);
    } else {
      await editAsset(asSeenBy(catalog, steward), step.name, { deprecation: null });
      if (expected.isAnnounced(step.name)) expected.stop([step.name]);
    }
  }

  function check(reviews, expected) {
    expect(states()).toEqual(NAMES.map((name) => expected.top(name).state));
    const dropped = NAMES.filter((name) => expected.top(name).state === "drop");
    const { pending, savings } = readRemovals(asSeenBy(catalog, steward));
    expect(pending.items.map(({ asset }) => asset.shortName).sort()).toEqual(dropped);
    expect(savings.estimated).toBeCloseTo(sum(dropped));

    const listed = listSessions(asSeenBy(catalog, steward)).items;
    for (const id of reviews) {
      const session = readSession(asSeenBy(catalog, steward), id);
      const own = NAMES.filter((name) => expected.top(name).sessionId === id);
      const rows = parse(minutesAsCsv(session), { bom: true, columns: true });
      expect(
        rows
          .filter(({ decision }) => /^(keep|drop|ask|defer)$/.test(decision))
          .map((row) => [short(row.name), row.decision]),
      ).toEqual(own.map((name) => [name, expected.top(name).state]));
      const saving = sum(own.filter((name) => dropped.includes(name)));
      expect(listed.find((it) => it.id === id).saving).toBeCloseTo(saving);
      expect(Number(/## Drop: .*\$([\d.]+)/.exec(minutesAsMarkdown(session))?.[1] ?? 0)).toBe(saving);
      for (const { decision } of rows) seen.add(decision);
    }

    const news = inboxOf(follower.id).flatMap(({ title, items }) =>
      items.length > 0 ? items.map((item) => `${item.title} ${title}`) : title,
    );
    for (const name of NAMES) {
      const heard = news.findLast((line) => line.startsWith(`acme.shop.${name} `) && /be removed/.test(line));
      const isAnnounced = expected.isAnnounced(name);
      expect([/will be removed/.test(heard), warningOn(name) !== null]).toEqual([isAnnounced, isAnnounced]);
      if (isAnnounced) expect(warningOn(name).date).toBe(dayOf(caseOf(name).until));
    }
    expect(listQuestions(asSeenBy(catalog, owner)).map(({ asset }) => asset.shortName)).toEqual(
      NAMES.filter((name) => expected.top(name).state === "ask" && expected.isDue(name)),
    );
  }

  await fc.assert(
    fc.asyncProperty(fc.array(steps, { maxLength: 25, size: "max" }), async (sequence) => {
      for (const table of ["cleanup_cases", "cleanup_log", "review_sessions", "agenda_items", "inbox"])
        catalog.db.$client.exec(`delete from ${table}`);
      catalog.db.$client.exec("delete from curated_values where field = 'deprecation'");
      const [reviews, expected] = [[await start(), await start(), await start()], new Expected()];
      for (const step of sequence) {
        await take(step, reviews, expected);
        check(reviews, expected);
      }
    }),
    { seed: 777, numRuns: 30 },
  );
  expect([...seen]).toEqual(expect.arrayContaining(["undo", "called-off", "changed", "elsewhere"]));
});
