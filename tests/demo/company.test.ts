import { beforeAll, describe, expect, test } from "vitest";
import { familyNameOf } from "#catalog/model/shards.ts";
import { DAY, dayOf } from "#catalog/util/time.ts";
import { PEOPLE, PROJECTS, SERVICE_ACCOUNTS, SHOWCASE } from "#demo/warehouse/company.ts";
import { demoFiles, NOW, nameOf, parseDemo } from "./read-demo.ts";

let datasets, tables, jobs, coverage, families;
beforeAll(async () => {
  ({ datasets, tables, jobs, coverage } = parseDemo(await demoFiles({ now: NOW })));
  families = new Set([...tables.keys()].map(familyNameOf));
});

const timeOf = (job) => Date.parse(job.creation_time);
const daysAgo = (job) => (NOW - timeOf(job)) / DAY;
const isHidden = (id) => id.dataset_id.startsWith("_");
const inputsOf = (job) => [...job.referenced_tables, ...(job.source_tables ?? [])];
const writesTo = (name) =>
  jobs.filter((job) => job.destination_table && !job.error_result && nameOf(job.destination_table) === name);
const datasetOf = (name) =>
  datasets.find(({ datasetReference: id }) => name.startsWith(`${id.projectId}.${id.datasetId}.`));
const distinct = (values) => [...new Set(values)].sort();

/** By reference or, as for cache hits, by text; not counting the table's own builds and tests. */
const readsOf = (name) =>
  jobs.filter(
    (job) =>
      (inputsOf(job).some((id) => nameOf(id) === name) ||
        (job.cache_hit && job.query.includes(`${name}\``))) &&
      !(job.destination_table && nameOf(job.destination_table) === name) &&
      !job.query?.includes('"node_id": "test.'),
  );

function fieldOf({ table, column }) {
  const resource = tables.get(table.replace("*", "20261201"));
  return column
    .split(".")
    .reduce((parent, name) => parent.fields.find((f) => f.name === name), resource.schema);
}

describe("the inventory", () => {
  test("has a few hundred assets of every type, in two regions", () => {
    const assets = distinct([...tables.keys()].map((name) => familyNameOf(name) ?? name));
    expect(assets.length).toBeGreaterThan(200);
    expect(tables.get(SHOWCASE.authorizedView).type).toBe("VIEW");
    expect(tables.get(SHOWCASE.materializedView).type).toBe("MATERIALIZED_VIEW");
    expect(tables.get(SHOWCASE.external).type).toBe("EXTERNAL");
    expect(tables.get(SHOWCASE.snapshot).type).toBe("SNAPSHOT");
    expect(nameOf(tables.get(SHOWCASE.clone).cloneDefinition.baseTableReference)).toBe(SHOWCASE.orders);
    expect(distinct(datasets.map(({ location }) => location))).toEqual(["EU", "US"]);
    expect(distinct(datasets.map((d) => d.storageBillingModel))).toEqual(["LOGICAL", "PHYSICAL"]);
  });

  test("holds every showcase asset and column", () => {
    const names = Object.values(SHOWCASE).flat();
    const exists = (name) =>
      tables.has(name) || families.has(name) || datasetOf(`${name}.`)?.id === name.replace(".", ":");
    expect(names.filter((name) => !(name.column ? fieldOf(name) : exists(name)))).toEqual([]);
  });

  test("refers only to tables and columns that exist", () => {
    for (const [name, table] of tables) {
      const { primaryKey, foreignKeys = [] } = table.tableConstraints ?? {};
      const columns = table.schema.fields.map((field) => field.name);
      const named = [
        table.timePartitioning?.field ?? [],
        table.clustering?.fields ?? [],
        primaryKey?.columns ?? [],
        foreignKeys.map((key) => key.columnReferences[0].referencingColumn),
      ];
      expect(columns, name).toEqual(expect.arrayContaining(named.flat()));
      expect(distinct(columns), name).toHaveLength(columns.length);
      expect(table.location, name).toBe(datasetOf(name).location);
      for (const { referencedTable, columnReferences } of foreignKeys) {
        const target = tables.get(nameOf(referencedTable));
        expect(target.tableConstraints.primaryKey.columns).toEqual([columnReferences[0].referencedColumn]);
      }
    }
  });

  test("spells counts and times as REST does, and has none in the future", () => {
    for (const [name, table] of tables) {
      const numbers = Object.entries(table).filter(([key]) => /^num|Time$/.test(key));
      for (const [key, value] of numbers) expect(value, `${name} ${key}`).toMatch(/^\d+$/);
      expect(Number(table.creationTime), name).toBeLessThanOrEqual(Number(table.lastModifiedTime));
      expect(Number(table.lastModifiedTime), name).toBeLessThanOrEqual(NOW);
    }
  });

  test("gives early event shards an older schema", () => {
    const columns = (day) =>
      tables.get(SHOWCASE.events.replace("*", day)).schema.fields.map(({ name }) => name);
    expect(columns("20261201")).toContain("privacy_info");
    expect(columns("20241201")).not.toContain("privacy_info");
  });

  test("lets a protected column leak, and authorizes a view of the sensitive dataset", () => {
    expect(fieldOf(SHOWCASE.protectedColumn).policyTags.names).toHaveLength(1);
    expect(fieldOf(SHOWCASE.leakedColumn).policyTags).toBeUndefined();
    const views = datasetOf(SHOWCASE.salaries).access.flatMap(({ view }) => (view ? nameOf(view) : []));
    expect(views).toEqual([SHOWCASE.authorizedView]);
  });
});

