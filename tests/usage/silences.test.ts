import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { gapsIn } from "#catalog/model/jobs.ts";
import { JobTimes, verifiedCoverage } from "#catalog/model/log-gaps.ts";
import { readLogCoverage } from "#catalog/usage";
import { DAY, dayOf, HOUR, startOfDay } from "#catalog/util/time.ts";
import { diagnoseJobLog } from "#crawler/sources/bigquery-export/job-log.ts";
import { fakeWith, liveSource } from "#tests/bigquery/support.ts";
import { seededRandom } from "#tests/support/generated-warehouse.ts";
import { ago, covering, NOW, select, shop, usageUnderTest } from "./support.ts";

describe("the rhythm of a log", () => {
  const span = { from: startOfDay("2025-10-01"), to: startOfDay("2026-06-27") };
  const HOLIDAYS = ["2025-11-27", "2025-11-28", "2026-04-03", "2026-04-06", "2026-05-25"];
  const isWorkday = (time) =>
    new Date(time).getUTCDay() % 6 !== 0 &&
    !HOLIDAYS.includes(dayOf(time)) &&
    (dayOf(time) < "2025-12-24" || dayOf(time) > "2026-01-02");

  /** Each gives the times of the jobs of the day that starts at `day`. */
  const RHYTHMS = {
    "round the clock": (day, count, random) => times(count, () => day + random.between(0, DAY - 1)),
    "a nightly batch": (day, count, random) => {
      const start = day + random.between(1, 5) * HOUR;
      return times(count, () => start + random.between(0, HOUR));
    },
    "office hours": (day, count, random, zone) =>
      isWorkday(day) ? times(count, () => day + zone * HOUR + random.between(9 * HOUR, 17 * HOUR)) : [],
  };
  const times = (count, make) => Array.from({ length: count }, make);
  const logs = fc
    .record({
      rhythm: fc.constantFrom(...Object.keys(RHYTHMS)),
      perDay: fc.integer({ min: 10, max: 60 }),
      zone: fc.integer({ min: -10, max: 8 }),
      seed: fc.integer({ min: 1, max: 1e6 }),
    })
    .map((log) => {
      const random = seededRandom(log.seed);
      const jobsOn = (day) => RHYTHMS[log.rhythm](day, log.perDay + random.between(-2, 2), random, log.zone);
      const jobs = () =>
        times((span.to - span.from) / DAY, (_, index) => jobsOn(span.from + index * DAY))
          .flat()
          .filter((at) => at >= span.from && at < span.to);
      return { ...log, jobs };
    });

  function gapsOf(jobsByProject) {
    const read = new JobTimes();
    const claimed = Object.entries(jobsByProject).map(([project, jobs]) => {
      const place = { log: "jobs", project, location: "us" };
      for (const at of jobs) read.add({ ...place, runs: 1, firstAt: at, lastAt: at });
      return { ...place, ...span };
    });
    const stored = { jobs: new JobTimes(), coverage: [] };
    return gapsIn(span, verifiedCoverage({ covered: [], claimed }, { read, stored }).covered);
  }

  test("allows for nights, weekends, holidays and late batches, in any time zone", () => {
    fc.assert(
      fc.property(logs, ({ jobs }) => void expect(gapsOf({ acme: jobs() })).toEqual([])),
      { seed: 1, numRuns: 60 },
    );
  });

  test("shows a week that is lost at its start, in its middle or at its end", () => {
    const starts = [span.from, startOfDay("2026-03-04"), span.to - 7 * DAY];
    fc.assert(
      fc.property(logs, fc.constantFrom(...starts), ({ jobs }, from) => {
        const lost = { from, to: from + 7 * DAY };
        const gaps = gapsOf({ acme: jobs().filter((at) => at < lost.from || at >= lost.to) });
        expect([gaps.length, gapsIn(lost, gaps)]).toEqual([1, []]);
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  const every = (step, offset = 0) =>
    times((span.to - span.from) / step, (_, index) => span.from + offset + index * step);

  test("shows one lost day of a busy log, and its last hours", () => {
    const busy = every(HOUR / 6);
    const day = startOfDay("2026-03-04");
    expect(gapsOf({ acme: busy.filter((at) => at < day || at >= day + DAY) })).toHaveLength(1);
    expect(gapsOf({ acme: busy.filter((at) => at <= span.to - 6 * HOUR) })).toEqual([
      { from: span.to - 6 * HOUR + 1, to: span.to },
    ]);
  });

  test("is not that of one daily job, but may be that of several projects together", () => {
    const stopping = (hour) => every(DAY, hour * HOUR).slice(0, -12);
    expect(gapsOf({ a: stopping(1) })).toEqual([]);
    expect(gapsOf({ a: stopping(1), b: stopping(7), c: stopping(13), d: stopping(19) })).toHaveLength(1);
  });
});

/** Ten jobs on each day from `first` days ago to `last`. */
const daily = (first, last) =>
  Array.from({ length: (first - last + 1) * 10 }, (_, index) =>
    select("acme.shop.orders", { creation_time: ago(first - Math.floor(index / 10), 2 * (index % 10)) }),
  );
const spansOf = ({ catalog }) =>
  readLogCoverage(catalog).map(({ from, to }) => [from, to].map((time) => Math.floor((NOW - time) / DAY)));

describe("an export that is cut between two lines", () => {
  const coverage = covering(ago(40, 0));

  test("covers only up to its last job, and every crawl and doctor say so until it is whole", async () => {
    const usage = await usageUnderTest();
    const problems = [{ subject: "Job log of acme in us", message: expect.stringContaining("no job from") }];
    expect(await usage.crawlLog(daily(40, 13), { coverage })).toMatchObject({ outcome: "partial", problems });
    expect(await usage.recrawl()).toMatchObject({ outcome: "partial", problems });
    expect(await diagnoseJobLog(usage.folder)).toMatchObject(problems);
    expect(spansOf(usage)).toEqual([[40, 12]]);

    expect(await usage.crawlLog(daily(40, 1), { coverage })).toMatchObject({ outcome: "complete" });
    expect(spansOf(usage)).toEqual([[40, 0]]);
  });

  test("is known by the stored days where it holds only a few", async () => {
    const usage = await usageUnderTest();
    await usage.crawlLog(daily(40, 6), { coverage: covering(ago(40, 0), ago(5, 0)) });
    await usage.crawlLog(daily(5, 5), { coverage: covering(ago(5, 0)) });
    expect(spansOf(usage)).toEqual([[40, 4]]);
  });

  test("is not one whose coverage says that it was idle", async () => {
    const usage = await usageUnderTest();
    const idle = { ...covering(ago(12, 0))[0], idle: true };
    const run = await usage.crawlLog(daily(40, 13), { coverage: [...coverage, idle] });
    expect([run.problems, spansOf(usage)]).toEqual([[], [[40, 0]]]);
  });

  test("covers nothing new of a project that it has lost altogether", async () => {
    const usage = await usageUnderTest();
    const [own, other] = ["acme", "bi"].map((project_id) =>
      select("acme.shop.orders", { creation_time: ago(20), project_id }),
    );
    const until = (days) => ["acme", "bi"].flatMap((project) => covering(ago(40, 0), ago(days, 0), project));
    await usage.crawlLog([own, other], { coverage: until(10) });
    await usage.crawlLog([own], { coverage: until(0) });
    expect(spansOf(usage).sort()).toEqual([
      [40, 0],
      [40, 10],
    ]);
  });
});

describe("the live log", () => {
  async function live(jobRows) {
    const usage = await usageUnderTest();
    const fake = await fakeWith(shop(), { jobRows, now: () => usage.catalog.now() });
    function crawlAt(time) {
      usage.catalog.now = () => time;
      return usage.crawlSources(liveSource(fake, { jobLog: { organization: false } }));
    }
    return { usage, fake, crawlAt };
  }

  test("is believed when it falls silent", async () => {
    const { usage, crawlAt } = await live(daily(179, 13));
    await crawlAt(NOW);
    expect(spansOf(usage)).toEqual([[179, 0]]);
  });

  test("leaves a gap where it restarted between two crawls", async () => {
    const { usage, fake, crawlAt } = await live(daily(179, 2).slice(0, -4));
    await crawlAt(NOW - 2 * DAY);
    fake.jobRows = daily(0, 0).slice(0, 5);
    await crawlAt(NOW);
    await crawlAt(NOW + HOUR);
    expect(spansOf(usage).map(([, to]) => to)).toEqual([2, -1]);
  });
});
