import { expect, test } from "vitest";
import { listDatasets } from "#catalog/inventory";
import { traceLineage } from "#crawler/lineage/trace-lineage.ts";
import { emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";

/** Takes the datasets that each dataset's view reads. One that reads none holds a table. */
async function layersOf(flows, settings = {}) {
  const catalog = await emptyCatalog(settings);
  const sqlOf = (parents) => parents.map((parent) => `SELECT id FROM p.${parent}.t`).join(" UNION ALL ");
  const records = Object.entries(flows).map(([name, parents]) =>
    table(`p.${name}.t`, parents.length > 0 ? { view: { sql: sqlOf(parents) } } : {}),
  );
  await storeListing(catalog, records);
  await traceLineage(catalog, { update: async () => {}, addProblem() {} }, new AbortController().signal);
  return Object.fromEntries(listDatasets(catalog).map(({ dataset, layer }) => [dataset, layer]));
}

const COMPANY = {
  stripe_external: [],
  landing_sales_reporting: [],
  crm: [],
  cleaned: ["stripe_external"],
  billing_derived: ["cleaned", "landing_sales_reporting", "crm"],
  billing: ["billing_derived"],
  braze_external: ["billing_derived"],
  tmp_raw: ["billing"],
  notes: [],
};

test("lineage fills in what names do not say, and overrules what it contradicts", async () => {
  expect(await layersOf(COMPANY)).toEqual({
    stripe_external: "raw",
    landing_sales_reporting: "raw",
    crm: "raw",
    cleaned: "staging",
    billing_derived: "core",
    billing: "mart",
    braze_external: "mart",
    tmp_raw: "sandbox",
    notes: null,
  });
});

test("without a job log, a dataset that nothing is known to fill is not called raw", async () => {
  expect(await layersOf({ analytics: [], reports: ["analytics"] })).toEqual({
    analytics: null,
    reports: "mart",
  });
});

test("configured layers are never corrected", async () => {
  const layers = await layersOf(COMPANY, { layers: [{ name: "raw", datasets: ["*_external"] }] });
  expect(layers).toMatchObject({ braze_external: "raw", billing: null, crm: null });
});
