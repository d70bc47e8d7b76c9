import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  altered,
  halfOfTheJson,
  hang,
  hangMidBody,
  hangUp,
  htmlPage,
  status,
} from "#tests/support/fake-bigquery/faults.ts";
import { generateWarehouse } from "#tests/support/generated-warehouse.ts";
import { waitFor } from "#tests/support/helios.ts";
import { catalogUnderTest, crawledWarehouse, fakeWith, liveSource } from "./support.ts";

const sweep = { fullSweep: true };
const unreachable = (...names) => Object.fromEntries(names.map((name) => [name, "unreachable"]));

const PASSING_FAULTS = {
  429: status(429),
  "403 rateLimitExceeded": status(403, "rateLimitExceeded"),
  "403 over a concurrency quota": status(403, "quotaExceeded", "Too many concurrent requests"),
  500: status(500, "internalError"),
  "503 without a reason": status(503),
  "a proxy's 502": htmlPage(502),
  "a proxy's 200": htmlPage(200),
  "a dropped connection": hangUp,
  "half a body": halfOfTheJson,
};
const LASTING_FAULTS = {
  403: status(403, "accessDenied"),
  404: status(404, "notFound"),
  "a proxy's 404": htmlPage(404),
  400: status(400, "invalid"),
};
const METHODS = ["datasets.list", "datasets.get", "tables.list", "tables.get", "jobs.query"];

test.each([400, 500])("a query over the byte cap is not retried when its status is %i", async (code) => {
  const { fake, recrawl } = await crawledWarehouse();
  fake.inject(status(code, "bytesBilledLimitExceeded"), { method: "jobs.query" });
  const { retries, problems } = await recrawl();
  expect([retries, problems[0].message]).toEqual([0, expect.stringContaining("Raise maxBytesBilled")]);
});

test.each(Object.entries(PASSING_FAULTS))("%s is retried, on every method", async (_, fault) => {
  const { fake, recrawl, absent } = await crawledWarehouse();
  // On one call each, so that no call meets the fault twice.
  for (const method of METHODS) fake.inject(fault, { method, after: 1, times: 1 });
  expect(await recrawl({}, sweep)).toMatchObject({ outcome: "complete", retries: 5, problems: [] });
  expect(absent()).toEqual({});
});

test.each(Object.entries({ ...PASSING_FAULTS, ...LASTING_FAULTS }))(
  "%s that persists on any method marks nothing missing, and the next crawl converges",
  async (_, fault) => {
    const { fake, recrawl, absent, contents } = await crawledWarehouse();
    const before = contents();
    for (const method of METHODS) {
      fake.inject(fault, { method, after: 1 });
      const run = await recrawl({ retries: 0 }, sweep);
      expect(run.problems, method).not.toEqual([]);
      expect(Object.values(absent()), method).not.toContain("missing");
      fake.reset();
      expect(await recrawl()).toMatchObject({ outcome: "complete", problems: [] });
      expect(contents(), method).toEqual(before);
    }
  },
);

test.each([
  ["before the answer", hang],
  ["in mid-answer", hangMidBody],
])("a hang %s meets the deadline, is retried, and leaves no connection open", async (_, fault) => {
  const { fake, recrawl, absent } = await crawledWarehouse();
  fake.inject(fault, { name: "acme.shop.orders" });
  const run = await recrawl({ timeoutSeconds: 1 }, sweep);
  expect(run.outcome).toBe("partial");
  expect(run.problems).toEqual([
    { subject: "acme.shop.orders", message: "BigQuery did not answer within 1 s." },
  ]);
  expect(absent()).toEqual(unreachable("acme.shop.orders"));
  await waitFor(() => fake.openCalls === 0, "the connections to close", 10_000);
  fake.reset();
  await recrawl();
  expect(absent()).toEqual({});
});

