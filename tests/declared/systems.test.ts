import { expect, test } from "vitest";
import { systemOf } from "#catalog/model/systems.ts";
import { storeListing, table } from "#tests/support/catalog.ts";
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

test.each([
  ["varchar(20)", { type: "character varying(20)" }, false],
  ["timestamptz", { type: "timestamp(3) with time zone" }, false],
  ["int4[]", { type: "integer", mode: "repeated" }, false],
  ["timestamp", { type: "timestamp with time zone" }, true],
  ["smallint", { type: "bigint" }, true],
])("a PostgreSQL column declared %s and crawled as %o drifts: %s", async (data_type, column, drifts) => {
  const namespace = "postgres://db:5432";
  const models = [entry("model.shop.orders", { columns: { id: { data_type } } })];
  const folder = writeManifest(models, undefined, { adapter_type: "postgres" });
  const { catalog, crawl, drift } = await catalogOf([dbtSource(folder, { namespace })]);
  const orders = table("acme.core.orders", { columns: [{ path: "id", ...column }] });
  await storeListing(catalog, [{ ...orders, ref: { ...orders.ref, namespace } }]);
  await crawl("analytics");
  expect(drift()).toEqual(drifts ? ["types acme.core.orders"] : []);
});

test("only the namespace whose jobs are read has a job log", () => {
  const namespaces = ["bigquery", "bigquery://acme", "snowflake", "postgres://db:5432"];
  expect(namespaces.filter((namespace) => systemOf(namespace).hasJobLog)).toEqual(["bigquery"]);
});
