import type { HealthSettings } from "#catalog/model/settings/health.ts";
import type { Catalog } from "#catalog/store";
import { formatNumber } from "#catalog/util/format.ts";
import { forEachPaced } from "#catalog/util/pacing.ts";
import { DAY, dayOf, startOfDay } from "#catalog/util/time.ts";
import { preparedFor } from "#db/queries.ts";
import { IS_READ, idRanges, withoutScratchOrDeprecated } from "./checked-tables.ts";
import { type AlertTarget, alertNameOf, type HealthFinding } from "./finding.ts";

/** Enough to hold a month's cycle of a table that is written daily. */
const COUNTS_WEIGHED = 40;
/** A new table is expected to grow fast. */
const FEWEST_COUNTS_FOR_GROWTH = 5;

type Thresholds = HealthSettings["rowCounts"];

interface Count {
  day: string;
  rows: number;
}

const statements = preparedFor((db) => ({
  resized: db.$prepare<{ from: number; to: number; firstDay: string }, AlertTarget & { isMissed: number }>(`
    select id as node, project, dataset, short_name as shortName, row_count is 0 and ${IS_READ} as isMissed from assets
    where id between :from and :to and status = 'present' and kind in ('table', 'family')
      and (select facts ->> '$.rowsEstimated' from records where records.id = record_id) is null
      and (isMissed or exists (select 1 from size_history where asset_id = assets.id and day >= :firstDay))`),
  counts: db.$prepare<[node: number], Count>(`
    select day, row_count as rows from size_history where asset_id = ? and row_count is not null
    order by day desc limit ${COUNTS_WEIGHED}`),
}));

/**
 * Sudden changes in row count, unless that is a server's estimate. After `holdDays` the new count is taken as
 * normal, but for an empty table that is still read.
 */
export async function checkVolume(catalog: Catalog): Promise<HealthFinding[]> {
  const { resized, counts } = statements(catalog.db);
  const thresholds = catalog.settings.health.rowCounts;
  const firstDay = dayOf(catalog.now() - thresholds.holdDays * DAY);
  const findings: HealthFinding[] = [];
  await forEachPaced(idRanges(catalog, "assets"), (range) => {
    const sudden = resized.all({ ...range, firstDay }).flatMap(({ isMissed, ...subject }) => {
      const isNews = ({ day, rows }: Count) => day >= firstDay || (isMissed === 1 && rows === 0);
      return judgeCounts(subject, counts.all(subject.node), isNews, thresholds) ?? [];
    });
    findings.push(...withoutScratchOrDeprecated(catalog, sudden));
  });
  return findings;
}

function judgeCounts(
  subject: AlertTarget,
  newestFirst: Count[],
  isNews: (count: Count) => boolean,
  thresholds: Thresholds,
): HealthFinding | undefined {
  const now = newestFirst[0]?.rows ?? 0;
  for (const [index, { day, rows }] of newestFirst.entries()) {
    if (!isNews({ day, rows })) break;
    const earlier = newestFirst.slice(index + 1).map(({ rows }) => rows);
    const direction = departure(rows, earlier, thresholds);
    if (!direction || departure(now, earlier, thresholds) !== direction) continue;
    const before = earlier[0] ?? 0;
    const loss =
      now === 0 ? "is suddenly empty" : `lost ${Math.floor((100 * (before - now)) / before)}% of its rows`;
    const growth = `grew to ${(now / before).toFixed(1)} times its rows`;
    return {
      key: `${subject.node}`,
      subject,
      severity: now === 0 ? "red" : "amber",
      title: `${alertNameOf(subject)} ${direction === "down" ? loss : growth}`,
      detail: `It went from ${formatNumber(before)} rows to ${formatNumber(now)}, far outside its recent range.`,
      since: startOfDay(day),
    };
  }
  return undefined;
}

/** Measured from the ends of the recent range, so a table that is often emptied and refilled stays quiet. */
function departure(rows: number, earlier: number[], { dropPercent, growthPercent, minRows }: Thresholds) {
  const [last = 0] = earlier;
  if (last < minRows) return undefined;
  const fall = 1 - dropPercent / 100;
  const hasSwung = earlier.some((count, index) => {
    const previous = earlier[index + 1] ?? count;
    return count <= previous * fall || count >= previous * (1 + growthPercent / 100);
  });
  // For a table that has grown steadily, old low counts must not widen the range.
  const floor = hasSwung ? Math.min(...earlier) : last;
  if (rows < floor && rows <= floor * fall) return "down";
  const isEstablished = earlier.length >= FEWEST_COUNTS_FOR_GROWTH;
  return isEstablished && rows >= Math.max(...earlier) * (1 + growthPercent / 100) ? "up" : undefined;
}