describe("the job log", () => {
  test("covers every day of 25 months up to today, in every project and region", () => {
    expect(coverage.filter(({ log }) => log !== "audit")).toHaveLength(6);
    expect(distinct(coverage.map(({ from, to }) => `${from} ${to}`))).toEqual([
      "2024-12-01T00:00:00.000Z 2027-01-02T00:00:00.000Z",
    ]);
    const days = distinct(jobs.map((job) => dayOf(timeOf(job))));
    expect([days[0], days.at(-1), days.length]).toEqual(["2024-12-01", "2027-01-01", 762]);
    expect(jobs.filter((job) => job.end_time < job.start_time || job.end_time > coverage[0].to)).toEqual([]);
    expect(jobs.length).toBeGreaterThan(60_000);
    expect(jobs.length).toBeLessThan(100_000);
    expect(new Set(jobs.map((job) => job.job_id)).size).toBe(jobs.length);
  });

  test("names only tables that exist or have expired, and never a view as read", () => {
    const written = jobs.flatMap((job) => job.destination_table ?? []).filter((id) => !isHidden(id));
    const read = jobs.flatMap(inputsOf).filter((id) => !isHidden(id));
    const unknown = distinct([...written, ...read].map(nameOf)).filter(
      (name) => !tables.has(name) && !families.has(name) && !datasetOf(name).defaultTableExpirationMs,
    );
    expect(unknown).toEqual([]);
    expect(distinct(read.map(nameOf)).filter((name) => tables.get(name)?.type === "VIEW")).toEqual([]);
  });

  test("reads no table before it was made, nor two regions at once", () => {
    const made = new Map([...tables].map(([name, table]) => [name, Number(table.creationTime)]));
    for (const job of jobs.filter((job) => job.destination_table)) {
      const name = nameOf(job.destination_table);
      made.set(name, Math.min(made.get(name) ?? NOW, timeOf(job)));
    }
    // A table that is replaced every week or month may be read before the log shows it being made.
    const isReplacedEarly = (name) =>
      writesTo(name).length > 1 && made.get(name) < timeOf(jobs[0]) + 32 * DAY;
    const early = jobs.flatMap((job) =>
      inputsOf(job)
        .map(nameOf)
        .filter((name) => timeOf(job) < made.get(name)),
    );
    expect(distinct(early).filter((name) => !isReplacedEarly(name))).toEqual([]);

    const regionsOf = (job) =>
      distinct(inputsOf(job).flatMap((id) => tables.get(nameOf(id))?.location ?? []));
    expect(jobs.filter((job) => regionsOf(job).length > 1)).toEqual([]);
  });

  test("agrees with the tables about their last write", () => {
    for (const name of [SHOWCASE.orders, SHOWCASE.revenue, SHOWCASE.failingLoad, SHOWCASE.abandoned]) {
      expect(timeOf(writesTo(name).at(-1)), name).toBe(Number(tables.get(name).lastModifiedTime));
    }
  });

  test("has every kind of job", () => {
    expect(distinct(jobs.map((job) => job.job_type))).toEqual(["COPY", "EXTRACT", "LOAD", "QUERY"]);
    expect(distinct(jobs.map((job) => job.statement_type))).toEqual(
      expect.arrayContaining([
        "CREATE_TABLE_AS_SELECT",
        "CREATE_VIEW",
        "INSERT",
        "MERGE",
        "SCRIPT",
        "SELECT",
      ]),
    );
    expect(distinct(jobs.flatMap((job) => job.labels.map(({ key }) => key)))).toEqual(
      expect.arrayContaining([
        "airflow-dag",
        "dbt_invocation_id",
        "looker-context-user_id",
        "looker_studio_report_id",
      ]),
    );
    expect(jobs.some((job) => job.job_id.includes("materialized_view_refresh"))).toBe(true);
    expect(jobs.some((job) => job.project_id === PROJECTS.bi && job.query.includes("tableau-query"))).toBe(
      true,
    );
  });

  test("lists no tables for cache hits and failures", () => {
    for (const kind of ["cache_hit", "error_result"]) {
      const some = jobs.filter((job) => job[kind]);
      expect(some.length).toBeGreaterThan(100);
      expect(some.filter((job) => job.referenced_tables.length > 0 || job.total_bytes_billed > 0)).toEqual(
        [],
      );
    }
  });

  test("repeats the children's totals in a script's parent", () => {
    const parent = jobs.findLast((job) => job.statement_type === "SCRIPT");
    const children = jobs.filter((job) => job.parent_job_id === parent.job_id);
    expect(children).toHaveLength(3);
    expect(children.reduce((sum, job) => sum + job.total_bytes_billed, 0)).toBe(parent.total_bytes_billed);
    expect(children[2].referenced_tables).toEqual([children[0].destination_table]);
  });

  test("shows nobody at work after leaving", () => {
    for (const { email, leftOn } of Object.values(PEOPLE).filter((person) => person.leftOn)) {
      const lastDay = dayOf(timeOf(jobs.findLast((job) => job.user_email === email)));
      expect(lastDay <= leftOn, email).toBe(true);
    }
  });
});

