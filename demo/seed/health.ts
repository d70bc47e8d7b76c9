// What the demo company's Airflow and Great Expectations have reported on the last nights.

import { asSeenBy, matchAssets } from "#catalog/access";
import {
  checkTests,
  evaluateHealth,
  receiveEvents,
  receiveValidation,
  reconcile,
  type WatchedSource,
} from "#catalog/health";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import type { ReportReaders } from "#catalog/model/lineage-event.ts";
import { BIGQUERY } from "#catalog/model/names.ts";
import { type Catalog, recordSize } from "#catalog/store";
import { DAY, dayOf, HOUR, MINUTE, startOfDay } from "#catalog/util/time.ts";
import { write } from "#db/write.ts";
import { PROJECTS, SHOWCASE } from "../warehouse/company.ts";
import { earlier } from "./past.ts";

const NIGHTS = 20;
const raw = (name: string) => `${PROJECTS.raw}.${name}`;

const SHRUNKEN = raw("raw_ads.social_ads");
const LOADS = [raw("raw_ads.search_ads"), SHRUNKEN, SHOWCASE.failingLoad];

/** Nights are told apart by their date, so that seeding again tomorrow changes nothing of the past. */
const isEvery = (nights: number, day: number) => (day / DAY) % nights === 0;

function loadEvents(table: string, turn: number, day: number) {
  const task = table.slice(table.lastIndexOf(".") + 1);
  const attempts =
    table === SHOWCASE.failingLoad ? ["FAIL"] : isEvery(7 + turn, day) ? ["FAIL", "COMPLETE"] : ["COMPLETE"];
  return attempts.flatMap((ending, retries) => {
    const startedAt = day + 20 * HOUR + (turn * 3 + retries * 10) * MINUTE;
    const event = (eventType: string, at: number) => ({
      eventType,
      eventTime: new Date(at).toISOString(),
      run: {
        runId: `${task}-${dayOf(day)}-${retries}`,
        facets: { airflow: { taskInstance: { try_number: retries + 1 } } },
      },
      job: { namespace: "airflow", name: `ad_reports.load_${task}` },
      inputs: [{ namespace: "gs://orrery-landing", name: `ads/${task}` }],
      outputs: [{ namespace: BIGQUERY, name: table }],
    });
    return [event("START", startedAt), event(ending, startedAt + (2 + turn) * MINUTE)];
  });
}

function orderChecks(day: number, hasNulls: boolean) {
  const expectation = (type: string, column: string, unexpected_count = 0) => ({
    success: unexpected_count === 0,
    expectation_config: { type, kwargs: { column } },
    result: { unexpected_count },
  });
  return {
    suite_name: "orders",
    meta: { run_id: { run_time: new Date(day + 23 * HOUR).toISOString() } },
    results: [
      expectation("expect_column_values_to_be_unique", "order_id"),
      expectation("expect_column_values_to_not_be_null", "customer_id", hasNulls ? 41 : 0),
    ],
  };
}

export async function seedHealth(
  catalog: Catalog,
  sources: WatchedSource[],
  reportReaders: ReportReaders,
): Promise<void> {
  const [shrunken] = matchAssets(asSeenBy(catalog, ADMINISTRATOR), SHRUNKEN);
  if (!shrunken) return;
  const today = startOfDay(dayOf(catalog.now()));
  for (let nightsAgo = NIGHTS; nightsAgo > 0; nightsAgo--) {
    const day = today - nightsAgo * DAY;
    const morningAfter = earlier(catalog, nightsAgo - 1);
    const events = LOADS.flatMap((table, turn) => loadEvents(table, turn, day));
    await receiveEvents(asSeenBy(morningAfter, ADMINISTRATOR), reportReaders, events);
    const mapping = { namespace: BIGQUERY, table: SHOWCASE.orders };
    const checks = orderChecks(day, nightsAgo > 1 && isEvery(13, day));
    await receiveValidation(asSeenBy(morningAfter, ADMINISTRATOR), reportReaders, checks, mapping);
    await reconcile(morningAfter, "tests", await checkTests(morningAfter));

    const before = (size: number | null) => size && Math.round(size * (1.8 - nightsAgo / 500));
    const size = { rowCount: before(shrunken.rowCount), sizeBytes: before(shrunken.sizeBytes) };
    await write(catalog.db, () => recordSize(earlier(catalog, nightsAgo), shrunken.id, size));
  }
  await evaluateHealth(catalog, sources);
}
