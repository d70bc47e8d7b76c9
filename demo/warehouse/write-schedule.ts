// When each table is written. The job log and the tables' own timestamps both follow from this.
import { DAY, HOUR, startOfDay } from "#catalog/util/time.ts";
import { isDue } from "./calendar.ts";
import { Random } from "./random.ts";
import type { Writer } from "./table-spec.ts";
import type { DemoTable } from "./warehouse.ts";

// The log ends at midnight UTC, so pipelines run late in the day to leave their tables fresh.
const STARTING_HOUR: Record<Writer, number> = {
  stream: 0,
  hand: 14,
  copy: 17,
  load: 20,
  dbt: 21,
  "dbt-incremental": 21,
  script: 22.5,
  "scheduled-query": 22.5,
  refresh: 22.5,
};
// Tables take turns in the order of their declaration, which builds parents first.
const TURN = 30_000;
const TURNS = 170;
const FAILURE_RATE = 0.004;

export const writeTime = (table: DemoTable, day: number): number =>
  day + STARTING_HOUR[table.writer ?? "hand"] * HOUR + (table.position % TURNS) * TURN;

export function isWrittenOn(table: DemoTable, day: number): boolean {
  if (day <= table.createdOn) return day === table.createdOn;
  return day <= table.lastWrittenOn && isDue(table.every ?? "once", day);
}

export function writeFails(table: DemoTable, day: number, seed: number): boolean {
  if (table.failingSince && day >= startOfDay(table.failingSince)) return true;
  const canFail = table.every === "day" && table.writer?.startsWith("dbt") && day > table.createdOn;
  return Boolean(canFail) && new Random(seed, day, table.name).chance(FAILURE_RATE);
}

/** The time of the last write that succeeded before today. */
export function lastWriteTime(table: DemoTable, today: number, seed: number): number {
  if (table.writer === "stream") return Math.min(today, table.lastWrittenOn);
  let day = Math.min(today - DAY, table.lastWrittenOn);
  while (day > table.createdOn && (!isWrittenOn(table, day) || writeFails(table, day, seed))) day -= DAY;
  return writeTime(table, day);
}
