import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { describeCadence, learnCadence, missedWrites } from "#catalog/health/checks/cadence.ts";
import { replaceFreshnessLimits, storeHealthRecord } from "#catalog/store/reports/health-records.ts";
import { DAY, HOUR, MINUTE } from "#catalog/util/time.ts";
import { base, refOf, view } from "#tests/lineage/support.ts";
import { tableResource } from "#tests/support/helios.ts";
import { ago, covering, job, select, usageUnderTest } from "#tests/usage/support.ts";
import { healthUnderTest, NOW, openAlerts, runEvent, send } from "./support.ts";

const MIDNIGHT = NOW - 12 * HOUR;
const CALENDARS = {
  "every day": () => true,
  "on 5 days of the week": (date) => date.getUTCDay() % 6 !== 0,
  "every week": (date) => date.getUTCDay() === 1,
  "every month": (date) => date.getUTCDate() === 1,
};
const daysOf = (isDue, from, to) =>
  Array.from({ length: to - from }, (_, index) => MIDNIGHT + (from + index) * DAY).filter((day) =>
    isDue(new Date(day)),
  );

describe("a learned rhythm", () => {
  test.each(Object.entries(CALENDARS))(
    "of %s is never late while kept, and late once broken",
    (words, isDue) => {
      const jitters = fc.infiniteStream(fc.integer({ min: -90, max: 90 }));
      fc.assert(
        fc.property(fc.integer({ min: 0, max: 23 }), fc.nat(60), jitters, (hour, shift, jitter) => {
          const writes = daysOf(isDue, shift - 200, shift).map(
            (day) => day + hour * HOUR + jitter.next().value * MINUTE,
          );
          for (let count = 1; count < writes.length; count++) {
            const rhythm = learnCadence(writes.slice(0, count));
            if (rhythm) expect(missedWrites(rhythm, writes[count - 1], writes[count], 6 * HOUR)).toBe(0);
          }
          if (hour < 2 || hour > 22) return;
          const rhythm = learnCadence(writes);
          expect(describeCadence(rhythm)).toBe(words);
          const [, secondMissed] = daysOf(isDue, shift, shift + 70);
          expect(missedWrites(rhythm, writes.at(-1), secondMissed + hour * HOUR, 6 * HOUR)).toBeGreaterThan(
            0,
          );
        }),
        { seed: 7, numRuns: 25 },
      );
    },
  );

  test("is not learned from few or irregular writes", () => {
    for (const days of [
      [1, 2, 3, 4, 5, 6],
      [0, 7, 14],
      [0, 1, 9, 12, 30, 31, 47, 50],
    ])
      expect(learnCadence(days.map((day) => day * DAY))).toBeUndefined();
  });
});

