import { describe, expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { daysSinceRetention } from "#catalog/background/retention.ts";
import { pendingRemovals } from "#catalog/cleanup";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { logEnd } from "#catalog/store";
import { everyRead, readLogCoverage } from "#catalog/usage";
import { addCoverage } from "#catalog/usage/coverage.ts";
import { DAY, dayOf } from "#catalog/util/time.ts";
import { fakeWith, liveSource } from "#tests/bigquery/support.ts";
import { build, cleanupUnderTest, created, old, read } from "#tests/cleanup/support.ts";
import { rowsOf, runEvent, send } from "#tests/health/support.ts";
import { ago, covering, NOW, usageUnderTest } from "#tests/usage/support.ts";

const YEARS = 3 * 365;
const setClock = (catalog, days) => Object.assign(catalog, { now: () => NOW + days * DAY });
const lastRead = (catalog) => Math.max(...[...everyRead(catalog)].map(({ at }) => at));
const blockersOf = (catalog) =>
  pendingRemovals(asSeenBy(catalog, ADMINISTRATOR)).flatMap(({ blockers }) => blockers);

describe("with an export", () => {
  const tables = [
    ...["yearly", "quarterly", "lately", "dead", "kept"].map((name) => old(name)),
    old("young", created(10)),
  ];
  const jobs = [
    ...[665, 300].map((days) => read("yearly", days)),
    ...[211, 120].map((days) => read("quarterly", days)),
    read("lately", 89),
    build("dead", "busy", 400),
  ];
  const names = ["yearly", "quarterly", "lately", "young", "dead"];

  async function company() {
    const helios = await cleanupUnderTest(tables, jobs);
    function crawlAt(days, now = tables) {
      setClock(helios.catalog, days);
      return helios.crawlWith(now, jobs);
    }
    return { ...helios, crawlAt };
  }

  test.each([2, YEARS, -YEARS])("a jump of %i days prunes nothing and spoils no verdict", async (days) => {
    const { catalog, crawlAt, verdicts, decide } = await company();
    await decide("drop", "dead");
    await send(catalog, runEvent("FAIL", { at: NOW, run: "r", job: "j", outputs: ["t"] }));
    const histories = `usage_activity usage_coverage usage_readers derivations crawl_runs pipeline_runs inbox
      size_history coverage_history`.split(/\s+/);
    const counts = () => histories.map((name) => rowsOf(catalog, `select count(*) from ${name}`)[0][0]);
    const [stored, coverage] = [counts(), readLogCoverage(catalog)];

    await crawlAt(days);
    expect(verdicts(...names).slice(0, -1)).toEqual(["periodic", "periodic", "used", "new"]);
    await crawlAt(0);
    expect(verdicts(...names)).toEqual(["periodic", "periodic", "used", "new", "unused"]);
    expect(counts().filter((count, index) => count < stored[index])).toEqual([]);
    expect(readLogCoverage(catalog)).toEqual(expect.arrayContaining(coverage));
    expect(blockersOf(catalog)).toContain(`It is in quarantine until ${dayOf(NOW + 14 * DAY)}.`);
  });

  test("a jump forward ends no quarantine and no keep", async () => {
    const { catalog, decide, standing } = await company();
    await decide("drop", "dead");
    await decide("keep", "kept", { reason: "Audit" });
    setClock(catalog, YEARS);
    expect(blockersOf(catalog)).toContainEqual(expect.stringContaining("in quarantine"));
    expect(standing("kept")).toMatchObject({ candidate: false, protection: "keep" });
  });

  test("a clock that is behind shortens neither, and lets nothing go", async () => {
    const { catalog, decide, standing } = await company();
    setClock(catalog, -YEARS);
    await decide("drop", "dead");
    await decide("keep", "kept", { reason: "Audit" });
    expect(blockersOf(catalog)).toContainEqual(expect.stringContaining("Set the clock right"));
    setClock(catalog, 0);
    expect(blockersOf(catalog)).toContainEqual(expect.stringContaining("in quarantine"));
    expect(standing("kept").protection).toBe("keep");
  });

  test("a table that is first seen while the clock is behind is still new", async () => {
    const { crawlAt, verdicts } = await company();
    for (const days of [-YEARS, 0]) await crawlAt(days, [...tables, old("fresh", created(1))]);
    expect(verdicts("fresh")).toEqual(["new"]);
  });

  test("nothing stays dated in the future once the clock is right", async () => {
    const { catalog, crawlAt } = await company();
    const changed = [old("dead", { numRows: "5" }), old("fresh")];
    for (const days of [YEARS, 0]) await crawlAt(days, [...tables.filter((_, at) => at !== 3), ...changed]);
    const latest = (column, table) => rowsOf(catalog, `select max(${column}) from ${table}`)[0][0];
    expect([latest("first_seen_at", "assets"), latest("started_at", "crawl_runs")]).toEqual([NOW, NOW]);
    expect([latest("day", "size_history"), daysSinceRetention(catalog)]).toEqual([dayOf(NOW), 0]);
  });

  test("a job dated in the future is no read, and stretches no coverage", async () => {
    const { catalog, crawlWith } = await cleanupUnderTest([old("t")], [], {
      coverage: covering(ago(99), ago(5)),
    });
    const run = await crawlWith([old("t")], [read("t", -400)], { coverage: covering(ago(99), "2099-01-01") });
    expect(run.problems).toMatchObject([
      { message: expect.stringContaining("1 job is dated in the future") },
    ]);
    expect([lastRead(catalog), logEnd(catalog)]).toEqual([Date.parse(ago(1)), Date.parse(ago(1))]);
  });

  test("what only a clock that was ahead let in is taken back", async () => {
    const { catalog, crawlWith } = await cleanupUnderTest([old("t")]);
    for (const days of [YEARS, 0]) {
      setClock(catalog, days);
      await crawlWith([old("t")], [read("t", -400)], { coverage: covering(ago(760), ago(-300)) });
    }
    expect([lastRead(catalog), logEnd(catalog)]).toEqual([Date.parse(ago(1)), Date.parse(ago(1))]);
  });

  test("a clock that has stopped fails the crawl, and the later reads count once it is right", async () => {
    const { catalog, crawlWith, verdicts } = await cleanupUnderTest([old("t")]);
    const crawl = () => crawlWith([old("t")], [read("t", -4)], { coverage: covering(ago(760), ago(-5)) });
    expect(await crawl()).toMatchObject({
      outcome: "failed",
      problems: [{ message: expect.stringContaining("Set the clock right") }],
    });
    setClock(catalog, 5);
    await crawl();
    expect(verdicts("t")).toEqual(["used"]);
  });
});

describe("with BigQuery", () => {
  async function live() {
    const fake = await fakeWith([old("t")], { jobRows: [read("t", 30)], now: () => NOW });
    const usage = await usageUnderTest();
    const crawl = () => usage.crawlSources(liveSource(fake, { jobLog: { organization: false } }));
    await crawl();
    return { ...usage, fake, crawl };
  }

  test.each([
    [YEARS, "days ahead of"],
    [-20, "days behind"],
  ])("its own clock counts when this machine's is %i days off", async (days, words) => {
    const { catalog, fake, crawl, counts } = await live();
    fake.jobRows.push(read("t", 0, { creation_time: new Date(NOW + DAY / 2).toISOString() }));
    fake.now = () => NOW + DAY;
    setClock(catalog, days);
    const { outcome, problems } = await crawl();
    expect([outcome, problems[0].message]).toEqual(["partial", expect.stringContaining(words)]);
    expect([counts(), Math.round((logEnd(catalog) - NOW) / DAY)]).toEqual([{ "shop.t": 2 }, 1]);
  });

  test("coverage that was stored for days to come is taken back, and those days are read", async () => {
    const { catalog, fake, crawl, counts } = await live();
    addCoverage(catalog, { log: "jobs", project: "acme", location: "us", from: NOW, to: NOW + 40 * DAY });
    fake.jobRows.push(read("t", -2));
    fake.now = setClock(catalog, 5).now;
    await crawl();
    expect([counts(), logEnd(catalog)]).toEqual([{ "shop.t": 2 }, NOW + 5 * DAY]);
  });
});
