import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { gapsIn } from "#catalog/model/jobs.ts";
import { readAssetUsage, readLogCoverage } from "#catalog/usage";
import { DAY, HOUR, MINUTE } from "#catalog/util/time.ts";
import { provenIn, withoutIsolatedLosses } from "#crawler/sources/bigquery/audit-log/known-reads.ts";
import { datasetResource, fakeWith, liveSource } from "#tests/bigquery/support.ts";
import { auditRow } from "#tests/support/fake-bigquery/audit-log.ts";
import { status } from "#tests/support/fake-bigquery/faults.ts";
import { tableResource } from "#tests/support/helios.ts";
import { ago, job, NOW, select, shop, usageUnderTest } from "./support.ts";

const days = (from, to) => Array.from({ length: from - to + 1 }, (_, index) => to + index);
const known = (day, columns = {}) => select("acme.shop.customers", { creation_time: ago(day), ...columns });
const entry = (day, facts = {}, name = "shop.orders") => auditRow(`acme.${name}`, ago(day), facts);

async function audited(options, jobLog = {}, tables = shop()) {
  const usage = await usageUnderTest();
  const fake = await fakeWith(tables, {
    now: () => usage.catalog.now(),
    loggingRole: "privateLogViewer",
    hasAuditTable: true,
    jobRows: days(60, 0).map((day) => known(day)),
    ...options,
  });
  const settings = { changeDetection: false, jobLog: { loggingRequestsPerMinute: 1e6, ...jobLog } };
  const daysAgo = (time) => Math.floor((NOW - time) / DAY);
  return {
    ...usage,
    fake,
    crawl: () => usage.crawlSources(liveSource(fake, settings)),
    covered: () =>
      readLogCoverage(usage.catalog)
        .filter(({ log }) => log === "audit")
        .map(({ from, to }) => `${daysAgo(from)} to ${daysAgo(to)}`),
  };
}

describe.each([
  ["Cloud Logging", {}, 29],
  ["a sink", { auditTable: "logs.audit.cloudaudit_googleapis_com_data_access_*" }, 60],
])("the audit log, through %s", (_, jobLog, daysKept) => {
  test("adds reads that need no job and those of other organizations, and repeats none", async () => {
    const usage = await audited({ showsOrganization: true, loggingIsSlow: true }, jobLog);
    usage.fake.jobRows.push(
      ...["acme", "bi"].map((project_id) => select("acme.shop.orders", { project_id })),
    );
    usage.fake.auditRows = [
      entry(20),
      entry(1, { project_id: "partner" }),
      ...["READ_ROWS", "GET_QUERY_RESULTS_REQUEST"].map((reason) => entry(3, { reason })),
    ];
    expect(await usage.crawl()).toMatchObject({ outcome: "complete", problems: [] });
    await usage.crawl();
    expect(usage.counts()["shop.orders"]).toBe(4);
    expect(usage.reads().filter(({ kind }) => kind === "api-read")).toMatchObject([
      { destination: null, unexplained: false },
    ]);
    expect(usage.covered()).toEqual([`${daysKept} to 0`]);
  });

  test("shows an extract that the organization's log has without its source", async () => {
    const usage = await audited({ showsOrganization: true }, jobLog);
    const extract = job(null, { job_type: "EXTRACT", project_id: "bi", sources: ["mart.sales"] });
    usage.fake.jobRows.push(extract, select("acme.shop.orders", { project_id: "bi" }));
    await usage.crawl();
    expect(usage.counts()).toMatchObject({ "mart.sales": 1, "shop.orders": 1 });
  });

  test.each([
    ["leaves out every read", () => false, []],
    ["began ten days ago", (row) => row.creation_time >= ago(10), ["10 to 0"]],
    ["lags by two days", (row) => row.creation_time <= ago(2), [`${daysKept} to 2`]],
    ["lost a day", (row) => row.creation_time !== ago(9), [`${Math.min(daysKept, 31)} to 10`, "8 to 0"]],
  ])("covers only what it is shown to hold when it %s", async (_, auditKeeps, covered) => {
    const usage = await audited({ auditKeeps }, jobLog);
    expect(await usage.crawl()).toMatchObject({
      outcome: "complete",
      problems: [
        { subject: "Audit log of acme", message: expect.stringContaining("lacks reads"), notice: true },
      ],
    });
    expect(usage.covered().map((span) => span.replace(/^(3\d|[4-9]\d)/, "old"))).toEqual(
      covered.map((span) => span.replace(/^(3\d|[4-9]\d)/, "old")),
    );
  });

  test("that excludes one busy account covers no whole day", async () => {
    const usage = await audited({ auditKeeps: (row) => row.user_email !== "looker@example.com" }, jobLog);
    for (const day of days(60, 0))
      usage.fake.jobRows.push(known(day, { user_email: "looker@example.com", creation_time: ago(day, 5) }));
    await usage.crawl();
    expect(usage.covered().filter((span) => !/^(\d+) to \1$/.test(span))).toEqual([]);
  });

  test("catches up on the reads that arrive late", async () => {
    const usage = await audited({ auditKeeps: (row) => row.creation_time <= ago(5) }, jobLog);
    usage.fake.auditRows = [entry(4)];
    await usage.crawl();
    usage.fake.auditKeeps = () => true;
    await usage.crawl();
    expect([usage.counts()["shop.orders"], usage.covered()]).toEqual([
      1,
      [expect.stringMatching(/^(29|3\d) to 0$/)],
    ]);
  });

  test("stays covered over a quiet weekend, but not once nothing has shown it to work for a week", async () => {
    const usage = await audited({}, jobLog);
    const crawlAfter = async (count) => {
      usage.catalog.now = () => NOW + count * DAY;
      return (await usage.crawl()).problems;
    };
    await usage.crawl();
    expect([await crawlAfter(3), usage.covered()]).toEqual([[], [`${daysKept} to -3`]]);
    expect(await crawlAfter(8)).toMatchObject([
      { message: expect.stringContaining("no read of its tables") },
    ]);
    expect(usage.covered()).toEqual([`${daysKept} to -3`]);
  });
});

