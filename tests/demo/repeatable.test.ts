import { beforeAll, expect, test } from "vitest";
import { DAY, HOUR } from "#catalog/util/time.ts";
import { demoFiles, NOW, nameOf } from "./read-demo.ts";

let files;
beforeAll(async () => {
  files = await demoFiles({ now: NOW });
});

const timeOf = (line) => JSON.parse(line).creation_time;
const firstDifference = (a, b) => a.find((line, index) => line !== b[index]) ?? b[a.length];

test("any time of one day gives the same files", async () => {
  const evening = await demoFiles({ now: NOW + 14 * HOUR });
  for (const file of ["datasets", "tables", "jobs"]) {
    expect(firstDifference(evening[file], files[file])).toBeUndefined();
  }
  expect(evening.coverage).toBe(files.coverage);
});

test("a later day keeps the past, and loses only tables that were due to go", async () => {
  const then = NOW + 40 * DAY;
  const later = await demoFiles({ now: then });
  const start = JSON.parse(later.coverage)[0].from;
  const end = JSON.parse(files.coverage)[0].to;
  const shared = ({ jobs }) => jobs.filter((line) => timeOf(line) >= start && timeOf(line) < end);
  expect(shared(later).length).toBeGreaterThan(50_000);
  expect(firstDifference(shared(later), shared(files))).toBeUndefined();

  const kept = new Set(later.tables.map((line) => JSON.parse(line).id));
  const lostEarly = files.tables
    .map((line) => JSON.parse(line))
    .filter((table) => !kept.has(table.id) && !(Number(table.expirationTime) < then))
    .map((table) => nameOf(table.tableReference));
  expect(lostEarly).toEqual([
    "orrery-raw.raw_ga4.events_intraday_20270101",
    "orrery-raw.raw_ga4.events_intraday_20270102",
  ]);
  expect(later.datasets).toEqual(files.datasets);
});

test("the log stays small years from now", async () => {
  const { jobs } = await demoFiles({ now: Date.parse("2031-06-15") });
  expect(jobs.length).toBeLessThan(100_000);
});
