import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { DAY, dayOf, startOfDay } from "#catalog/util/time.ts";
import { fakeWith, killMidway, projectOn } from "#tests/bigquery/support.ts";
import { generateWarehouse } from "#tests/support/generated-warehouse.ts";
import { projectWithExport, runHelios, spawnHelios, writeExport } from "#tests/support/helios.ts";
import { covering, select, shop } from "#tests/usage/support.ts";

const DAYS = 150;
const [BEFORE, AFTER] = [100, 200];

test("killing a crawl leaves each day as it was or wholly replaced, and claims none that it has not stored", async () => {
  const today = startOfDay(dayOf(Date.now()));
  const logOf = (days, jobsADay) => ({
    tables: shop(),
    coverage: covering(dayOf(today - days * DAY), dayOf(today)),
    jobs: Array.from({ length: days * jobsADay }, (_, index) => {
      const [day, person] = [1 + Math.floor(index / jobsADay), index % jobsADay];
      const creation_time = new Date(today - day * DAY + person).toISOString();
      return select("shop.orders", { creation_time, user_email: `p${person}@example.com` });
    }),
  });
  const cwd = projectWithExport(logOf(DAYS / 2, BEFORE));
  expect(await runHelios(["crawl"], { cwd })).toMatchObject({ code: 0 });
  const db = new Sqlite(join(cwd, ".helios", "helios.db"));
  const state = db.transaction(() => ({
    totals: db.prepare("select sum(runs) from usage_activity group by day_id").pluck().all(),
    coveredDays: db.prepare(`select sum("to" - "from") / ${DAY} from usage_coverage`).pluck().get(),
  }));
  function expectWholeDays() {
    const { totals, coveredDays } = state();
    expect(totals.filter((total) => total !== BEFORE && total !== AFTER)).toEqual([]);
    expect(totals.length).toBeGreaterThanOrEqual(Number(coveredDays));
    return totals;
  }

  writeExport(join(cwd, "export"), logOf(DAYS, AFTER));
  const { child, done } = spawnHelios(["crawl"], { cwd });
  while (!expectWholeDays().includes(AFTER) && child.exitCode === null)
    await new Promise((wake) => setTimeout(wake, 5));
  child.kill("SIGKILL");
  await done;
  expectWholeDays();

  expect(await runHelios(["crawl"], { cwd })).toMatchObject({ code: 0 });
  expect(state()).toEqual({ totals: Array(DAYS).fill(AFTER), coveredDays: DAYS });
  db.close();
}, 120_000);

const lastRun = async (cwd) => JSON.parse((await runHelios(["crawl", "--json"], { cwd })).stdout).runs[0];

test("after kill -9, in a first crawl or a later one, nothing is missing and the next converges", async () => {
  const fake = await fakeWith(generateWarehouse({ tables: 400, tablesPerDataset: 50 }));
  const cwd = projectOn(fake, { requestsPerSecond: 300 });
  await killMidway(fake, ["crawl"], cwd, 300);
  expect(await lastRun(cwd)).toMatchObject({
    outcome: "complete",
    tables: 400,
    missing: 0,
    unreachable: 0,
  });
  fake.reset();

  await killMidway(fake, ["crawl", "--full"], cwd, 300);
  expect(await lastRun(cwd)).toMatchObject({
    outcome: "complete",
    tables: 400,
    added: 0,
    changed: 0,
    missing: 0,
  });
  expect(fake.callsTo("tables.get")).toEqual([]);
});