test("a sink that cannot be found is a note", async () => {
  const usage = await audited({ hasAuditTable: false }, { auditTable: "logs.audit.absent" });
  expect(await usage.crawl()).toMatchObject({
    outcome: "complete",
    problems: [{ subject: "Audit log of acme", notice: true }],
  });
});

test("a sink covers no days of one project that were skipped for the sake of another", async () => {
  const isRaw = (row) => row.resource_name.startsWith("projects/raw/");
  const usage = await audited(
    { auditKeeps: (row) => !isRaw(row) && row.creation_time !== ago(20) },
    { auditTable: "logs.audit.all" },
    [...shop(), tableResource("raw.in.busy"), tableResource("raw.in.t")],
  );
  usage.fake.jobRows.push(...days(60, 0).map((day) => select("raw.in.busy", { creation_time: ago(day) })));
  usage.fake.auditRows = [auditRow("raw.in.t", ago(10))];
  await usage.crawl();
  usage.fake.auditKeeps = (row) => !isRaw(row) || row.creation_time !== ago(0);
  await usage.crawl();
  usage.fake.auditKeeps = () => true;
  await usage.crawl();
  expect(usage.counts()["raw.in.t"]).toBe(1);
});

test("a project's jobs are left to its own log only for the days that this was read", async () => {
  const usage = await audited({}, { projects: ["bi"] });
  usage.fake.jobRows.push(select("acme.shop.orders", { project_id: "bi", creation_time: ago(10) }));
  let isRefused = true;
  usage.fake.queryAnswerers.unshift({
    matches: (sql) => isRefused && sql.startsWith("WITH jobs") && sql.includes("`bi`"),
    answer: status(400, "bytesBilledLimitExceeded"),
  });
  await usage.crawl();
  expect(usage.counts()["shop.orders"]).toBeUndefined();
  isRefused = false;
  await usage.crawlSources(liveSource(usage.fake, { projects: ["acme"], jobLog: {} }));
  expect([usage.counts()["shop.orders"], usage.covered()]).toEqual([1, ["29 to 0"]]);
});

