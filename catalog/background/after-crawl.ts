// What the catalog works out once a crawl has stored its facts.

import { updateAlternatives } from "#catalog/alternatives";
import { updateCleanup } from "#catalog/cleanup";
import { updateConventions } from "#catalog/conventions";
import { updateCostAdvice, updateSpend } from "#catalog/cost";
import { remindOfDeprecations } from "#catalog/curation";
import { type CoverageOf, updateDrift } from "#catalog/declared";
import { evaluateHealth, type WatchedSource } from "#catalog/health";
import type { Problem } from "#catalog/model/crawl.ts";
import { announceCrawlChanges } from "#catalog/notifications";
import { refreshDefinitionLineage } from "#catalog/onboarding";
import { updateSearchIndex } from "#catalog/search";
import { updatePropagation } from "#catalog/sensitivity";
import { refreshStewardshipUsage } from "#catalog/stewardship";
import type { Catalog } from "#catalog/store";
import { refreshSummaries, refreshUsage, updateDashboards } from "#catalog/usage";
import { applyRetention, daysSinceRetention } from "./retention.ts";

/** So that a daily crawl always prunes, and a frequent one seldom does. */
const RETENTION_DAYS = 0.5;

/** What the steps need from the crawler, which has the sources and the SQL analyser. */
interface Crawl {
  signal: AbortSignal;
  log: { update(change: { activity: string }): Promise<void>; addProblem(problem: Problem): void };
  coverageOf: CoverageOf;
  traceDeclared(): Promise<unknown>;
  traceLineage(): Promise<unknown>;
}

/**
 * Each step reads what the earlier ones wrote, and resumes after a crash. None starts after an interruption,
 * since verdicts and messages must not rest on half of the lineage.
 */
export async function afterSource(catalog: Catalog, crawl: Crawl): Promise<void> {
  const { signal, log, coverageOf } = crawl;
  const steps: ((catalog: Catalog, signal: AbortSignal) => Promise<unknown>)[] = [
    crawl.traceDeclared,
    refreshDefinitionLineage,
    updateDashboards,
    crawl.traceLineage,
    () => updateDrift(catalog, coverageOf),
    updatePropagation,
    refreshUsage,
    refreshSummaries,
    updateAlternatives,
    refreshStewardshipUsage,
    () => log.update({ activity: "Judging what is unused" }),
    () => updateCleanup(catalog, coverageOf),
    updateConventions,
    updateSpend,
    updateCostAdvice,
    announceCrawlChanges,
    remindOfDeprecations,
    () => log.update({ activity: "Updating search" }),
    async () => {
      for (const problem of await updateSearchIndex(catalog, signal)) log.addProblem(problem);
    },
  ];
  for (const step of steps) if (!signal.aborted) await step(catalog, signal);
}

/** Once every source has had its turn, so that the outcome of the crawls counts for the alerts. */
export async function afterAllSources(catalog: Catalog, sources: WatchedSource[], signal: AbortSignal) {
  if (!signal.aborted && daysSinceRetention(catalog) >= RETENTION_DAYS)
    await applyRetention(catalog, sources);
  if (!signal.aborted) await evaluateHealth(catalog, sources);
}
