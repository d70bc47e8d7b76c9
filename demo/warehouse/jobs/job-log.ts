import { LOCATIONS, PROJECTS } from "../company.ts";
import { Random } from "../random.ts";
import type { Warehouse } from "../warehouse.ts";
import { adHocQueries, firstLooks } from "./ad-hoc.ts";
import { dashboardQueries } from "./dashboards.ts";
import { dbtRuns } from "./dbt.ts";
import { jobRows } from "./job.ts";
import { routines } from "./routines.ts";
import { tableWrites } from "./writes.ts";

/** Returns a function that gives one day's rows of `INFORMATION_SCHEMA.JOBS`. */
export function jobLog(warehouse: Warehouse, seed: number): (day: number) => object[] {
  const activities = [
    tableWrites(warehouse, seed),
    dbtRuns(warehouse, seed),
    routines(warehouse),
    dashboardQueries(warehouse),
    adHocQueries(warehouse),
    firstLooks(warehouse),
  ];
  return (day) => {
    const random = new Random(seed, day);
    return activities
      .flatMap((activity) => activity(day, random))
      .sort((a, b) => a.at - b.at)
      .flatMap((job) => jobRows(job, random));
  };
}

export function coverage(from: number, to: number): object[] {
  const span = { from: new Date(from).toISOString(), to: new Date(to).toISOString() };
  return Object.values(PROJECTS).flatMap((project) => [
    ...LOCATIONS.map((location) => ({ project, location, ...span })),
    { log: "audit", project, location: "*", proven: true, ...span },
  ]);
}
