import { expect, test } from "vitest";
import { standingOf } from "#catalog/cleanup/standing.ts";
import { assetByName } from "#catalog/inventory/assets.ts";
import { NOW, usageUnderTest } from "#tests/usage/support.ts";
import { knownTruth } from "./known-truth.ts";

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
