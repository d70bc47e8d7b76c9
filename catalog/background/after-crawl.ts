// What the catalog works out once a crawl has stored its facts.

import { updateAlternatives } from "#catalog/alternatives";
import { updateCleanup } from "#catalog/cleanup";
import { updateConventions } from "#catalog/conventions";
import { updateCostAdvice, updateSpend } from "#catalog/cost";
import { remindOfDeprecations } from "#catalog/curation";
import { type CoverageOf, updateDrift } from "#catalog/declared";
import { evaluateHealth, reviewReports, type WatchedSource } from "#catalog/health";
import type { Problem } from "#catalog/model/crawl.ts";
import { announceCrawlChanges } from "#catalog/notifications";
import { refreshDefinitionLineage } from "#catalog/onboarding";
import { servingIndex, updateSearchIndex } from "#catalog/search";
import { updatePropagation } from "#catalog/sensitivity";
import { refreshStewardshipUsage } from "#catalog/stewardship";
import { type Catalog, latestChange } from "#catalog/store";
import { refreshDigests, refreshSummaries, refreshUsage, updateDashboards } from "#catalog/usage";
import { allowLongSteps } from "#db/write.ts";
import { FRESHNESS_FACTS, wholeCatalogWork } from "./inputs.ts";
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
  /** Runs `work`, and on a large catalog has another thread update the index meanwhile. */
  whileIndexing(work: () => Promise<void>): Promise<void>;
}

type Step = (catalog: Catalog, signal: AbortSignal) => Promise<unknown>;

/**
 * Each step reads what the earlier ones wrote, and resumes after a crash. None starts after an interruption,
 * since verdicts and messages must not rest on half of the lineage.
 */
async function inOrder(catalog: Catalog, signal: AbortSignal, steps: Step[]): Promise<void> {
  for (const step of steps) if (!signal.aborted) await step(catalog, signal);
}

/** Nothing can be found, and so little is edited, until there is a first index. Returns the way back. */
export function fitSteps(catalog: Catalog): () => void {
  allowLongSteps(catalog.db, !servingIndex(catalog));
  return () => allowLongSteps(catalog.db, false);
}

const judging = wholeCatalogWork("judged inputs");
const checking = wholeCatalogWork("checked inputs", FRESHNESS_FACTS);

/** After each source, since the next one's job log is read through the views of this one. */
export async function afterSource(catalog: Catalog, crawl: Crawl): Promise<void> {
  await inOrder(catalog, crawl.signal, [crawl.traceDeclared, refreshDefinitionLineage]);
  if (judging(catalog).isDue) await inOrder(catalog, crawl.signal, [updateDashboards, crawl.traceLineage]);
}

/** Once for all the sources of a crawl. `isForced` judges anew though nothing seems to have changed. */
export async function afterLastSource(
  catalog: Catalog,
  crawl: Crawl,
  { isForced = false } = {},
): Promise<void> {
  const { signal, log, coverageOf } = crawl;
  const { isDue, markDone } = judging(catalog);
  let change = 0;
  const besideIndexing: Step[] = [
    refreshStewardshipUsage,
    () => {
      change = latestChange(catalog);
      return log.update({ activity: "Judging what is unused" });
    },
    () => updateCleanup(catalog, coverageOf),
    updateConventions,
    updateSpend,
    updateCostAdvice,
    refreshDigests,
  ];
  const ofWholeCatalog: Step[] = [
    () => updateDrift(catalog, coverageOf),
    updatePropagation,
    refreshUsage,
    refreshSummaries,
    updateAlternatives,
    () => crawl.whileIndexing(() => inOrder(catalog, signal, besideIndexing)),
    () => markDone(change),
  ];
  await inOrder(catalog, signal, [
    ...(isDue || isForced ? ofWholeCatalog : []),
    announceCrawlChanges,
    remindOfDeprecations,
    () => log.update({ activity: "Updating search" }),
    async () => {
      for (const problem of await updateSearchIndex(catalog, signal)) log.addProblem(problem);
    },
  ]);
}

/** Once every run has ended, so that the outcome of the crawls counts for the alerts. */
export async function afterAllSources(catalog: Catalog, sources: WatchedSource[], signal: AbortSignal) {
  if (!signal.aborted && daysSinceRetention(catalog) >= RETENTION_DAYS)
    await applyRetention(catalog, sources);
  if (signal.aborted) return;
  const { isDue, markDone } = checking(catalog);
  const change = latestChange(catalog);
  await (isDue ? evaluateHealth : reviewReports)(catalog, sources);
  if (isDue) await markDone(change);
}
