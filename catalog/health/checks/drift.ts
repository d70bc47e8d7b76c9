import { count, eq, min, sql } from "drizzle-orm";
import type { Catalog } from "#catalog/store";
import { countOf } from "#catalog/util/format.ts";
import { drift } from "#db/schema/declared.ts";
import { assets } from "#db/schema/inventory.ts";
import type { HealthFinding } from "./finding.ts";

/** One finding for each dataset, as one deployment that went wrong makes many tables drift. */
export function checkDrift(catalog: Catalog): HealthFinding[] {
  return catalog.db
    .select({
      node: assets.datasetId,
      project: assets.project,
      dataset: assets.dataset,
      total: count(),
      errors: sql<number>`sum(${drift.severity} = 'error')`,
      since: min(drift.since),
    })
    .from(drift)
    .crossJoin(assets)
    .where(eq(assets.id, drift.assetId))
    .groupBy(assets.datasetId)
    .all()
    .map(({ total, errors, since, ...dataset }) => ({
      key: `${dataset.node}`,
      subject: { ...dataset, shortName: "" },
      severity: errors > 0 ? "red" : "amber",
      title: `${dataset.dataset} differs from what is declared`,
      detail: `The warehouse and the code disagree in ${countOf(total, "place")}.`,
      since: since ?? catalog.now(),
    }));
}
