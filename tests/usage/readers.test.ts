import { expect, test } from "vitest";
import { usageSettings } from "#catalog/model/settings/usage.ts";
import { readerOf } from "#crawler/jobs/readers.ts";
import { jobOf } from "#crawler/sources/bigquery/job-log/rows.ts";
import { job } from "./support.ts";

const SQL = "SELECT id FROM shop.orders";
const UUID = "0a1b2c3d-0000-4000-8000-0a1b2c3d4e5f";
const robot = (name) => ({ user_email: `${name}@acme.iam.gserviceaccount.com` });
const dbt = (node) => `/* {"app": "dbt", "dbt_version": "1.9.4", "node_id": "${node}"} */`;
const tableau = (tags) => `${SQL}\n/* { "tableau-query-origins": { "workbook-luid": "${UUID}"${tags} } } */`;

function classify(query, columns = {}, settings = {}) {
  const place = { log: "jobs" as const, project: "acme", location: "us" };
  const { kind, tool, origin, trigger } = readerOf(
    jobOf(job(query, columns), place),
    usageSettings.parse(settings),
  );
  return [kind, tool, origin, trigger === "unknown" ? "" : trigger].filter(Boolean).join(" | ");
}

test.each([
  [SQL, {}, "person"],
  [SQL, robot("etl"), "pipeline"],
  [SQL, robot("metabase-prod"), "dashboard"],
  [SQL, { labels: { helios: "crawler" } }, "helios | Helios"],
  [null, { job_id: "materialized_view_refresh_x1" }, "refresh | BigQuery | schedule"],
  [SQL, { job_id: "scheduled_query_1" }, "pipeline | Scheduled query | schedule"],
  [`${dbt("model.shop.sales")}\n${SQL}`, {}, "pipeline | dbt | model.shop.sales"],
  [`${SQL}\n${dbt("snapshot.shop.sales")};`, {}, "pipeline | dbt | snapshot.shop.sales"],
  [`${dbt("test.shop.accepted_values_orders_name__Ana.1f")}\n${SQL}`, {}, "test | dbt"],
  [`${dbt("source.shop.raw.orders")}\n${SQL}`, {}, "test | dbt"],
  [null, { labels: { dbt_invocation_id: UUID, node_id: "test_shop_unique_id" } }, "test | dbt"],
  [
    null,
    { labels: { dbt_invocation_id: UUID, node_id: "model_shop_test_sales" } },
    "pipeline | dbt | model_shop_test_sales",
  ],
  [SQL, { labels: { "airflow-dag": "nightly", "airflow-task": "mail_ana" } }, "pipeline | Airflow | nightly"],
  [
    SQL,
    { labels: { requestor: "looker_studio", looker_studio_report_id: UUID } },
    `dashboard | Looker Studio | ${UUID}`,
  ],
  [
    SQL,
    { labels: { requestor: "looker_studio", looker_studio_report_id: "ana" } },
    "dashboard | Looker Studio",
  ],
  [SQL, { labels: { sheets_trigger: "user" } }, "dashboard | Connected Sheets | person"],
  [SQL, { labels: { sheets_trigger: "schedule" } }, "dashboard | Connected Sheets | schedule"],
  [`-- Looker Query Context '{"user_id":7}'\n${SQL}`, {}, "dashboard | Looker"],
  [`-- Metabase:: userID: 7 queryType: MBQL\n${SQL}`, {}, "dashboard | Metabase"],
  [tableau(`, "user-luid": "${UUID}"`), {}, `dashboard | Tableau | ${UUID} | person`],
  [`/* Username: ana, query_id: 7, Query Hash: 1f, Scheduled: False */ ${SQL}`, {}, "dashboard | Redash"],
  [`/* query_id: 7, Username: ana, Query Hash: 1f, Scheduled: True */ ${SQL}`, {}, "dashboard | Redash"],
  [tableau(""), {}, `dashboard | Tableau | ${UUID} | schedule`],
])("%j with %j is by: %s", (query, columns, expected) => {
  expect(classify(query, columns)).toBe(expected);
});

test.each([
  [`SELECT '${dbt("test.shop.x")}' FROM shop.orders`, {}],
  [`${dbt("test.shop.x").replace('"app": "dbt", ', "")} ${SQL}`, {}],
  [`-- just a test\n${SQL}`, { user_email: "test@example.com" }],
  [SQL, { labels: { team: "helios", test: "true" } }],
])("in doubt a read is real use: %j with %j", (query, columns) => {
  expect(classify(query, columns)).toBe("person");
});

test("a company's own labels count once they are configured", () => {
  const labelled = { labels: { report: "weekly_sales" } };
  expect(classify(SQL, labelled, { labels: { report: "dashboard" } })).toBe(
    "dashboard | report | weekly_sales",
  );
  expect(classify(SQL, labelled, { labels: { constructor: "test" } })).toBe("person");
});
