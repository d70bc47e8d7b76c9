import { expect, test } from "vitest";
import { fullName } from "#catalog/model/names.ts";
import { recordsOf } from "#crawler/sources/dbt/source.ts";
import { SHOWCASE } from "#demo/warehouse/company.ts";
import { dbtArtifacts } from "#demo/warehouse/dbt/artifacts.ts";
import { tableSpecs } from "#demo/warehouse/tables/all.ts";
import { Warehouse } from "#demo/warehouse/warehouse.ts";

test.each(["2026-12-01", "2027-01-02", "2028-06-15"])(
  "on %s one test fails and one source is stale",
  (day) => {
    const today = Date.parse(day);
    const artifacts = dbtArtifacts(new Warehouse(tableSpecs(today)), today, 1);
    const records = [...recordsOf(artifacts["manifest.json"], artifacts, { isUnmanaged: () => false })];
    const failed = (wanted) =>
      records.flatMap(({ type, outcome, table }) =>
        type === wanted && outcome === "failed" ? fullName(table) : [],
      );
    expect(failed("test-result")).toEqual(["orrery-analytics.core.fct_shipments"]);
    expect(failed("freshness-result")).toEqual([SHOWCASE.failingLoad]);
    expect(records.filter(({ type }) => type === "problem")).toEqual([]);
  },
);
