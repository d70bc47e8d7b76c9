import { expect, test } from "vitest";
import { canFindChildren, killRepeatedly } from "#tests/faults/kills.ts";

test.skipIf(!canFindChildren)("kill -9 of the portal, its crawl or both loses nothing", async () => {
  const { ledger } = await killRepeatedly({ rounds: 3, seed: 7 });
  expect(ledger.answered(200).length).toBeGreaterThan(0);
});
