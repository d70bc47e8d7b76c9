import { expect, test } from "vitest";
import { crawlBothWays } from "#tests/bigquery/support.ts";
import { hasTestData, testData } from "#tests/support/test-data.ts";

test.skipIf(!hasTestData)(
  "the live source and the export source store the same for 3,670 public tables, as 2,482 assets",
  async () => {
    const live = await crawlBothWays(testData("public-warehouse"));
    expect(Object.keys(live.contents())).toHaveLength(3_670 + 118);
    expect(live.assets().filter(({ kind }) => kind !== "dataset")).toHaveLength(2_482);
  },
);
