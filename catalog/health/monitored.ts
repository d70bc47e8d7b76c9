// Whether each signal has anything to judge by. Without that, the lack of an alert means nothing.

import type { VisibleCatalog } from "#catalog/access";
import type { Signal } from "#catalog/model/signals.ts";
import { dayOf } from "#catalog/util/time.ts";
import { ignoredBefore } from "./checks/finding.ts";

const CRAWLED = "assets.status = 'present' and assets.kind in ('table', 'family')";
const EARLIER_SIZE = `size_history cross join assets on assets.id = asset_id where ${CRAWLED} and day < :today`;
const LOGGED_WRITE = `usage_days cross join usage_activity on day_id = usage_days.id
  cross join usage_patterns on usage_patterns.id = pattern_id where day >= :firstDay and target_id is not null`;

/** Any row of any of these will do. Results count only while they are recent. */
const EVIDENCE: Record<Exclude<Signal, "spend">, string[]> = {
  crawls: ["crawl_runs"],
  freshness: [
    "freshness_results where at >= :since and outcome <> 'skipped'",
    `freshness_limits cross join lineage_nodes using (name_id) cross join assets on assets.id = node where ${CRAWLED}`,
    `${LOGGED_WRITE} and :learns`,
    `${EARLIER_SIZE} and :learns`,
  ],
  volume: [EARLIER_SIZE],
  tests: ["tests where at >= :since and outcome <> 'skipped'"],
  runs: ["pipeline_runs where at >= :since", LOGGED_WRITE],
  drift: [
    "declared_nodes cross join assets on assets.id = asset_id where assets.status in ('present', 'missing')",
  ],
  upstream: ["definitions"],
};

export function isMonitored(catalog: VisibleCatalog, signal: keyof typeof EVIDENCE): boolean {
  const since = ignoredBefore(catalog);
  const learns = Number(catalog.settings.health.freshness.learn);
  const values = { since, learns, firstDay: dayOf(since), today: dayOf(catalog.now()) };
  return EVIDENCE[signal].some((rows) => catalog.db.$prepare(`select 1 from ${rows} limit 1`).get(values));
}
