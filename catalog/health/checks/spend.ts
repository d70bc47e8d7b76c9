import { dailySpend } from "#catalog/cost";
import type { Catalog } from "#catalog/store";
import { formatBytes } from "#catalog/util/format.ts";
import { startOfDay } from "#catalog/util/time.ts";
import type { HealthFinding } from "./finding.ts";

/** Yesterday is checked too, as today's total starts from zero. Passing the limit raises a separate alert. */
export function checkSpend(catalog: Catalog): HealthFinding[] {
  const { limitBytes, days } = dailySpend(catalog, 2);
  const [highest] = days.toSorted((a, b) => b.bytes - a.bytes);
  if (limitBytes === null || !highest) return [];
  if (highest.bytes < (limitBytes * catalog.settings.health.spendWarningPercent) / 100) return [];
  const isOver = highest.bytes > limitBytes;
  return [
    {
      key: isOver ? "over" : "near",
      severity: isOver ? "red" : "amber",
      title: `Queries ${isOver ? "passed" : "came near"} the daily limit`,
      detail: `They scanned ${formatBytes(highest.bytes)} on ${highest.day}, against a limit of ${formatBytes(limitBytes)}.`,
      since: startOfDay(highest.day),
    },
  ];
}