describe("from the job log", () => {
  const loader = "etl@acme.iam.gserviceaccount.com";
  const loads = (name, from, to, extra = {}) =>
    Array.from({ length: from - to + 1 }, (_, index) =>
      job(null, {
        job_type: "LOAD",
        into: `shop.${name}`,
        creation_time: ago(to + index, 3),
        user_email: loader,
        ...extra,
      }),
    );
  const changed = (name, days) =>
    tableResource(`acme.shop.${name}`, ["id"], { lastModifiedTime: `${Date.parse(ago(days, 3))}` });
  const titles = (catalog) =>
    openAlerts(catalog)
      .map(({ severity, title }) => `${severity} ${title}`)
      .sort();

  test("late and failing tables alert, and fresh, finished and hand-made ones do not", async () => {
    const usage = await usageUnderTest();
    const tables = Object.entries({ fresh: 0, late: 2, later: 5, finished: 30, by_hand: 5, failing: 30 }).map(
      ([name, days]) => changed(name, days),
    );
    const jobs = [
      ...[
        loads("fresh", 30, 0),
        loads("late", 30, 2),
        loads("later", 30, 5),
        loads("finished", 60, 30),
      ].flat(),
      ...loads("by_hand", 30, 5, { user_email: "ana@example.com" }),
      ...loads("failing", 60, 30),
      ...loads("failing", 29, 0, { error_result: { reason: "invalid" } }),
      ...loads("fresh", 9, 5, { error_result: { reason: "invalid" } }),
    ];
    await usage.crawlLog(jobs, { tables, coverage: covering(ago(100), ago(0, 11)) });
    expect(titles(usage.catalog)).toEqual([
      "amber shop.late is stale",
      "red Writing shop.failing fails",
      "red shop.failing is stale",
      "red shop.later is stale",
    ]);
  });

  test.each([30, 150])("a table that stalled %i days ago has not finished while it is read", async (days) => {
    const usage = await usageUnderTest();
    const jobs = [...loads("t", days + 30, days), select("acme.shop.t", { creation_time: ago(1) })];
    await usage.crawlLog(jobs, { tables: [changed("t", days)], coverage: covering(ago(200), ago(0, 11)) });
    expect(titles(usage.catalog)).toEqual(["red shop.t is stale"]);
  });

  test("an emptied table stays red while it is read", async () => {
    const usage = await usageUnderTest();
    for (const [days, numRows] of [
      [10, "5000"],
      [9, "0"],
      [0, "0"],
    ]) {
      usage.catalog.now = () => Date.parse(ago(days, 12));
      const tables = ["read", "unread"].map((name) => ({ ...changed(name, 10), numRows }));
      const jobs = [select("acme.shop.read", { creation_time: ago(11) })];
      await usage.crawlLog(jobs, { tables, coverage: covering(ago(100), ago(days, 11)) });
    }
    expect(titles(usage.catalog)).toEqual(["red shop.read is suddenly empty"]);
  });

  test("an old export makes no table stale", async () => {
    const usage = await usageUnderTest();
    await usage.crawlLog(loads("orders", 40, 6), {
      tables: [changed("orders", 6)],
      coverage: covering(ago(100), ago(5, 0)),
    });
    expect(titles(usage.catalog)).toEqual([]);
  });

  test.each([
    [12, []],
    [10.5, ["amber Queries came near the daily limit"]],
    [8, ["red Queries passed the daily limit"]],
  ])("9 GiB against a limit of %d", async (dailyLimitGiB, expected) => {
    const usage = await usageUnderTest({ cost: { dailyLimitGiB } });
    await usage.crawlLog([select("shop.orders", { total_bytes_billed: 9 * 2 ** 30 })]);
    expect(titles(usage.catalog)).toEqual(expected);
  });
});

describe("freshness", () => {
  test("follows a declared limit as of the last crawl, and spares views and streams", async () => {
    const { catalog, list, pass, evaluate } = await healthUnderTest();
    const limit = { warnAfter: DAY, errorAfter: 3 * DAY };
    replaceFreshnessLimits(
      catalog,
      "warehouse",
      ["a", "v", "s"].map((name) => ({ table: refOf(name), ...limit })),
    );
    const tables = [
      base("a", ["id"], { modifiedAt: NOW }),
      view("v", "SELECT 1"),
      base("s", ["id"], { modifiedAt: NOW, streaming: true }),
    ];
    await list(tables);
    pass(2);
    expect(await evaluate()).toEqual([]);
    await list(tables);
    expect(await evaluate()).toEqual(["amber d.a is stale"]);
    pass(2);
    await list(tables);
    expect(await evaluate()).toEqual(["red d.a is stale"]);
    await list([], { scopes: [[{}, "failed"]] });
    expect(await evaluate()).toEqual(["red d.a is stale"]);
    await list([base("a", ["id"], { modifiedAt: catalog.now() })]);
    expect(await evaluate()).toEqual([]);
  });

  test("believes a tool that looked at the rows", async () => {
    const { catalog, list, evaluate } = await healthUnderTest();
    await list([base("a", ["id"], { modifiedAt: NOW })]);
    const check = (at, outcome) =>
      storeHealthRecord(catalog, "dbt", {
        type: "freshness-result",
        table: refOf("a"),
        at,
        loadedAt: at - DAY,
        outcome,
      });
    check(NOW - HOUR, "failed");
    check(NOW - DAY, "passed");
    expect(await evaluate()).toEqual(["red d.a is stale"]);
    check(NOW, "passed");
    expect(await evaluate()).toEqual([]);
  });

  test("is learned from sizes where there is no log", async () => {
    const { catalog, list, pass, evaluate } = await healthUnderTest();
    let table;
    for (let day = 0; day < 20; day++, pass(1)) {
      table = base("a", ["id"], { modifiedAt: catalog.now() - HOUR, rowCount: 100 + day });
      await list([table]);
    }
    await list([table]);
    expect(await evaluate()).toEqual([]);
    pass(2);
    await list([table]);
    expect(await evaluate()).toEqual(["amber d.a is stale"]);
  });
});