describe("for cleanup there is", () => {
  test("what nobody reads", () => {
    expect(readsOf(SHOWCASE.neverRead)).toEqual([]);
    expect(readsOf(SHOWCASE.datedBackup)).toEqual([]);
    expect(daysAgo(readsOf(SHOWCASE.abandoned).at(-1))).toBeGreaterThan(365);
  });

  test("a dead chain that is still rebuilt every night", () => {
    SHOWCASE.deadChain.forEach((name, index) => {
      const recent = readsOf(name).filter((job) => daysAgo(job) < 365);
      expect(distinct(recent.map((job) => nameOf(job.destination_table)))).toEqual(
        SHOWCASE.deadChain.slice(index + 1, index + 2),
      );
      expect(daysAgo(writesTo(name).at(-1))).toBeLessThan(1);
    });
  });

  test("a table that only a dashboard refresh reads, and one that is only extracted", () => {
    const readers = readsOf(SHOWCASE.dashboardRefreshOnly).map((job) => job.user_email);
    expect(distinct(readers)).toEqual([SERVICE_ACCOUNTS.tableau]);
    expect(distinct(readsOf(SHOWCASE.extractOnly).map((job) => job.job_type))).toEqual(["EXTRACT"]);
  });

  test("a quarterly reader, and yearly ones", () => {
    const visits = (name) => readsOf(name).map((job) => dayOf(timeOf(job)));
    expect(visits(SHOWCASE.readQuarterly).slice(-3)).toEqual(["2026-04-12", "2026-07-12", "2026-10-12"]);
    expect(SHOWCASE.readYearly.map(visits)).toEqual([
      ["2025-03-10", "2026-03-10"],
      ["2025-09-10", "2026-09-10"],
    ]);
  });

  test("a brand-new table, one about to expire, and a scratch dataset where nothing does", () => {
    const experiments = [...tables].flatMap(([name, table]) =>
      name.startsWith(SHOWCASE.newAndExpiring) ? table : [],
    );
    expect(experiments.some((table) => NOW - table.creationTime < 8 * DAY)).toBe(true);
    expect(experiments.some((table) => table.expirationTime - NOW < 8 * DAY)).toBe(true);
    expect(datasetOf(`${SHOWCASE.scratchWithoutExpiry}.`).defaultTableExpirationMs).toBeUndefined();
  });

  test("an account that is granted a dataset and never seen", () => {
    const account = SERVICE_ACCOUNTS.modelServing;
    expect(datasetOf(SHOWCASE.deadChain[0]).access).toContainEqual({ role: "READER", userByEmail: account });
    expect(jobs.filter((job) => job.user_email === account)).toEqual([]);
  });
});