describe("a broken listing marks nothing missing", () => {
  let token = 0;
  test.each([
    ["an empty object", () => ({}), "malformed"],
    ["tables that are no list", altered(() => ({ tables: "none" })), "malformed"],
    ["an entry without a name", altered(({ tables }) => ({ tables: [{}, ...tables.slice(1)] })), "malformed"],
    ["a token that is no text", altered(() => ({ nextPageToken: 7 })), "malformed"],
    ["a lost token", altered(() => ({ nextPageToken: undefined })), "ended after 4 of 5"],
    ["a token that is refused", altered(() => ({ nextPageToken: "stale" })), "Invalid page token"],
    [
      "a repeated token",
      altered((_, { query }) => ({ nextPageToken: query.pageToken })),
      "repeat or do not end",
    ],
    ["endless pages", () => ({ tables: [], nextPageToken: `t${token++}` }), "repeat or do not end"],
  ])("%s", async (_, fault, message) => {
    const { fake, recrawl, absent } = await crawledWarehouse();
    fake.inject(fault, { method: "tables.list", name: "acme.shop", after: 1 });
    const run = await recrawl({ retries: 0 });
    expect(run.problems).toEqual([{ subject: "acme.shop", message: expect.stringContaining(message) }]);
    expect(new Set(Object.values(absent()))).toEqual(new Set(["unreachable"]));
    expect(absent()).not.toHaveProperty(["acme.shop.orders"]);
  });

  test("datasets that the listing silently lacks are asked for, and crawled", async () => {
    const { fake, recrawl, absent } = await crawledWarehouse();
    fake.inject(() => ({}), { method: "datasets.list" });
    expect(await recrawl()).toMatchObject({ outcome: "complete", tables: 8 });
    expect(absent()).toEqual({});
  });

  test("an unlisted dataset is not missing on a 404 that is not BigQuery's", async () => {
    const { fake, recrawl, absent } = await crawledWarehouse();
    fake.forbidden.add("acme.hr");
    fake.inject(htmlPage(404), { name: "acme.hr" });
    await recrawl();
    expect(absent()).toEqual(unreachable("acme.hr", "acme.hr.people"));
  });

  test("a location that BigQuery skipped", async () => {
    const { fake, recrawl, absent } = await crawledWarehouse();
    fake.unreachableLocations.add("europe-west1");
    fake.inject(status(404, "notFound"), { name: "acme.europe" });
    fake.warehouse.drop("acme.shop.stock");
    expect((await recrawl()).problems).toMatchObject([{ message: expect.stringContaining("europe-west1") }]);
    expect(absent()).toEqual({
      ...unreachable("acme.europe", "acme.europe.visits"),
      "acme.shop.stock": "missing",
    });
  });
});

test("a forbidden dataset is unreachable, names the role, and stops nothing else", async () => {
  const { fake, recrawl, absent } = await crawledWarehouse();
  fake.forbidden.add("acme.hr");
  fake.warehouse.drop("acme.shop.stock");
  const run = await recrawl();
  expect(run).toMatchObject({ outcome: "partial", retries: 0 });
  expect(run.problems).toEqual([
    { subject: "acme.hr", message: expect.stringContaining("bigquery.metadataViewer") },
  ]);
  expect(absent()).toEqual({ ...unreachable("acme.hr", "acme.hr.people"), "acme.shop.stock": "missing" });
});

test("a project that is not found leaves its assets unreachable; with no other project, the crawl fails", async () => {
  const { fake, recrawl, absent } = await crawledWarehouse();
  fake.warehouse.projects.delete("other");
  expect(await recrawl({ projects: ["acme", "other"] })).toMatchObject({ outcome: "partial" });
  expect(absent()).toEqual(unreachable("other.misc", "other.misc.notes"));
  const run = await recrawl({ projects: ["other"] });
  expect(run).toMatchObject({
    outcome: "failed",
    problems: [{ message: expect.stringContaining("Project other") }],
  });
});

test("a table that vanishes in mid-crawl is only a notice, and the next listing settles it", async () => {
  const { fake, recrawl, absent } = await crawledWarehouse();
  const dropFirst = (call, answer) => {
    fake.warehouse.drop(call.name);
    return answer();
  };
  fake.inject(dropFirst, { name: "acme.shop.items" });
  expect(await recrawl({}, sweep)).toMatchObject({ tables: 7, problems: [{ notice: true }] });
  expect(absent()).toEqual(unreachable("acme.shop.items"));
  await recrawl();
  expect(absent()).toEqual({ "acme.shop.items": "missing" });
});

