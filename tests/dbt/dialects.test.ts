import { expect, test } from "vitest";
import { catalogOf, dbtSource, entry, writeManifest } from "#tests/declared/support.ts";
import { edges } from "#tests/lineage/support.ts";

test.each([
  ["postgres", `select "id", doc ->> 'city' as City from "acme"."raw"."orders"`],
  ["redshift", "select top 5 ID, o.doc.city from ACME.RAW.ORDERS as o"],
  ["snowflake", "select id, doc:city::string as city from acme.raw.orders"],
  ["duckdb", `from "acme"."raw"."Orders" select id, city: doc ->> 'city'`],
])("a model for %s gets column lineage", async (adapter_type, compiled_code) => {
  const entries = [
    entry("source.shop.raw.orders"),
    entry("model.shop.cities", { parents: ["source.shop.raw.orders"], compiled_code }),
  ];
  const { catalog, crawl } = await catalogOf([
    dbtSource(writeManifest(entries, undefined, { adapter_type })),
  ]);
  await crawl();
  const upstream = (query) => edges(catalog, "acme.core.cities", { direction: "up", ...query });
  expect(upstream()).toEqual(["acme.raw.orders > acme.core.cities"]);
  expect(upstream({ column: "city" }).map((edge) => edge.toLowerCase())).toEqual([
    "acme.raw.orders:doc > acme.core.cities:city",
  ]);
});
