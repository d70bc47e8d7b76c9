import { onTestFinished } from "vitest";
import { asSeenBy } from "#catalog/access";
import { evaluateHealth, listAlerts, receiveEvent } from "#catalog/health";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { closeCatalog, saveRun, startRun } from "#catalog/store";
import { storeHealthRecord } from "#catalog/store/reports/health-records.ts";
import { DAY } from "#catalog/util/time.ts";
import { reportReaders } from "#crawler/report-readers.ts";
import { crawl, refOf } from "#tests/lineage/support.ts";
import { emptyCatalog } from "#tests/support/catalog.ts";

/** A Tuesday. */
export const NOW = Date.parse("2026-06-30T12:00:00Z");

export const iso = (time) => new Date(time).toISOString();

/** `a` is `p.d.a` in BigQuery. */
export const named = (name, extra = {}) => ({
  namespace: "bigquery",
  name: name.includes(".") ? name : `p.d.${name}`,
  ...extra,
});

export function runEvent(
  eventType,
  { run = "r1", job = "load", at = NOW, inputs = [], outputs = [], facets = {}, sql = undefined } = {},
) {
  const dataset = (it) => (typeof it === "string" ? named(it) : it);
  return {
    eventType,
    eventTime: iso(at),
    run: { runId: run, facets },
    job: { namespace: "airflow", name: job, facets: { sql: sql && { query: sql } } },
    inputs: inputs.map(dataset),
    outputs: outputs.map(dataset),
  };
}

export const send = async (catalog, ...events) => {
  for (const event of events) await receiveEvent(asSeenBy(catalog, ADMINISTRATOR), reportReaders, event);
};

export const openAlerts = (catalog, caller = ADMINISTRATOR) =>
  listAlerts(asSeenBy(catalog, caller), { state: "open", offset: 0, limit: 100 }).items;

export const rowsOf = (catalog, sql) => catalog.db.$client.prepare(sql).raw().all();

/** A catalog whose clock stands at `NOW` until `pass` moves it. */
export async function healthUnderTest(settings = {}, sources = [{ name: "warehouse" }]) {
  const catalog = await emptyCatalog(settings);
  let now = NOW;
  catalog.now = () => now;
  onTestFinished(() => closeCatalog(catalog));

  /** Evaluates, and returns the open alerts as `severity title`. */
  async function evaluate() {
    await evaluateHealth(catalog, sources);
    return openAlerts(catalog).map(({ severity, title }) => `${severity} ${title}`);
  }
  async function endCrawl(outcome = "complete") {
    const run = await startRun(catalog, { source: "warehouse", trigger: "command", fullSweep: false });
    await saveRun(catalog, { ...run, outcome, endedAt: now });
  }
  return {
    catalog,
    evaluate,
    endCrawl,
    pass(days) {
      now += Math.round(days * DAY);
    },
    async list(records, options = {}) {
      await crawl(catalog, records, options);
      await endCrawl();
    },
    report(table, outcome, { key = "unique", at = now } = {}) {
      const result = { type: "test-result", tool: "dbt", table: refOf(table), key, name: key, at, outcome };
      storeHealthRecord(catalog, "dbt", result);
    },
    messages: () =>
      rowsOf(catalog, "select recipient, message from inbox where key like 'alerts:%' order by id").map(
        ([to, message]) => ({ to, ...JSON.parse(message) }),
      ),
  };
}

/** Every stored edge, as `from > to` or `from:column > to:column flow`, whether or not its ends are assets. */
export function storedEdges(catalog, { columns = false } = {}) {
  const nameOf = (alias) =>
    `ltrim(${alias}.project || '.' || ${alias}.dataset || '.', '.') || ${alias}.table_name`;
  return rowsOf(
    catalog,
    `select ${nameOf("parent")}, ${nameOf("child")}, column_use from derivation_parents
     join derivations on derivations.id = derivation_id
     join lineage_names as parent on parent.id = name_id join lineage_names as child on child.id = target_id`,
  )
    .flatMap(([from, to, use]) =>
      columns
        ? JSON.parse(use).edges.map(([a, b, flow]) => `${from}:${a} > ${to}:${b} ${flow}`)
        : `${from} > ${to}`,
    )
    .sort();
}

export const storedRuns = (catalog) =>
  rowsOf(catalog, "select name, outcome from pipeline_runs join pipeline_jobs on pipeline_jobs.id = job_id")
    .map((row) => row.join(" "))
    .sort();

export const storedTests = (catalog) =>
  rowsOf(
    catalog,
    `select table_name, name, "column", outcome from tests join lineage_names on lineage_names.id = name_id`,
  )
    .map((row) => row.filter(Boolean).join(" "))
    .sort();

/** All that the database file and its log hold, as text. */
export const databaseText = (catalog) => catalog.db.$client.serialize().toString("latin1");
