// Logs that are too big for one query, or for one crawl.
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { readLogCoverage } from "#catalog/usage";
import { DAY, HOUR } from "#catalog/util/time.ts";
import { retainedSpan, unreadDays } from "#crawler/sources/bigquery/job-log/windows.ts";
import { fakeWith, liveSource } from "#tests/bigquery/support.ts";
import { ApiError } from "#tests/support/fake-bigquery/errors.ts";
import { ago, covering, NOW, select, shop, usageUnderTest } from "./support.ts";

const GIB = 2 ** 30;
const at = (days, hour = 10, columns = {}) =>
  select("acme.shop.orders", { creation_time: ago(days, hour), ...columns });
const dateOf = (days) => ago(days).slice(0, 10);
const daysAgo = (time) => Math.floor((NOW - time) / DAY);

async function live(options) {
  const fake = await fakeWith(shop(), options);
  const usage = await usageUnderTest();
  fake.now = () => usage.catalog.now();
  return {
    ...usage,
    fake,
    crawl(jobLog = { organization: false }, settings = {}) {
      fake.calls = [];
      return usage.crawlSources(liveSource(fake, { changeDetection: false, jobLog, ...settings }));
    },
    /** The last crawl's queries on the log. */
    queries: () => fake.callsTo("jobs.query").filter(({ body }) => body.query.includes("creation_time")),
    covered: (kind = "jobs") =>
      readLogCoverage(usage.catalog)
        .filter(({ log }) => log === kind)
        .sort((a, b) => a.from - b.from)
        .map(({ from, to }) => `${daysAgo(from)} to ${daysAgo(to)}`),
  };
}

const TIMED_OUT = new ApiError(499, "stopped", "Job execution was cancelled: Job timed out after 600 sec");
const OUT_OF_MEMORY = new ApiError(400, "resourcesExceeded", "Resources exceeded during query execution");

test("a log is read although no query over all its days fits the cap, not even a count", async () => {
  const jobRows = Array.from({ length: 200 }, (_, index) => at(index % 20));
  const usage = await live({ jobRows, logBytesPerDay: GIB / 100, logOverestimate: 200 });
  expect((await usage.crawl()).problems).toEqual([]);
  expect([usage.covered(), usage.counts()]).toEqual([["19 to 0"], { "shop.orders": 200 }]);

  // The silence before its restart is no hole to ask about again.
  await usage.crawl();
  expect(usage.queries()).toHaveLength(1);
});

test.each([
  TIMED_OUT,
  OUT_OF_MEMORY,
  new ApiError(400, "timeout", "The job timed out"),
  new ApiError(403, "responseTooLarge", "Response too large to return"),
  new ApiError(400, "billingTierLimitExceeded", "Query exceeded resource limits"),
])("a window is halved, and a day cut into hours, after: $message", async (error) => {
  const jobRows = [at(170), at(100), at(50), ...[1, 2, 5, 13, 23].map((hour) => at(3, hour))];
  const usage = await live({ jobRows, logLimit: { jobs: 2, error } });
  expect((await usage.crawl()).problems).toEqual([]);
  expect([usage.covered(), usage.counts()]).toEqual([["179 to 0"], { "shop.orders": 8 }]);
});

test("a query that someone cancelled is not sent again in halves", async () => {
  const error = new ApiError(499, "stopped", "Job execution was cancelled: User requested cancellation");
  const usage = await live({ jobRows: [at(1), at(175)], logLimit: { jobs: 0, error } });
  expect((await usage.crawl()).problems[0].message).toContain("User requested");
  expect(usage.queries()).toHaveLength(2);
});

/** Returns a function that moves the clock by which deadlines are kept. */
function timeSkipper() {
  const real = performance.now.bind(performance);
  let skipped = 0;
  const spy = vi.spyOn(performance, "now").mockImplementation(() => real() + skipped);
  onTestFinished(() => spy.mockRestore());
  return (ms) => {
    skipped += ms;
  };
}

test("a query that BigQuery fails to stop at its deadline is halved too", async () => {
  const usage = await live({ jobRows: [at(175), at(1)] });
  const skip = timeSkipper();
  const stillRunning = (_, answer) => ({ jobReference: answer().jobReference, jobComplete: false });
  usage.fake.inject(stillRunning, { method: "jobs.query", after: 2, times: 1 });
  usage.fake.inject((...call) => skip(HOUR) ?? stillRunning(...call), { method: "jobs.getQueryResults" });
  expect((await usage.crawl()).problems).toEqual([]);
  expect([usage.covered(), usage.counts()]).toEqual([["179 to 0"], { "shop.orders": 2 }]);
});

test("when even an hour times out, the crawl does not wait for every other day to do so", async () => {
  const usage = await live({ jobRows: [at(175)], logLimit: { jobs: -1, error: TIMED_OUT } });
  expect((await usage.crawl()).problems[0].message).toContain("timed out");
  expect(usage.covered()).toEqual([]);
  expect(usage.queries().length).toBeLessThan(10);
});

test("a day above the cap is named, holds up no other, and is read once the cap allows", async () => {
  const large = [dateOf(178), dateOf(2)];
  const jobRows = [178, 100, 2, 1].map((days) => at(days));
  const usage = await live({ jobRows, logBytesPerDay: (day) => (large.includes(day) ? 11 * GIB : 0) });
  const [{ message }] = (await usage.crawl()).problems;
  for (const words of [...large, "Raise maxBytesBilled"]) expect(message).toContain(words);
  expect([usage.covered(), usage.counts()]).toEqual([
    ["179 to 178", "177 to 2", "1 to 0"],
    { "shop.orders": 2 },
  ]);

  expect((await usage.crawl(undefined, { maxBytesBilled: 12 * GIB })).problems).toEqual([]);
  expect([usage.covered(), usage.counts()]).toEqual([["179 to 0"], { "shop.orders": 4 }]);
});