describe("Cloud Logging", () => {
  test("that refuses the crawler costs one request and no query, and is news only once it has worked", async () => {
    const usage = await audited({ loggingRole: undefined });
    expect((await usage.crawl()).problems).toEqual([]);
    expect(usage.fake.callsTo("entries.list")).toHaveLength(1);
    expect(JSON.stringify(usage.fake.callsTo("jobs.query"))).not.toContain("known_reads");

    usage.fake.loggingRole = "privateLogViewer";
    await usage.crawl();
    usage.fake.loggingRole = undefined;
    usage.catalog.now = () => NOW + HOUR;
    expect((await usage.crawl()).problems).toMatchObject([
      { message: expect.stringMatching(/^Cloud Logging answered 403.*privateLogViewer/) },
    ]);
  });

  test("that hides the entries from a lesser role covers nothing", async () => {
    const usage = await audited({ loggingRole: "viewer" });
    expect((await usage.crawl()).problems[0].message).toContain("privateLogViewer");
    expect(usage.covered()).toEqual([]);
  });

  test("takes three requests for a crawl an hour later", async () => {
    const usage = await audited({});
    await usage.crawl();
    usage.fake.reset();
    usage.catalog.now = () => NOW + HOUR;
    await usage.crawl();
    expect(usage.fake.callsTo("entries.list")).toHaveLength(3);
  });

  const readsOf = (name, count, step) =>
    Array.from({ length: count }, (_, index) =>
      auditRow(`acme.${name}`, new Date(NOW - HOUR - index * step).toISOString(), { project_id: "bi" }),
    );

  test("is not paged through a busy table's reads, and still gives the one read of its namesake", async () => {
    const auditRows = [...readsOf("shop.orders", 20_000, MINUTE), entry(12, {}, "shop.Orders")];
    const usage = await audited({ auditRows }, {}, [...shop(), tableResource("acme.shop.Orders")]);
    await usage.crawl();
    expect(usage.counts()).toMatchObject({ "shop.orders": expect.any(Number), "shop.Orders": 1 });
    expect(usage.fake.callsTo("entries.list").length).toBeLessThan(25);
    const tab = (name) => readAssetUsage(asSeenBy(usage.catalog, ADMINISTRATOR), name, { days: 90 });
    expect(["acme.shop.orders", "acme.shop.customers"].map((name) => tab(name).isLowerBound)).toEqual([
      true,
      false,
    ]);
    expect(usage.covered()).toEqual(["29 to 0"]);
  });

  test("gives a query, which may pass through a view, of a table that Spark keeps busy", async () => {
    const sessions = days(30, 1).map((minutes) =>
      auditRow("acme.shop.orders", new Date(NOW - HOUR - minutes * MINUTE).toISOString()),
    );
    const usage = await audited({ auditRows: [...sessions, entry(12, { project_id: "bi" })] });
    await usage.crawl();
    expect(usage.reads().filter(({ unexplained }) => unexplained)).toMatchObject([{ asset: "shop.orders" }]);
  });

  test("gives the read of a job whose name merely starts with helios", async () => {
    const usage = await audited({ auditRows: [entry(12, { project_id: "bi", job_id: "helios_report_7" })] });
    await usage.crawl();
    expect(usage.counts()["shop.orders"]).toBe(1);
  });

  test("gives a wildcard's read, and one in another case, to the tables that they mean", async () => {
    const tables = [datasetResource("acme.mart", { isCaseInsensitive: true }), ...shop()];
    const auditRows = ["shop.ord*", "MART.Sales"].map((name) => entry(12, { project_id: "bi" }, name));
    const usage = await audited({ auditRows }, {}, tables);
    await usage.crawl();
    expect(usage.counts()).toMatchObject({ "shop.orders": 1, "mart.sales": 1 });
  });

  test("gives every table that was read when more are busy than a filter can name", async () => {
    const names = days(199, 0).map((index) => `shop.${index % 2 ? "T" : "t"}${"x".repeat(150)}_${index}`);
    const auditRows = names.flatMap((name, index) =>
      index % 10 === 0 ? entry(6, {}, name) : readsOf(name, 40, 10 * MINUTE),
    );
    const usage = await audited({ auditRows }, {}, [
      ...shop(),
      ...names.map((name) => tableResource(`acme.${name}`)),
    ]);
    expect((await usage.crawl()).problems).toEqual([]);
    const counts = usage.counts();
    expect(names.filter((name) => !counts[name])).toEqual([]);
    expect(
      usage.fake.callsTo("entries.list").some(({ body }) => body.filter.includes("resourceName>=")),
    ).toBe(true);
  });
});

test("no time is proven around a known read that is missing, unless it is a stray loss", () => {
  const read = fc.record({
    account: fc.constantFrom("a", "b"),
    at: fc.integer({ min: 1, max: 5 * DAY - 1 }),
    isShown: fc.boolean(),
  });
  const whole = { from: 0, to: 5 * DAY };
  fc.assert(
    fc.property(fc.uniqueArray(read, { selector: ({ at }) => at }), (all) => {
      const reads = withoutIsolatedLosses(all);
      const gaps = gapsIn(whole, provenIn(whole, reads, []));
      const isInGap = ({ at }) => gaps.some(({ from, to }) => from < at && at < to);
      expect(reads.filter(({ isShown }) => !isShown).every(isInGap)).toBe(true);
      if (reads.length > 0 && reads.every(({ isShown }) => isShown))
        expect(gaps).toEqual([{ from: 0, to: Math.min(...reads.map(({ at }) => at)) }]);
    }),
    { seed: 14 },
  );
});
