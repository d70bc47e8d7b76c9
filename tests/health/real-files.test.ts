import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { receiveValidation } from "#catalog/health";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { reportReaders } from "#crawler/report-readers.ts";
import { hasTestData, testData } from "#tests/support/test-data.ts";
import {
  databaseText,
  healthUnderTest,
  iso,
  NOW,
  rowsOf,
  send,
  storedEdges,
  storedRuns,
  storedTests,
} from "./support.ts";

/** The templated files leave times and run ids open. */
const filledIn = (event) => ({
  ...event,
  eventTime: event.eventTime.startsWith("{{")
    ? iso(NOW + (event.eventType === "START" ? 0 : 1000))
    : event.eventTime,
  run: event.run?.runId.startsWith("{{") ? { ...event.run, runId: event.job.name } : event.run,
});

function eventsIn(path) {
  if (!path.includes(".json"))
    return readdirSync(testData("openlineage", path)).flatMap((file) => eventsIn(`${path}/${file}`));
  const text = readFileSync(testData("openlineage", path), "utf8");
  const texts = path.endsWith(".jsonl") ? text.trim().split("\n") : [text];
  return texts.flatMap((it) => JSON.parse(it)).map(filledIn);
}

/** Loads it forwards, and backwards twice, which must agree. */
async function load(path) {
  const events = eventsIn(path);
  const results = [];
  for (const order of [events, [...events, ...events].reverse()]) {
    const { catalog, evaluate } = await healthUnderTest();
    await send(catalog, ...order);
    results.push({
      runs: storedRuns(catalog),
      edges: storedEdges(catalog),
      columns: storedEdges(catalog, { columns: true }),
      tests: storedTests(catalog),
      alerts: (await evaluate()).sort(),
    });
  }
  expect(results[1]).toEqual(results[0]);
  return results[0];
}

const NOTHING = { runs: [], edges: [], columns: [], tests: [], alerts: [] };

describe.skipIf(!hasTestData)("real OpenLineage events", () => {
  test("Airflow on BigQuery", async () => {
    const { runs, edges, columns, alerts } = await load("airflow-bigquery");
    expect(runs).toEqual(Array(16).fill(expect.stringMatching(/ succeeded$/)));
    expect(
      edges.map((edge) => edge.replaceAll("gs://mock-bucket", "").replaceAll("mock-project.", "")),
    ).toEqual([
      "file:/files/temp/data.txt > /uploaded_file.txt",
      "/copied.csv > test.upload",
      "/copy_of_uploaded_data.txt > /compose_result.txt",
      "/copy_of_uploaded_file.txt > /compose_result.txt",
      "/test.csv > test.upload",
      "/uploaded_data.txt > /compose_result.txt",
      "/uploaded_data.txt > /copy_of_uploaded_data.txt",
      "/uploaded_file.txt > file:/files/temp/downloaded_file.txt",
      "/uploaded_file.txt > /compose_result.txt",
      "/uploaded_file.txt > /copy_of_uploaded_file.txt",
      "test.upload > test.upload_cp",
      "test.upload_cp > /result.csv",
    ]);
    const stated = eventsIn("airflow-bigquery")
      .flatMap(({ outputs = [] }) =>
        outputs.flatMap(({ facets }) => Object.values(facets?.columnLineage?.fields ?? {})),
      )
      .flatMap(({ inputFields }) => inputFields);
    expect(columns).toEqual(stated.map(() => expect.stringMatching(/:(\w+) > .*:\1 copied$/)));
    expect(alerts).toEqual([]);
  });

  test("Spark on BigQuery, whose RUNNING events drop the inputs", async () => {
    const [from, to] = ["bigquery-public-data.samples.shakespeare", "file:/tmp/outputs/1729097570970"];
    expect(await load("spark-bigquery")).toEqual({
      ...NOTHING,
      runs: Array(3).fill(expect.stringMatching(/shakespeare_on_spark.* succeeded$/)),
      edges: [`${from} > ${to}`],
      columns: [`${from}:word > ${to}:word copied`, `${from}:word_count > ${to}:sum(word_count) computed`],
    });
  });

  test.each([
    [
      "airflow",
      "food_delivery.public.top_delivery_times",
      "food_delivery.public.popular_orders_day_of_week",
      2,
    ],
    ["dbt", "demo_schema.source_table", "demo_schema.target_table", 3],
    ["spark", "mydatabase.source_table", "mydb.myschema.mytable", 3],
  ])("the lines of %s", async (tool, from, to, columnCount) => {
    expect(await load(`airflow-dbt-spark-jsonl/events_${tool}.jsonl`)).toEqual({
      ...NOTHING,
      runs: Array(2).fill(expect.stringMatching(/ succeeded$/)),
      edges: [`${from} > ${to}`],
      columns: Array(columnCount).fill(expect.stringMatching(`^${from}:\\w+ > ${to}:`)),
    });
  });

  test("a failed Spark job with no message", async () => {
    expect(await load("spark-fail-mysql/sample_failed_spark.json")).toEqual({
      ...NOTHING,
      runs: [expect.stringMatching(/tmp_daily_stats2 failed$/)],
      edges: [
        expect.stringMatching(/CloudTrail\/eu-west-1 > s3a:\/\/acryl-datahub-offline\/tmp\/daily_stats2$/),
      ],
      alerts: [expect.stringMatching(/^red The job .*tmp_daily_stats2 fails$/)],
    });
  });

  test("an input whose case differs in the column lineage", async () => {
    const [from, to] = ["DataHub.Metadata_Aspect_V2", "DEV.PuBliC.SparK_RedshifT_Load_Test"];
    expect(await load("spark-fail-mysql/redshift_mixed_case_lineage_spark.json")).toMatchObject({
      edges: [`${from} > ${to}`],
      columns: [`${from}:urn > ${to}:urn computed`],
    });
  });

  test("a dbt model whose FAIL drops its output", async () => {
    const { runs, edges, alerts } = await load("dbt-bigquery-templated/fail.json");
    expect(runs.map((run) => run.split(".").at(-1))).toEqual([
      "test_first_dbt_model succeeded",
      "test_second_dbt_model succeeded",
      "test_second_parallel_dbt_model failed",
    ]);
    expect(edges.map((edge) => edge.replaceAll("random-gcp-project.dbt_test1.", ""))).toEqual([
      "source_table > test_second_parallel_dbt_model",
      "test_first_dbt_model > test_second_dbt_model",
    ]);
    expect(alerts).toEqual([expect.stringMatching(/test_second_parallel_dbt_model fails$/)]);
  });

  test("dbt's tests, whose failed runs raise no second alert", async () => {
    const { runs, tests, alerts } = await load("dbt-bigquery-templated/test.json");
    expect([runs.length, runs.filter((run) => run.endsWith("failed")).length, tests.length]).toEqual([
      5, 2, 14,
    ]);
    expect(alerts).toEqual([
      "red 1 test fails on dbt_test1.test_second_dbt_model",
      "red 3 tests fail on dbt_test1.test_first_dbt_model",
    ]);
  });

  const [one, two] = [1, 2].map((number) => `instance.schema.input-${number} > instance.schema.output-1`);
  test.each([
    ["dataset_event", {}],
    ["job_event", { edges: [one] }],
    ["required_nanoseconds", { runs: ["myjob running"] }],
    ["required_no_timezone", { runs: ["myjob running"] }],
    ["unicode", { runs: ["myjob.buggy_task🕷 succeeded"], edges: [one, two] }],
    ["without_schema_url", { runs: ["myjob succeeded"], edges: [one, two] }],
    [
      "full",
      {
        runs: ["myjob.mytask succeeded"],
        edges: ["instance.schema.table > instance.schema.table"],
        tests: ["table no_null_values id passed", "table row_count_equal_to passed"],
      },
    ],
  ])("the edge case %s", async (name, expected) => {
    expect(await load(`edge-cases/event_${name}.json`)).toEqual({ ...NOTHING, ...expected });
  });

  test("a time without a zone is in UTC", () => {
    const [event] = eventsIn("edge-cases/event_required_no_timezone.json");
    expect(iso(reportReaders.lineageEvent(event).at)).toBe("2020-12-28T19:51:01.641Z");
  });
});

