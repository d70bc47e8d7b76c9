import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { describeAsset } from "#catalog/presenters";
import { catalogUnderTest, exportSource } from "#tests/bigquery/support.ts";
import { tableResource, writeExport } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { findOnPath } from "#tests/support/tools.ts";
import { compareReferences } from "./referenced-columns.ts";

const field = (name, type, more) => ({ name, type, ...more });
const secret = { policyTags: { names: ["projects/p/locations/us/taxonomies/1/policyTags/2"] } };
const required = { requirePartitionFilter: true, lastModifiedTime: "1790000000000" };
const view = (query) => ({ view: { query, useLegacySql: false } });

const byTime = ["DATE", "DATETIME", "TIMESTAMP"].flatMap((type) =>
  ["HOUR", "DAY", "MONTH", "YEAR"].map((unit) =>
    tableResource(`acme.shop.${type}_${unit}`, ["id", field("at", type)], {
      ...required,
      timePartitioning: { type: unit, field: "at" },
    }),
  ),
);

const tables = [
  ...byTime,
  tableResource("acme.shop.loaded", ["id"], {
    requirePartitionFilter: true,
    timePartitioning: { type: "DAY" },
  }),
  tableResource("acme.shop.ranged", [field("range", "INTEGER")], {
    ...required,
    rangePartitioning: { field: "range", range: { start: "-10", end: "90", interval: "5" } },
  }),
  tableResource("acme.shop.order", ["select", "unit price", "größe", "1st"]),
  tableResource("acme.shop.people", [
    field("from", "RECORD", { fields: [field("email", "STRING", secret), field("end", "DATE")] }),
  ]),
  tableResource("acme.shop.secrets", [field("email", "STRING", secret)]),
  tableResource("acme.shop.events_20260101"),
  tableResource("acme.shop.events_20260102"),
  tableResource(
    "acme.shop.renamed",
    [field("day", "DATE")],
    view("SELECT `at` AS day FROM acme.shop.DATE_DAY"),
  ),
  tableResource(
    "acme.shop.cast",
    [field("day", "DATE")],
    view("SELECT DATE(`at`) AS day FROM acme.shop.TIMESTAMP_DAY"),
  ),
];

test.skipIf(!findOnPath("micromamba"))(
  "ZetaSQL resolves the starter query of every kind of table",
  async () => {
    const folder = scratchFolder();
    writeExport(folder, { tables });
    const { catalog, crawl, assets } = await catalogUnderTest();
    await crawl(exportSource(folder));
    const statements = assets()
      .filter(({ kind }) => kind !== "dataset")
      .map(({ name }) => ({
        project: "acme",
        sql: describeAsset(asSeenBy(catalog, ADMINISTRATOR), name).starterQuery,
      }));
    const schemas = tables.map(({ tableReference, schema }) => [
      Object.values(tableReference).join("."),
      schema.fields,
    ]);

    const results = compareReferences({ tables: Object.fromEntries(schemas), statements });
    expect(results.filter(({ error }) => error)).toEqual([]);
    expect(results.filter(({ sql }) => sql.includes("WHERE"))).toHaveLength(byTime.length + 5);
    expect(results.flatMap(({ columns }) => columns)).not.toContain("acme.shop.secrets.email");
  },
);
