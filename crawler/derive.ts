import { updateCleanup } from "#catalog/cleanup";
import { updateConventions } from "#catalog/conventions";
import { updateCostAdvice, updateSpend } from "#catalog/cost";
import { remindOfDeprecations } from "#catalog/curation";
import { type CoverageOf, updateDrift } from "#catalog/declared";
import { announceCrawlChanges } from "#catalog/notifications";
import { redrawLineage } from "#catalog/onboarding";
import { updateSearchIndex } from "#catalog/search";
import { updatePropagation } from "#catalog/sensitivity";
import { reweighStewardship } from "#catalog/stewardship";
import type { Catalog } from "#catalog/store";
import { refreshUsage } from "#catalog/usage";
import type { ConfiguredSource } from "./configured-source.ts";
import { traceDeclared } from "./declared/trace-declared.ts";
import { traceLineage } from "./lineage/trace-lineage.ts";
import type { RunLog } from "./run-log.ts";

/** A source that cannot be opened says so in its own crawl. Here it only proves nothing absent. */
const coverageIn =
  (sources: ConfiguredSource[]): CoverageOf =>
  async (name) => {
    const source = await sources
      .find((it) => it.name === name)
      ?.open()
      .catch(() => undefined);
    return source && ((ref) => source.covers(ref));
  };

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
