import { describe, expect, test } from "vitest";
import { everyUnknownRead, observedProjects, readLogCoverage } from "#catalog/usage";
import { DAY, HOUR } from "#catalog/util/time.ts";
import { datasetResource, fakeWith, liveSource } from "#tests/bigquery/support.ts";
import { status } from "#tests/support/fake-bigquery/faults.ts";
import { tableResource } from "#tests/support/helios.ts";
import { ago, job, NOW, select, shop, usageUnderTest } from "./support.ts";

const GIB = 2 ** 30;
const at = (days, columns = {}) => select("acme.shop.orders", { creation_time: ago(days), ...columns });

async function live(options, tables = shop()) {
  const fake = await fakeWith(tables, options);
  const usage = await usageUnderTest();
  fake.now = () => usage.catalog.now();
  return {
    ...usage,
    fake,
    crawl: (jobLog = {}) =>
      usage.crawlSources(liveSource(fake, { projects: ["acme"], changeDetection: false, jobLog })),
    queries: () =>
      fake
        .callsTo("jobs.query")
        .map(({ body }) => body)
        .filter(({ query }) => !query.includes("SCHEMATA_REPLICAS")),
    /** Each span, with its ends in days before now. */
    covered: () =>
      readLogCoverage(usage.catalog).map(
        ({ log, project, location, from, to }) =>
          `${log} ${project} ${location} ${Math.floor((NOW - from) / DAY)} to ${Math.floor((NOW - to) / DAY)}`,
      ),
  };
}

