import { expect, test } from "vitest";
import { catalogOf, dbtSource, entry, writeManifest } from "./support.ts";

const budgets = (...years) => years.map((year) => entry(`model.shop.budget_${year}`));

async function project(adapter_type, entries) {
  const folder = writeManifest(entries, undefined, { adapter_type });
  const { catalog, crawl } = await catalogOf([dbtSource(folder)]);
  const sqlite = catalog.db.$client;
  await crawl();
  return {
    sqlite,
    recrawl(entries, adapter = adapter_type) {
      writeManifest(entries, folder, { adapter_type: adapter });
      return crawl();
    },
    tables: () =>
      sqlite
        .prepare("select kind || ' ' || short_name from assets where kind <> 'dataset' order by id")
        .pluck()
        .all(),
  };
}

test.each([
  ["bigquery", ["family budget_*"]],
  ["snowflake", ["table budget_2024", "table budget_2025"]],
  ["postgres", ["table budget_2024", "table budget_2025"]],
])("dated models fold into a family only where the system has shards: %s", async (adapter, expected) => {
  const { tables } = await project(adapter, budgets(2024, 2025));
  expect(tables()).toEqual(expected);
});

test("a name that ends in a star is no wildcard outside BigQuery", async () => {
  const { tables } = await project("snowflake", [entry("source.shop.raw.rates", { identifier: "rates*" })]);
  expect(tables()).toEqual(["table rates*"]);
});

/** 0.1.0 treated Snowflake as it did BigQuery. */
async function asStoredByFirstRelease(entries) {
  const stored = await project("bigquery", entries);
  stored.sqlite.exec(
    "update assets set namespace = 'snowflake'; update lineage_names set namespace = 'snowflake'",
  );
  return stored;
}

test("a Snowflake family that 0.1.0 formed stays whole", async () => {
  const { recrawl, tables } = await asStoredByFirstRelease(budgets(2024, 2025));
  await recrawl(budgets(2024, 2025, 2026), "snowflake");
  expect(tables()).toEqual(["family budget_*"]);
});

test("a lone dated Snowflake table that 0.1.0 stored does not become a family", async () => {
  const { recrawl, tables } = await asStoredByFirstRelease(budgets(2024));
  await recrawl(budgets(2024, 2025), "snowflake");
  expect(tables()).toEqual(["table budget_2024", "table budget_2025"]);
});
