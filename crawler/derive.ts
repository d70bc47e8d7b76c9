import type { Catalog } from "#catalog/catalog.ts";
import { updateCleanup } from "#catalog/cleanup/update.ts";
import { remindOfDeprecations } from "#catalog/curation/deprecation-notices.ts";
import { updatePropagation } from "#catalog/curation/propagation/update.ts";
import { reweighStewardship } from "#catalog/curation/stewardship/refresh.ts";
import { updateDrift } from "#catalog/declared/drift/update.ts";
import { updateConventions } from "#catalog/health/conventions/update.ts";
import { updateCostAdvice } from "#catalog/health/cost/advice.ts";
import { updateSpend } from "#catalog/health/cost/spend.ts";
import { announceCrawlChanges } from "#catalog/notifications/crawl-changes.ts";
import { redrawLineage } from "#catalog/onboarding/lineage.ts";
import { updateSearchIndex } from "#catalog/search/update-index.ts";
import { refreshUsage } from "#catalog/usage/totals.ts";
import type { ConfiguredSource } from "./configured-source.ts";
import { coverageIn } from "./declared/coverage.ts";
import { traceDeclared } from "./declared/trace-declared.ts";
import { traceLineage } from "./lineage/trace-lineage.ts";
import type { RunLog } from "./run-log.ts";

/**
 * Brings everything that is worked out from the stored facts up to date. Each step reads what the earlier
 * ones wrote, and resumes after a crash.
 */
export async function derive(
  catalog: Catalog,
  log: RunLog,
  signal: AbortSignal,
  sources: ConfiguredSource[] = [],
): Promise<void> {
  await traceDeclared(catalog, signal);
  await redrawLineage(catalog);
  await traceLineage(catalog, log, signal);
  // Verdicts and messages must not rest on half of the lineage.
  if (signal.aborted) return;
  await updateDrift(catalog, coverageIn(sources));
  await updatePropagation(catalog, signal);
  if (signal.aborted) return;
  await refreshUsage(catalog);
  await reweighStewardship(catalog, signal);
  await log.update({ activity: "Judging what is unused" });
  await updateCleanup(catalog, coverageIn(sources));
  if (signal.aborted) return;
  await updateConventions(catalog);
  await updateSpend(catalog);
  await updateCostAdvice(catalog);
  await announceCrawlChanges(catalog);
  await remindOfDeprecations(catalog);
  await log.update({ activity: "Updating search" });
  for (const problem of await updateSearchIndex(catalog, signal)) log.addProblem(problem);
}