describe("a project's own log", () => {
  test("is read in every region of the data, also for projects that only run queries", async () => {
    const tables = [
      ...shop(),
      datasetResource("acme.eu", { location: "europe-west1" }),
      tableResource("acme.eu.visits"),
    ];
    const jobRows = [at(1), at(1), select("acme.eu.visits", { project_id: "bi", location: "europe-west1" })];
    const usage = await live({ jobRows, rowsPerPage: 1 }, tables);
    const run = await usage.crawl({ projects: ["bi"] });

    expect(run).toMatchObject({ outcome: "complete", problems: [], bytesBilled: 18 * 10 * 2 ** 20 });
    expect(usage.counts()).toEqual({ "shop.orders": 2, "eu.visits": 1 });
    expect(usage.covered().sort()).toEqual(
      ["acme europe-west1", "acme us", "bi europe-west1", "bi us"].map((place) => `jobs ${place} 179 to 0`),
    );
    for (const query of usage.queries()) {
      expect(query).toMatchObject({ labels: { helios: "crawler" }, maximumBytesBilled: String(10 * GIB) });
    }
  });

  test("is read again only from the day before, and a job that was running is seen as it ended", async () => {
    const running = at(0, { state: "RUNNING", into: "mart.sales" });
    const usage = await live({ jobRows: [at(30), running] });
    await usage.crawl({ organization: false });
    expect(usage.writes()).toEqual([]);

    usage.fake.reset();
    Object.assign(running, { state: "DONE" });
    usage.fake.jobRows.push(at(-1));
    usage.catalog.now = () => NOW + 23 * HOUR;
    await usage.crawl({ organization: false });
    expect(usage.queries().map(({ query }) => /TIMESTAMP '(.*?)'/.exec(query)[1])).toEqual([ago(0, 0)]);
    expect([usage.counts(), usage.writes().length]).toEqual([{ "shop.orders": 3 }, 1]);
    expect(usage.covered()).toEqual(["jobs acme us 179 to -1"]);
  });

  test("leaves a gap where crawls paused for longer than BigQuery remembers", async () => {
    const usage = await live({ jobRows: [at(1)] });
    await usage.crawl();
    usage.catalog.now = () => NOW + 200 * DAY;
    await usage.crawl();
    expect(usage.covered()).toEqual(["jobs acme us 179 to 0", "jobs acme us -21 to -200"]);
    expect(usage.counts()).toEqual({ "shop.orders": 1 });
  });

  test("is trusted only from its first job if it starts abruptly, as after a change of organization", async () => {
    const usage = await live({ jobRows: Array.from({ length: 200 }, (_, index) => at(index % 20)) });
    await usage.crawl();
    await usage.crawl();
    expect([usage.covered(), usage.counts()]).toEqual([["jobs acme us 19 to 0"], { "shop.orders": 200 }]);
  });

  test("gives the sources of copies and extracts, from their configuration", async () => {
    const jobRows = [
      job(null, { job_type: "COPY", sources: ["shop.orders", "shop.customers"], into: "mart.sales" }),
      job(null, { job_type: "EXTRACT", sources: ["mart.sales"] }),
      job(null, { job_type: "EXTRACT" }),
    ];
    const usage = await live({ jobRows });
    await usage.crawl();
    expect(usage.flows()).toEqual([
      "mart.sales → null",
      "shop.customers → mart.sales",
      "shop.orders → mart.sales",
    ]);
    expect([...everyUnknownRead(usage.catalog)]).toMatchObject([{ kind: "extract", count: 1 }]);
  });

  test("that is denied is a notice which names the role, and its project stays expected and uncovered", async () => {
    const usage = await live({ jobRows: [at(1)], missingRoles: new Set(["resourceViewer bi"]) });
    const run = await usage.crawl({ projects: ["bi"] });
    expect(run).toMatchObject({
      outcome: "complete",
      problems: [{ subject: "Job log of bi in US", notice: true }],
    });
    expect(run.problems[0].message).toContain("Grant roles/bigquery.resourceViewer on bi.");
    expect([usage.covered(), observedProjects(usage.catalog)]).toEqual([
      ["jobs acme us 179 to 0"],
      ["acme", "bi"],
    ]);
  });

  test.each(["jobs.getQueryResults", "jobs.get"])(
    "covers nothing if %s fails on the way, and is read in full next time",
    async (method) => {
      const jobRows = [at(3), at(2), job(null, { job_type: "EXTRACT", sources: ["shop.orders"] })];
      const usage = await live({ jobRows, rowsPerPage: 1 });
      usage.fake.inject(status(403, "accessDenied"), { method });
      expect((await usage.crawl()).problems).toMatchObject([{ notice: true }]);
      expect(usage.covered()).toEqual([]);

      usage.fake.reset();
      await usage.crawl();
      expect([usage.covered(), usage.counts()]).toEqual([["jobs acme us 179 to 0"], { "shop.orders": 3 }]);
    },
  );

  test("that breaks off midway repeats none of a day's jobs", async () => {
    const usage = await live({ jobRows: [at(0, { creation_time: ago(0, 1) })], rowsPerPage: 1 });
    await usage.crawl();
    usage.fake.jobRows.push(
      at(0, { creation_time: ago(0, 2) }),
      select("shop.customers", { creation_time: ago(0, 3) }),
    );
    usage.fake.inject(status(403, "accessDenied"), { method: "jobs.getQueryResults", times: 1 });
    await usage.crawl();
    await usage.crawl();
    expect(usage.counts()).toEqual({ "shop.orders": 2, "shop.customers": 1 });
  });
});

describe("the organization's log", () => {
  const jobRows = [at(1), at(1, { project_id: "bi" }), at(2, { project_id: "elsewhere" })];

  test("adds the reads of other projects, without text and without repeating ours", async () => {
    const usage = await live({ jobRows, showsOrganization: true });
    await usage.crawl();
    await usage.crawl();
    expect(usage.counts()).toEqual({ "shop.orders": 3 });
    expect(usage.reads().filter(({ unexplained }) => !unexplained)).toMatchObject([{ count: 1 }]);
    expect(usage.covered()).toContain("organization acme us 179 to 0");
  });

  test("gives way to a project's own log once that is read", async () => {
    const usage = await live({ jobRows, showsOrganization: true });
    await usage.crawl();
    await usage.crawl({ projects: ["bi"] });
    expect(usage.counts()).toEqual({ "shop.orders": 3 });
    expect(usage.reads().filter(({ unexplained }) => unexplained)).toMatchObject([
      { count: 1, day: "2026-06-28" },
    ]);
  });

  test("is missed aloud only where it was asked for", async () => {
    const usage = await live({ jobRows });
    expect((await usage.crawl()).problems).toEqual([]);
    expect((await usage.crawl({ organization: true })).problems[0].message).toContain(
      "resourceViewer on the organization",
    );
  });
});