describe.skipIf(!hasTestData)("real Great Expectations results", () => {
  async function upload(path, mapping) {
    const { catalog } = await healthUnderTest();
    const json = JSON.parse(readFileSync(testData("great-expectations", path), "utf8"));
    const answer = await receiveValidation(asSeenBy(catalog, ADMINISTRATOR), reportReaders, json, {
      namespace: "bigquery",
      ...mapping,
    });
    const failures = rowsOf(
      catalog,
      `select name, "column", failing_rows, tests.at from tests join test_results on test_id = id where tests.outcome = 'failed'`,
    );
    return { answer, failures, text: databaseText(catalog) };
  }

  test("0.17 on a dataframe", async () => {
    const path = "v0.17/pandas-training.json";
    await expect(upload(path, {})).rejects.toThrow(/names no table. Map "training"/);
    const { answer, failures, text } = await upload(path, { tables: { training: "p.d.images" } });
    expect(answer).toEqual({ table: "p.d.images", results: 5, failed: 1 });
    expect(failures).toEqual([
      ["expect_column_values_to_be_unique", "Image_id", 280, Date.parse("2023-10-20T22:16:42.224Z")],
    ]);
    expect(text).not.toMatch(/tensor\(|Iscrowd/);
  });

  test("1.2 on a table with no schema", async () => {
    const path = "v1.2/postgres-taxi.json";
    await expect(upload(path, {})).rejects.toThrow(/"nyc_taxi_data" is not a table's full name/);
    const { answer, failures, text } = await upload(path, {
      namespace: "postgres://db:5432",
      project: "taxi",
      dataset: "public",
    });
    expect(answer).toEqual({ table: "taxi.public.nyc_taxi_data", results: 2, failed: 1 });
    expect(failures).toEqual([
      ["expect_column_values_to_be_between", "fare_amount", 14, Date.parse("2024-10-30T15:00:56.985Z")],
    ]);
    expect(text).not.toMatch(/-5\.5|-0\.01/);
  });
});
