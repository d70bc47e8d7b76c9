// Runs the audit log's queries in ZetaSQL, with each log's name replaced by its rows.
import { expect, test } from "vitest";
import { readLogCoverage } from "#catalog/usage";
import { MINUTE } from "#catalog/util/time.ts";
import { fakeWith, liveSource } from "#tests/bigquery/support.ts";
import { auditQueries } from "#tests/support/fake-bigquery/audit-log.ts";
import { answerWith } from "#tests/support/fake-bigquery/job-log.ts";
import { findOnPath } from "#tests/support/tools.ts";
import { ago, NOW, select, shop, usageUnderTest } from "#tests/usage/support.ts";
import { literalOf, strings } from "./literals.ts";
import { runInZetaSql } from "./zetasql.ts";

const JOB = {
  ...strings("job_id", "user_email", "statement_type"),
  creation_time: "TIMESTAMP",
  end_time: "TIMESTAMP",
  cache_hit: "BOOL",
  error_result: strings("reason"),
  referenced_tables: [strings("project_id", "dataset_id", "table_id")],
  total_bytes_processed: "INT64",
};
const SINK_ENTRY = {
  timestamp: "TIMESTAMP",
  _TABLE_SUFFIX: "STRING",
  resource: { labels: strings("project_id") },
  protopayload_auditlog: {
    ...strings("resourceName", "metadataJson"),
    authenticationInfo: strings("principalEmail"),
  },
};
const LOG_ANALYTICS_ENTRY = {
  timestamp: "TIMESTAMP",
  log_id: "STRING",
  resource: { labels: "JSON" },
  proto_payload: {
    audit_log: { resource_name: "STRING", metadata: "JSON", authentication_info: strings("principal_email") },
  },
};

const readAt = (time, columns = {}) =>
  select("shop.orders", { creation_time: time, end_time: time, total_bytes_processed: 10, ...columns });
const known = [ago(1, 5), ago(1, 7), ago(0, 9)].map((time) => readAt(time));
/** None of these is sure to leave an entry in the log of `acme`, and none has. */
const unsure = [
  { cache_hit: true },
  { statement_type: "MERGE" },
  { total_bytes_processed: 0 },
  { error_result: { reason: "stopped" } },
  { end_time: ago(0, 12) },
  { reads: ["shop.orders", "raw.in.t"] },
  { reads: ["_script1.t"] },
  { reads: ["region-us.JOBS"] },
].map((columns, index) => readAt(ago(1, 6), { user_email: `${index}@example.com`, ...columns }));

const read = (reason, job = undefined) => ({ tableDataRead: { reason, jobName: job && `projects/${job}` } });
const entries = [
  ...known.map(({ creation_time, job_id }) => [
    creation_time,
    "shop/tables/orders",
    read("JOB", `acme/jobs/${job_id}`),
  ]),
  ...[
    { jobChange: {} },
    read("CREATE_READ_SESSION"),
    read("CREATE_READ_SESSION"),
    read("JOB", "partner/jobs/1"),
    read("JOB", "payer/jobs/helios_cleanup_1"),
    read("MATERIALIZED_VIEW_REFRESH"),
  ].map((event) => [ago(1), "mart/tables/sales", event]),
].map(([timestamp, table, event]) => ({
  timestamp,
  _TABLE_SUFFIX: timestamp.slice(0, 10).replaceAll("-", ""),
  log_id: "cloudaudit.googleapis.com/data_access",
  resource: { labels: { project_id: "acme" } },
  protopayload_auditlog: {
    resourceName: `projects/acme/datasets/${table}`,
    authenticationInfo: { principalEmail: "spark@example.com" },
    metadataJson: JSON.stringify(event),
  },
  proto_payload: {
    audit_log: {
      resource_name: `projects/acme/datasets/${table}`,
      authentication_info: { principal_email: "spark@example.com" },
      metadata: event,
    },
  },
}));

const LOGS = [
  [/\S+INFORMATION_SCHEMA\.JOBS/, JOB, [...known, ...unsure]],
  [/`logs\.audit\S+/, SINK_ENTRY, entries],
  [/`logs\.linked\S+/, LOG_ANALYTICS_ENTRY, entries],
] as const;

function withRows(query) {
  const [name, type, rows] = LOGS.find(([name]) => name.test(query));
  return query.replace(name, () => `UNNEST(${literalOf([type], rows)})`);
}

const isAuditQuery = (sql) => auditQueries.some(({ matches }) => matches(sql));

async function crawled(fake, auditTable) {
  const usage = await usageUnderTest();
  await usage.crawlSources(liveSource(fake, { changeDetection: false, jobLog: { auditTable } }));
  return usage;
}

test.skipIf(!findOnPath("micromamba"))(
  "a sink and Log Analytics give the reads from elsewhere, and are proven by the known ones",
  async () => {
    const tables = ["logs.audit.data_access_*", "logs.linked._AllLogs"];
    // The engine is slow to start, so a rehearsal gathers the queries and it answers them all at once.
    const fake = await fakeWith(shop(), { hasAuditTable: true, jobRows: known, now: () => NOW });
    for (const table of tables) await crawled(fake, table);
    const queries = [...new Set(fake.callsTo("jobs.query").map(({ body }) => body.query))].filter(
      isAuditQuery,
    );
    const sent = await runInZetaSql(queries.map(withRows));
    fake.queryAnswerers.unshift({
      matches: isAuditQuery,
      answer: (_, { query }) => answerWith(sent[queries.indexOf(query)].map((json) => JSON.parse(json))),
    });

    for (const table of tables) {
      const usage = await crawled(fake, table);
      const added = usage.reads().filter(({ asset }) => asset === "mart.sales");
      expect(added.map(({ kind, count }) => `${kind} ${count}`).sort()).toEqual(["api-read 2", "query 1"]);
      expect(readLogCoverage(usage.catalog).filter(({ log }) => log === "audit")).toMatchObject([
        { from: Date.parse(ago(1, 5)), to: NOW - 10 * MINUTE },
      ]);
    }
  },
  600_000,
);