test("a day with an hour that BigQuery cannot answer is not covered, though its other hours count", async () => {
  const jobRows = [at(100), at(3, 1), at(3, 10.1), at(3, 10.2), at(1)];
  const usage = await live({ jobRows, logLimit: { jobs: 1, error: OUT_OF_MEMORY } });
  expect((await usage.crawl()).problems[0].message).toContain(dateOf(3));
  expect([usage.covered(), usage.counts()]).toEqual([["179 to 3", "2 to 0"], { "shop.orders": 3 }]);
});

test("a log whose every day is above the cap says so without trying them all", async () => {
  const usage = await live({ jobRows: [at(175)], logBytesPerDay: 30 * GIB });
  expect((await usage.crawl()).problems[0].message).toContain("Raise maxBytesBilled");
  expect(usage.covered()).toEqual([]);
  expect(usage.queries().length).toBeLessThan(40);
});

test.each([
  ["jobs", { organization: false }, {}],
  ["organization", { organization: true }, { project_id: "elsewhere" }],
])(
  "the %s log gives its last days first, then its oldest, over several crawls",
  async (kind, jobLog, columns) => {
    const jobRows = [175, 100, 20, 1].map((days) => at(days, 10, columns));
    const usage = await live({ jobRows, logBytesPerDay: GIB / 8, showsOrganization: true });
    const first = await usage.crawl(jobLog);
    expect(first.problems.at(-1)).toMatchObject({
      notice: true,
      message: expect.stringContaining("next crawl"),
    });
    expect([usage.covered(kind), usage.counts()]).toEqual([["179 to 93", "6 to 0"], { "shop.orders": 3 }]);

    expect((await usage.crawl(jobLog)).problems).toEqual([]);
    expect([usage.covered(kind), usage.counts()]).toEqual([["179 to 0"], { "shop.orders": 4 }]);
  },
);

test("an organization's log that is permitted but too big is not passed over in silence", async () => {
  const usage = await live({ logBytesPerDay: 30 * GIB, showsOrganization: true });
  expect((await usage.crawl({})).problems.map(({ subject }) => subject)).toContain(
    "The organization's job log in US",
  );
});

test("each crawl gains older days, even where one day costs as much as the cap", async () => {
  const usage = await live({ jobRows: [at(179)], logBytesPerDay: 10 * GIB });
  await usage.crawl();
  await usage.crawl();
  expect(usage.covered()).toEqual(["179 to 175", "6 to 0"]);
});

test("older days that are slow to read are left to the next crawl", async () => {
  const usage = await live({ jobRows: [at(179)], logBytesPerDay: GIB / 1000, logOverestimate: 100 });
  const skip = timeSkipper();
  usage.fake.inject((_, answer) => skip(2 * HOUR) ?? answer(), { method: "jobs.query" });
  expect((await usage.crawl()).problems[0].message).toContain("next crawl");
  expect(usage.covered()).toEqual(["179 to 93", "6 to 0"]);
});

test("holes in what another source stored are filled, and nothing counts twice", async () => {
  const jobRows = [at(175), at(60, 3), at(60, 20), at(40), at(30, 3), at(30, 20), at(1)];
  const usage = await live({ jobRows });
  const coverage = [...covering(ago(90, 0), ago(60, 12)), ...covering(ago(30, 12), ago(0, 0))];
  await usage.crawlLog([jobRows[1], jobRows[5], jobRows[6]], { coverage });
  await usage.crawl();
  expect([usage.covered(), usage.counts()]).toEqual([["179 to 0"], { "shop.orders": 7 }]);
});

test("a log that restarted while crawls paused leaves the pause uncovered", async () => {
  const usage = await live({ jobRows: [at(175)] });
  await usage.crawl();
  usage.fake.jobRows = Array.from({ length: 200 }, (_, index) => at(-20 - (index % 10)));
  usage.catalog.now = () => NOW + 30 * DAY;
  await usage.crawl();
  expect(usage.covered()).toEqual(["179 to 0", "-20 to -30"]);
});

test("the days to read are whole, apart, and hold every hour that is not stored or may have changed", () => {
  const kept = retainedSpan(NOW);
  const spans = fc.array(
    fc.tuple(fc.integer({ min: -48, max: 190 * 24 }), fc.integer({ min: 1, max: 1000 })),
  );
  const holds = (all, time) => all.some(({ from, to }) => from <= time && time < to);
  fc.assert(
    fc.property(spans, (hours) => {
      const stored = hours.map(([end, length]) => ({
        from: NOW - (end + length) * HOUR,
        to: NOW - end * HOUR,
      }));
      const days = unreadDays(kept, stored);
      const ends = days.flatMap(({ from, to }) => [from, to]);
      expect(ends).toEqual([...new Set(ends)].sort((a, b) => a - b));
      expect(ends.filter((time) => time % DAY !== 0)).toEqual([NOW]);
      const missed = [];
      for (let time = kept.from; time < NOW; time += HOUR)
        if (!holds(days, time) && (!holds(stored, time) || time >= NOW - 12 * HOUR)) missed.push(time);
      expect(missed).toEqual([]);
    }),
    { seed: 14, numRuns: 50 },
  );
});