describe("row counts, in thousands, of", () => {
  test.each([
    [[100, 101, 40], ["amber d.a lost 60% of its rows"]],
    [[100, 101, 40, 41, 42], ["amber d.a lost 58% of its rows"]],
    [[100, 0], ["red d.a is suddenly empty"]],
    [[10, 11, 12, 13, 14, 42], ["amber d.a grew to 3.0 times its rows"]],
    [[100, 101, 90], []],
    [[100, 101, 40, 102], []],
    [[10, 11, 12, 13, 14, 42, 15], []],
    [[100, 101, 40, 41, 42, 43, 44], []],
    [[1, 3, 9], []],
    [[0.5, 0], []],
    [[50, 0, 60, 0, 55, 0, 70, 52, 0], []],
  ])("%j", async (counts, expected) => {
    const { list, pass, evaluate } = await healthUnderTest();
    for (const count of counts) {
      pass(1);
      await list([base("a", ["id"], { rowCount: count * 1000 })]);
    }
    expect(await evaluate()).toEqual(expected);
  });
});

describe("runs", () => {
  test("that fail without naming a table stand for what the job writes, and for their parent", async () => {
    const { catalog, list, evaluate } = await healthUnderTest();
    await list([base("a")]);
    await send(
      catalog,
      runEvent("COMPLETE", { run: "1", at: NOW - DAY, outputs: ["a"] }),
      runEvent("FAIL", { run: "2", at: NOW - HOUR, facets: { parent: { run: { runId: "dag" } } } }),
      runEvent("FAIL", { run: "dag", job: "dag" }),
      runEvent("START", { run: "3" }),
    );
    expect(await evaluate()).toEqual(["red Writing d.a fails"]);
    await send(catalog, runEvent("COMPLETE", { run: "3", at: NOW + MINUTE, outputs: ["a"] }));
    expect(await evaluate()).toEqual([]);
  });

  test("of one job for other tables mend nothing", async () => {
    const { catalog, list, evaluate } = await healthUnderTest();
    await list([base("a"), base("b")]);
    await send(
      catalog,
      runEvent("FAIL", { run: "1", at: NOW - HOUR, outputs: ["a"] }),
      runEvent("COMPLETE", { run: "2", outputs: ["b"] }),
    );
    expect(await evaluate()).toEqual(["red Writing d.a fails"]);
  });
});

test("a crawl alerts when it fails, is partial or is overdue by its schedule", async () => {
  const { endCrawl, pass, evaluate } = await healthUnderTest({}, [
    { name: "warehouse", schedule: "0 0 * * 0" },
  ]);
  await endCrawl("failed");
  await endCrawl("interrupted");
  expect(await evaluate()).toEqual(["red The last crawl of warehouse failed"]);
  await endCrawl("partial");
  expect(await evaluate()).toEqual(["amber The last crawl of warehouse could not read everything"]);
  await endCrawl();
  pass(3);
  expect(await evaluate()).toEqual([]);
  pass(3);
  expect(await evaluate()).toEqual(["amber A crawl of warehouse is overdue"]);
});
