import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { caseOf, currentVerdictOf, decide, decisionInput, pendingRemovals } from "#catalog/cleanup";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { assetByName } from "#catalog/store";
import { DAY, HOUR } from "#catalog/util/time.ts";
import { fakeWith, liveSource } from "#tests/bigquery/support.ts";
import { status } from "#tests/support/fake-bigquery/faults.ts";
import { ago, NOW, select, usageUnderTest } from "#tests/usage/support.ts";
import { asOf, knownTruth, lossesOf, steadyJobs } from "./known-truth.ts";

const seeds = Array.from({ length: Number(process.env.HELIOS_TEST_SEEDS ?? 12) }, (_, index) => index + 1);

test.each(seeds)("no needed asset is a candidate, and 99 in 100 dead ones are (seed %i)", async (seed) => {
  const { jobs, needed, ...warehouse } = knownTruth({ seed, now: NOW, assets: 200 });
  const { catalog, crawlLog } = await usageUnderTest();
  expect(await crawlLog(jobs, warehouse)).toMatchObject({ outcome: "complete" });

  const isCandidate = (name) =>
    currentVerdictOf(catalog, assetByName(catalog, "bigquery", name).id).candidate;
  const names = [...needed.keys()];
  const dead = names.filter((name) => !needed.get(name));
  expect(names.filter((name) => needed.get(name) && isCandidate(name))).toEqual([]);
  expect(dead.length).toBeGreaterThan(40);
  expect(dead.filter(isCandidate).length / dead.length).toBeGreaterThanOrEqual(0.99);
});

/** Stewards decide to drop every candidate 20 days before `NOW`. Some of those are read afterwards. */
async function decidedEarlier(seed, options = {}) {
  const { needed, ...truth } = knownTruth({ seed, now: NOW, assets: 120, ...options });
  const warehouse = { ...truth, jobs: [...truth.jobs, ...steadyJobs(NOW)] };
  const { catalog, crawlLog, crawlSources } = await usageUnderTest();
  const decidedAt = NOW - 20 * DAY;
  const earlier = asOf(decidedAt, warehouse);
  const idOf = (name) => assetByName(catalog, "bigquery", name).id;
  const ready = (terms) =>
    pendingRemovals(asSeenBy(catalog, ADMINISTRATOR), { logsReach: catalog.now() - HOUR, ...terms })
      .filter(({ blockers }) => blockers.length === 0)
      .map(({ asset }) => asset.name);

  /** Crawls an export with the clock at `time`, and gives what would be dropped then, were no audit log asked for. */
  async function droppedAt(time, { jobs, ...rest }) {
    catalog.now = () => time;
    await crawlLog(jobs, rest);
    return ready({ acceptsUnseenReaders: true });
  }
  /** Crawls a server at `NOW`, and gives what would be dropped by default. */
  async function droppedFrom(fake) {
    catalog.now = () => NOW;
    const jobLog = { loggingRequestsPerMinute: 1e6 };
    await crawlSources(liveSource(fake, { projects: ["data", "reports"], retries: 0, jobLog }));
    return ready();
  }
  const candidates = () =>
    [...needed.keys()].filter((name) => currentVerdictOf(catalog, idOf(name)).candidate);

  await droppedAt(decidedAt, earlier);
  const assets = candidates().map((name) => ({ name, revision: caseOf(catalog, idOf(name)).revision }));
  await decide(asSeenBy(catalog, ADMINISTRATOR), decisionInput.parse({ decision: "drop", assets }));
  expect(assets.some(({ name }) => needed.get(name))).toBe(true);

  function expectOnlyDead(dropped) {
    expect(dropped.filter((name) => needed.get(name))).toEqual([]);
    expect(dropped.length).toBeGreaterThan(10);
  }
  return { warehouse, earlier, decidedAt, droppedAt, droppedFrom, candidates, expectOnlyDead };
}

const fewSeeds = seeds.slice(0, Math.ceil(seeds.length / 2));

test.each(fewSeeds)("a log that has lost jobs drops nothing until it is whole (seed %i)", async (seed) => {
  const { warehouse, droppedAt, expectOnlyDead } = await decidedEarlier(seed);
  const losses = Object.entries(lossesOf({ seed, now: NOW }));
  const [name, isLeft] = losses[seed % losses.length];
  expect(await droppedAt(NOW, { ...warehouse, jobs: warehouse.jobs.filter(isLeft) }), name).toEqual([]);
  expectOnlyDead(await droppedAt(NOW, warehouse));
});

test.each(fewSeeds)("a clock that jumps drops nothing, and spoils nothing (seed %i)", async (seed) => {
  const { warehouse, earlier, decidedAt, droppedAt, candidates, expectOnlyDead } = await decidedEarlier(seed);
  const before = candidates();
  for (const days of [
    [2, 3 * 365],
    [15, -3 * 365],
    [-40, 400],
  ][seed % 3]) {
    expect(await droppedAt(decidedAt + days * DAY, earlier)).toEqual([]);
    expect(before).toEqual(expect.arrayContaining(candidates()));
  }
  await droppedAt(decidedAt, earlier);
  expect(candidates()).toEqual(before);
  expectOnlyDead(await droppedAt(NOW, warehouse));
});

const FAILURES = Object.entries({
  "the audit log is refused": (fake) => (fake.loggingRole = undefined),
  "the audit log hides its reads": (fake) => (fake.loggingRole = "viewer"),
  "the audit log fails half way": (fake) => fake.inject(status(503), { method: "entries.list", after: 2 }),
  "the audit log lags": (fake) => (fake.auditKeeps = (row) => Date.parse(row.creation_time) < NOW - 3 * DAY),
  "the audit log keeps a week": (fake) =>
    (fake.auditKeeps = (row) => Date.parse(row.creation_time) > NOW - 7 * DAY),
  "one job log is refused": (fake) => fake.missingRoles.add("resourceViewer reports"),
});

test.each(fewSeeds.map((seed) => [...FAILURES[seed % FAILURES.length], seed]))(
  "nothing is dropped while %s, and then nothing that only the audit log shows to be read",
  async (_, spoil, seed) => {
    const { warehouse, droppedFrom, expectOnlyDead } = await decidedEarlier(seed, {
      hasOutsideReaders: true,
    });
    const { datasets, tables, jobs, auditRows } = warehouse;
    const reports = { datasetReference: { projectId: "reports", datasetId: "empty" }, location: "US" };
    const { datasetId, tableId } = tables[0].tableReference;
    const dailyReads = Array.from({ length: 30 }, (_, day) =>
      select(`data.${datasetId}.${tableId}`, { project_id: "data", creation_time: ago(day) }),
    );
    const server = () =>
      fakeWith([...datasets, reports, ...tables], {
        now: () => NOW,
        // The story of the other region is a reader whom its log lost.
        unreachableLocations: new Set(["EU"]),
        loggingRole: "privateLogViewer",
        jobRows: [...jobs, ...dailyReads],
        auditRows,
      });
    const failing = await server();
    spoil(failing);
    expect(await droppedFrom(failing)).toEqual([]);
    expectOnlyDead(await droppedFrom(await server()));
  },
);