test("a table that a full sweep could not read is fetched by the next crawl", async () => {
  const { fake, recrawl } = await crawledWarehouse();
  fake.inject(status(500), { name: "acme.shop.orders" });
  await recrawl({ retries: 0 }, sweep);
  fake.reset();
  await recrawl();
  expect(fake.callsTo("tables.get")).toMatchObject([{ name: "acme.shop.orders" }]);
});

test("many tables that fail alike make one problem", async () => {
  const { fake, recrawl } = await crawledWarehouse();
  fake.inject(status(403, "accessDenied"), { method: "tables.get" });
  const { problems } = await recrawl({ include: ["shop"] }, sweep);
  expect(problems).toEqual([
    { subject: "acme.shop", message: expect.stringMatching(/^5 tables could not be read/) },
  ]);
});

test.each([
  ["a spent quota", status(403, "quotaExceeded"), {}],
  ["a revoked key", status(401), {}],
  ["an outage", status(503), { retries: 20, timeoutSeconds: 0.4 }],
])("%s stops the crawl, and no listing counts", async (_, fault, settings) => {
  const fake = await fakeWith(generateWarehouse({ tables: 200, tablesPerDataset: 50 }));
  const helios = await catalogUnderTest();
  await helios.crawl(liveSource(fake));
  fake.reset();
  fake.inject(fault, { method: "tables.get", after: 20 });
  const run = await helios.crawl(liveSource(fake, { concurrency: 8, ...settings }), sweep);
  expect(run.problems).toMatchObject([{ message: expect.stringContaining("Reading stopped early") }]);
  expect(new Set(fake.callsTo("tables.get").map(({ name }) => name)).size).toBeLessThan(50);
  expect(new Set(Object.values(helios.absent()))).toEqual(new Set(["unreachable"]));
});

describe("the region query", () => {
  const failedInside200 = () => ({
    jobComplete: true,
    errors: [{ reason: "jobBackendError", message: "Lost" }],
  });

  test.each([
    ["fails with 400", status(400, "jobRateLimitExceeded")],
    ["fails inside HTTP 200", failedInside200],
  ])("is submitted again when its job %s", async (_, fault) => {
    const { fake, recrawl } = await crawledWarehouse();
    fake.inject(fault, { method: "jobs.query", times: 1 });
    expect(await recrawl()).toMatchObject({ problems: [], retries: 1 });
    expect(fake.callsTo("tables.get")).toEqual([]);
  });

  test.each([
    ["is out of quota", status(403, "quotaExceeded")],
    ["loses rows", altered(({ rows }) => ({ rows: rows.slice(1) }))],
    ["garbles rows", altered(() => ({ rows: [{ f: 1 }] }))],
  ])("is done without when it %s", async (_, fault) => {
    const { fake, recrawl } = await crawledWarehouse();
    fake.inject(fault, { method: "jobs.query" });
    expect(await recrawl()).toMatchObject({ outcome: "complete" });
    expect(fake.callsTo("tables.get")).toHaveLength(8);
  });
});

test("an interrupted crawl lets go of its calls and concludes nothing", async () => {
  const { fake, recrawl, absent } = await crawledWarehouse();
  const stop = new AbortController();
  fake.inject(() => stop.abort(), { method: "tables.get", after: 2 });
  expect(await recrawl({}, { ...sweep, signal: stop.signal })).toMatchObject({ outcome: "interrupted" });
  expect(absent()).toEqual({});
  await waitFor(() => fake.openCalls === 0, "the connections to close", 10_000);
});

test("under any mix of faults nothing is missing, and a clean crawl restores everything", async () => {
  const { fake, recrawl, absent, contents } = await crawledWarehouse({ pollsPerQuery: 1 });
  const before = contents();
  const injection = fc.record({
    fault: fc.constantFrom(...Object.values({ ...PASSING_FAULTS, ...LASTING_FAULTS }), status(401)),
    method: fc.constantFrom(...METHODS, "jobs.getQueryResults", "jobs.get"),
    after: fc.nat(4),
    times: fc.integer({ min: 1, max: 4 }),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(injection, { minLength: 2, maxLength: 5 }), async (injections) => {
      for (const { fault, ...where } of injections) fake.inject(fault, where);
      await recrawl({ retries: 0 }, sweep);
      expect(Object.values(absent())).not.toContain("missing");
      fake.reset();
      await recrawl();
      expect(contents()).toEqual(before);
    }),
    { seed: 2, numRuns: 25 },
  );
});
