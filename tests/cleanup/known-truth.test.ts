import { expect, test } from "vitest";
import { ADMINISTRATOR } from "#catalog/access/caller.ts";
import { caseOf } from "#catalog/cleanup/cases.ts";
import { pendingRemovals } from "#catalog/cleanup/removal/readiness.ts";
import { decide, decisionInput } from "#catalog/cleanup/review/decide.ts";
import { standingOf } from "#catalog/cleanup/standing.ts";
import { assetByName } from "#catalog/inventory/assets.ts";
import { DAY, HOUR } from "#catalog/model/time.ts";
import { NOW, usageUnderTest } from "#tests/usage/support.ts";
import { asOf, knownTruth, lossesOf, steadyJobs } from "./known-truth.ts";

const seeds = Array.from({ length: Number(process.env.HELIOS_TEST_SEEDS ?? 12) }, (_, index) => index + 1);

test.each(seeds)("no needed asset is a candidate, and 99 in 100 dead ones are (seed %i)", async (seed) => {
  const { jobs, needed, ...warehouse } = knownTruth({ seed, now: NOW, assets: 200 });
  const { catalog, crawlLog } = await usageUnderTest();
  expect(await crawlLog(jobs, warehouse)).toMatchObject({ outcome: "complete" });

  const isCandidate = (name) => standingOf(catalog, assetByName(catalog, "bigquery", name).id).candidate;
  const names = [...needed.keys()];
  const dead = names.filter((name) => !needed.get(name));
  expect(names.filter((name) => needed.get(name) && isCandidate(name))).toEqual([]);
  expect(dead.length).toBeGreaterThan(40);
  expect(dead.filter(isCandidate).length / dead.length).toBeGreaterThanOrEqual(0.99);
});

/** Stewards decide to drop every candidate 20 days before `NOW`. Some of those are read afterwards. */
async function decidedEarlier(seed) {
  const { needed, ...truth } = knownTruth({ seed, now: NOW, assets: 120 });
  const warehouse = { ...truth, jobs: [...truth.jobs, ...steadyJobs(NOW)] };
  const { catalog, crawlLog } = await usageUnderTest();
  const decidedAt = NOW - 20 * DAY;
  const earlier = asOf(decidedAt, warehouse);
  const idOf = (name) => assetByName(catalog, "bigquery", name).id;

  /** Crawls with the clock at `time`, and gives what would be dropped then. */
  async function droppedAt(time, { jobs, ...rest }) {
    catalog.now = () => time;
    await crawlLog(jobs, rest);
    return pendingRemovals(catalog, ADMINISTRATOR, { logsReach: time - HOUR, acceptsUnseenReaders: true })
      .filter(({ blockers }) => blockers.length === 0)
      .map(({ asset }) => asset.name);
  }
  const candidates = () => [...needed.keys()].filter((name) => standingOf(catalog, idOf(name)).candidate);

  await droppedAt(decidedAt, earlier);
  const assets = candidates().map((name) => ({ name, revision: caseOf(catalog, idOf(name)).revision }));
  await decide(catalog, ADMINISTRATOR, decisionInput.parse({ decision: "drop", assets }));
  expect(assets.some(({ name }) => needed.get(name))).toBe(true);

  async function expectOnlyDeadToGo() {
    const dropped = await droppedAt(NOW, warehouse);
    expect(dropped.filter((name) => needed.get(name))).toEqual([]);
    expect(dropped.length).toBeGreaterThan(10);
  }
  return { warehouse, earlier, decidedAt, droppedAt, candidates, expectOnlyDeadToGo };
}

const fewSeeds = seeds.slice(0, Math.ceil(seeds.length / 2));

test.each(fewSeeds)("a log that has lost jobs drops nothing until it is whole (seed %i)", async (seed) => {
  const { warehouse, droppedAt, expectOnlyDeadToGo } = await decidedEarlier(seed);
  const losses = Object.entries(lossesOf({ seed, now: NOW }));
  const [name, isLeft] = losses[seed % losses.length];
  expect(await droppedAt(NOW, { ...warehouse, jobs: warehouse.jobs.filter(isLeft) }), name).toEqual([]);
  await expectOnlyDeadToGo();
});

test.each(fewSeeds)("a clock that jumps drops nothing, and spoils nothing (seed %i)", async (seed) => {
  const { earlier, decidedAt, droppedAt, candidates, expectOnlyDeadToGo } = await decidedEarlier(seed);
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
  await expectOnlyDeadToGo();
});
