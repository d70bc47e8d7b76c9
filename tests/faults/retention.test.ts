import { mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { asSeenBy, sessionsUnder } from "#catalog/access";
import { keepUp } from "#catalog/background/jobs.ts";
import { editAsset } from "#catalog/curation";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { listUnansweredSearches, noteSearch, search } from "#catalog/search";
import { uploadFolderOf } from "#catalog/sources";
import { tryCrawlLock } from "#catalog/store";
import { storeHealthRecord } from "#catalog/store/reports/health-records.ts";
import { DAY } from "#catalog/util/time.ts";
import { cleanupUnderTest, old, read } from "#tests/cleanup/support.ts";
import { curating } from "#tests/curation/support.ts";
import { rowsOf, runEvent, send } from "#tests/health/support.ts";
import { emptyCatalog } from "#tests/support/catalog.ts";
import { liveThrough } from "#tests/support/clock.ts";
import { ago, covering, job, NOW } from "#tests/usage/support.ts";
import { numbered } from "./company.ts";

const STEP_DAYS = 128;
const sources = [{ name: "warehouse" }];

const tablesOf = (catalog) =>
  rowsOf(catalog, "select name from sqlite_schema where type = 'table'")
    .flat()
    .filter((name) => !/^(search_[\da-f]{12}_|sqlite_|__)/.test(name));

const countsOf = (catalog) =>
  Object.fromEntries(
    tablesOf(catalog).map((name) => [name, rowsOf(catalog, `select count(*) from ${name}`)[0][0]]),
  );

/** A company with an edit and a decision, where every `step` brings histories of each kind. */
async function busyCompany() {
  const { catalog, crawlWith, decide } = await cleanupUnderTest([old("orders"), old("unused")]);
  await editAsset(asSeenBy(catalog, ADMINISTRATOR), "orders", { owners: ["ana@example.com"] });
  await decide("keep", "unused", { reason: "Audit" });
  let days = 0;
  catalog.now = () => NOW + days * DAY;

  async function step() {
    days += STEP_DAYS;
    const jobs = numbered(`acme.shop.passing_${days}`, 60).map((into) =>
      job(`CREATE TABLE ${into} AS SELECT id FROM acme.shop.orders`, {
        reads: ["acme.shop.orders"],
        into,
        statement_type: "CREATE_TABLE_AS_SELECT",
        user_email: `visitor${days}@example.com`,
        creation_time: ago(1 - days),
      }),
    );
    const orders = old("orders", {
      numRows: `${days}`,
      schema: { fields: [{ name: `c${days}`, type: "INT64" }] },
    });
    await crawlWith([orders, old("unused")], jobs, { coverage: covering(ago(2 - days, 0), ago(-days, 0)) });
    const at = catalog.now();
    await send(catalog, runEvent("FAIL", { at, run: `r${days}`, job: `j${days}`, outputs: [`t${days}`] }));
    const table = { namespace: "bigquery", project: "acme", dataset: "shop", table: `checked_${days}` };
    for (const type of ["test-result", "freshness-result"])
      storeHealthRecord(catalog, "dbt", {
        type,
        tool: "dbt",
        table,
        key: "k",
        name: "k",
        at,
        outcome: "failed",
      });
    await sessionsUnder(catalog, "tests").start("ana@example.com", DAY);
    noteSearch(
      asSeenBy(catalog, { ...ADMINISTRATOR, id: `${days}` }),
      `zebra${days}`,
      await search(asSeenBy(catalog, ADMINISTRATOR), { q: "zebra" }),
    );
    await listUnansweredSearches(asSeenBy(catalog, ADMINISTRATOR));
  }
  return {
    catalog,
    async steps(count) {
      for (let at = 0; at < count; at++) await step();
    },
  };
}

test("the file stops growing once 25 months have passed", async () => {
  const { catalog, steps } = await busyCompany();
  const pages = () => rowsOf(catalog, "pragma page_count")[0][0];
  const atFirst = pages();
  await steps(8);
  const [counts, grown] = [countsOf(catalog), pages()];
  await steps(8);
  // Each step names a new column. People's words may still use an old name, so restrictions must know them all.
  expect(countsOf(catalog)).toEqual({ ...counts, identifiers: counts.identifiers + 8 });
  expect(pages() - grown).toBeLessThan((grown - atFirst) / 10);
});

test("a portal that never crawls empties its own histories, and keeps the job log and what people wrote", async () => {
  const { catalog, steps } = await busyCompany();
  await steps(2);
  const uploads = uploadFolderOf(catalog.dataFolder, "warehouse");
  mkdirSync(uploads, { recursive: true });
  for (const name of ["manifest.json", "killed.part"]) {
    writeFileSync(join(uploads, name), "{}");
    utimesSync(join(uploads, name), new Date(NOW), new Date(NOW));
  }
  const before = countsOf(catalog);
  liveThrough(catalog, catalog.now() + 800 * DAY);

  const endCrawl = tryCrawlLock(catalog);
  await keepUp(catalog, sources);
  expect(countsOf(catalog)).toEqual(before);
  endCrawl();
  await keepUp(catalog, sources);

  const after = countsOf(catalog);
  const emptied = `asset_events coverage_history freshness_results inbox outbox pipeline_jobs pipeline_runs
    run_tables sessions test_results tests unanswered_searches`;
  for (const name of emptied.split(/\s+/)) expect([before[name] > 0, after[name]], name).toEqual([true, 0]);
  for (const name of ["edits", "curated_values", "cleanup_log", "cleanup_cases", "assets", "usage_activity"])
    expect(after[name], name).toBe(before[name]);
  expect(after.crawl_runs).toBe(1);
  expect(rowsOf(catalog, "select id from lineage_names where table_name like 'checked%'")).toEqual([]);
  expect(readdirSync(uploads)).toEqual(["manifest.json"]);
});

test("a table that went over 25 months ago keeps its page and people's words, and can come back", async () => {
  const withColumn = (name, facts = {}) =>
    old(name, { schema: { fields: [{ name: `${name}_id`, type: "INT64" }] }, ...facts });
  const view = { query: "SELECT id AS scratch_id FROM acme.shop.orders", useLegacySql: false };
  const scratch = withColumn("scratch", { type: "VIEW", view, description: "A trial" });
  const { catalog, crawlWith } = await cleanupUnderTest([old("orders"), scratch, withColumn("explained")]);
  const { edit, show } = curating(catalog);
  await edit("scratch", { tags: ["trial"] });
  await edit("explained", { columns: [{ path: "explained_id", description: "Ours" }] });
  const crawlAfter = (days, ...tables) => {
    catalog.now = () => NOW + days * DAY;
    const coverage = covering(ago(1 - days), ago(-days));
    return crawlWith([old("orders"), ...tables], [read("busy", -days)], { coverage });
  };
  const tracesOfScratch = () =>
    ["records where facts", "schemas where columns", "derivation_texts where sql"].map(
      (rows) => rowsOf(catalog, `select count(*) from ${rows} like '%scratch_id%'`)[0][0],
    );

  await crawlAfter(1);
  await crawlAfter(700);
  expect(tracesOfScratch()).toEqual([1, 1, 1]);
  await crawlAfter(800);
  await crawlAfter(801);
  expect(tracesOfScratch()).toEqual([0, 0, 0]);
  expect(show("scratch")).toMatchObject({
    status: "missing",
    description: "A trial",
    tags: ["trial"],
    columns: [],
  });
  expect(show("explained").columns).toMatchObject([{ description: "Ours" }]);

  await crawlAfter(802, scratch);
  expect(tracesOfScratch()).toEqual([1, 1, 1]);
  expect(show("scratch")).toMatchObject({ status: "present", columns: [{ path: "scratch_id" }] });
});

test("the manual says how long every table is kept", async () => {
  const manual = readFileSync(new URL("../../docs/reference/limits.md", import.meta.url), "utf8");
  expect(tablesOf(await emptyCatalog()).filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
