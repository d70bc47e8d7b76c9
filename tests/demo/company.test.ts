import { beforeAll, describe, expect, test } from "vitest";
import { familyNameOf } from "#catalog/model/shards.ts";
import { DAY, dayOf } from "#catalog/util/time.ts";
import { SHOWCASE } from "#demo/warehouse/company.ts";
import { demoFiles, NOW, nameOf, parseDemo } from "./read-demo.ts";

let datasets, tables, jobs, coverage, families;
beforeAll(async () => {
  ({ datasets, tables, jobs, coverage } = parseDemo(await demoFiles({ now: NOW })));
  families = new Set([...tables.keys()].map(familyNameOf));
});

const timeOf = (job) => Date.parse(job.creation_time);
const isHidden = (id) => id.dataset_id.startsWith("_");
const inputsOf = (job) => [...job.referenced_tables, ...(job.source_tables ?? [])];
const writesTo = (name) =>
  jobs.filter((job) => job.destination_table && !job.error_result && nameOf(job.destination_table) === name);
const datasetOf = (name) =>
  datasets.find(({ datasetReference: id }) => name.startsWith(`${id.projectId}.${id.datasetId}.`));
const distinct = (values) => [...new Set(values)].sort();

function fieldOf({ table, column }) {
  const resource = tables.get(table.replace("*", "20261201"));
  return column
    .split(".")
    .reduce((parent, name) => parent.fields.find((f) => f.name === name), resource.schema);
}

describe("the inventory", () => {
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

  test("lists no tables for cache hits and failures", () => {
    for (const kind of ["cache_hit", "error_result"]) {
      const some = jobs.filter((job) => job[kind]);
      expect(some.length).toBeGreaterThan(100);
      expect(some.filter((job) => job.referenced_tables.length > 0 || job.total_bytes_billed > 0)).toEqual(
        [],
      );
    }
  });
});
