import type { Catalog } from "#catalog/catalog.ts";
import { awaitTurnToCrawl, type CrawlRun, lastFinishedRun, startRun } from "#catalog/crawls/runs.ts";
import { withdrawOtherDeclarations } from "#catalog/declared/store.ts";
import { evaluateHealth } from "#catalog/health/evaluate.ts";
import { retireOtherSources } from "#catalog/inventory/writer/inventory-writer.ts";
import { messageOf } from "#catalog/model/errors.ts";
import { HOUR } from "#catalog/model/time.ts";
import { applyRetention, daysSinceRetention } from "#catalog/retention.ts";
import { observeProjects, stopObservingOthers } from "#catalog/usage/coverage.ts";
import { withAddedSources } from "./added/join.ts";
import { type ConfiguredSource, chooseSources } from "./configured-source.ts";
import { derive } from "./derive.ts";
import { readJobLog } from "./jobs/read-job-log.ts";
import { measureDefinitions } from "./measure-definitions.ts";
import { readInventory } from "./read-inventory.ts";
import { type RunListener, RunLog } from "./run-log.ts";

/** So that a daily crawl always prunes, and a frequent one seldom does. */
const RETENTION_DAYS = 0.5;

interface CrawlOptions extends RunListener {
  /** Names of the sources to crawl. Empty means all. */
  only: string[];
  trigger: CrawlRun["trigger"];
  fullSweep?: boolean;
  /** How many assets an administrator has agreed to see go missing. */
  confirmedMissing?: number;
  signal: AbortSignal;
  onWait?(): void;
}

export async function crawl(
  catalog: Catalog,
  configured: ConfiguredSource[],
  options: CrawlOptions,
): Promise<CrawlRun[]> {
  const endTurn = await awaitTurnToCrawl(catalog, options);
  try {
    // Read only now: a source that was added and crawled during the wait must not be retired.
    const sources = withAddedSources(catalog, configured);
    const chosen =
      options.trigger === "removal" ? options.only.map(removedSource) : chooseSources(sources, options.only);
    const names = sources.map(({ name }) => name);
    await retireOtherSources(catalog, names);
    await withdrawOtherDeclarations(catalog, names);
    await stopObservingOthers(catalog, names);
    const runs = [];
    for (const source of chosen) {
      if (!options.signal.aborted) runs.push(await crawlSource(catalog, source, sources, options));
    }
    const { signal, redact } = options;
    const crawled = runs.filter(({ outcome }) => outcome !== "failed").map(({ source }) => source);
    if (!signal.aborted) await measureDefinitions(catalog, sources, { crawled, signal, redact });
    if (!signal.aborted && daysSinceRetention(catalog) >= RETENTION_DAYS)
      await applyRetention(catalog, sources);
    if (!signal.aborted) await evaluateHealth(catalog, sources);
    return runs;
  } finally {
    endTurn();
  }
}

type Crawled = Pick<ConfiguredSource, "name"> & Partial<ConfiguredSource>;

/** There is nothing to read. Its run brings search and lineage up to date with its retirement. */
const removedSource = (name: string): Crawled => ({ name });

async function crawlSource(
  catalog: Catalog,
  configured: Crawled,
  all: ConfiguredSource[],
  options: CrawlOptions,
) {
  const fullSweep = options.fullSweep || isSweepDue(catalog, configured);
  const run = await startRun(catalog, { source: configured.name, trigger: options.trigger, fullSweep });
  const log = new RunLog(catalog, run, options);

  const attempt = async (step: () => Promise<void>) => {
    try {
      if (!options.signal.aborted) await step();
      return true;
    } catch (error) {
      if (!options.signal.aborted) log.addProblem({ subject: configured.name, message: messageOf(error) });
      return false;
    }
  };
  const wasRead = await attempt(async () => {
    const source = await configured.open?.();
    if (!source) return;
    const { jobLog } = source;
    // Noted first, so that a project which can never be read leaves its tables unknown and not unused.
    const knownVersion = jobLog && (await observeProjects(catalog, configured.name, await jobLog.projects()));
    await readInventory(catalog, source, log, options);
    if (jobLog) await readJobLog(catalog, jobLog, log, { signal: options.signal, knownVersion });
  });
  // Also after a failure, so that whatever was stored can be found.
  await attempt(() => derive(catalog, log, options.signal, all));

  await log.end(options.signal.aborted ? "interrupted" : wasRead ? undefined : "failed");
  return run;
}

function isSweepDue(catalog: Catalog, { name, fullSweepHours }: Crawled): boolean {
  if (fullSweepHours === undefined) return false;
  const lastSweep = lastFinishedRun(catalog, name, { fullSweep: true });
  return !lastSweep || catalog.now() - lastSweep.startedAt >= fullSweepHours * HOUR;
}
