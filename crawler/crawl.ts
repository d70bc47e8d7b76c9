import { afterAllSources, fitSteps } from "#catalog/background";
import type { Operator } from "#catalog/model/jobs.ts";
import { heldRun, lossWithout, reportingSources, retireSource } from "#catalog/sources";
import {
  acquireCrawlLock,
  type Catalog,
  type CrawlRun,
  forgetLiterals,
  lastFinishedRun,
  replaceHeldSources,
  startRun,
} from "#catalog/store";
import { expectedProjects, expectLogs } from "#catalog/usage";
import { messageOf } from "#catalog/util/errors.ts";
import { HOUR } from "#catalog/util/time.ts";
import { sourcesOf, withAddedSources } from "./added/merge-sources.ts";
import { type ConfiguredSource, chooseSources } from "./configured-source.ts";
import { CHORES, derive, type WithHelper } from "./derive.ts";
import { readJobLog } from "./jobs/read-job-log.ts";
import { measureDefinitions } from "./measure-definitions.ts";
import { readInventory } from "./read-inventory.ts";
import { type RunListener, RunLog } from "./run-log.ts";
import { redactSql } from "./sql/redact.ts";

interface CrawlOptions extends RunListener {
  /** Names of the sources to crawl. Empty means all. */
  only: string[];
  trigger: CrawlRun["trigger"];
  fullSweep?: boolean;
  /** How many assets an administrator has agreed to see go missing. */
  confirmedMissing?: number;
  operator?: Operator;
  /** Even if nothing seems to have changed, as a full sweep does. */
  judgesAnew?: boolean;
  signal: AbortSignal;
  onWait?(): void;
  withHelper?: WithHelper;
}

export async function crawl(
  catalog: Catalog,
  configured: ConfiguredSource[],
  options: CrawlOptions,
): Promise<CrawlRun[]> {
  const endTurn = await acquireCrawlLock(catalog, options);
  const resetSteps = fitSteps(catalog);
  try {
    // Read after the wait, or a source that was added meanwhile would look as if it had been removed.
    const given = withAddedSources(catalog, configured);
    const sources = sourcesOf(catalog, given);
    const { only, trigger } = options;
    const isGiven = (name: string) => given.some((source) => source.name === name);
    const known = new Set([...reportingSources(catalog), ...(trigger === "removal" ? only : [])]);
    const left = [...known].filter((name) => !isGiven(name));
    // Another crawl may have retired these sources during the wait.
    const named = only.filter((name) => (trigger === "first-start" ? isGiven(name) : !left.includes(name)));
    const chosen = named.length === 0 && only.length > 0 ? [] : chooseSources(given, named);
    const runs = [];
    for (const source of chosen) {
      if (!options.signal.aborted)
        runs.push(await crawlSource(catalog, source, sources, options, source === chosen.at(-1)));
    }
    // Afterwards, so that a renamed source hands over its assets and search is never without them.
    if (!options.signal.aborted)
      runs.push(...(await retireRemovedSources(catalog, left, given, sources, options)));
    const { signal, redact } = options;
    const crawled = runs.filter(({ outcome }) => outcome !== "failed").map(({ source }) => source);
    if (!signal.aborted) await measureDefinitions(catalog, sources, { crawled, signal, redact });
    await afterAllSources(catalog, sources, signal);
    return runs;
  } finally {
    resetSteps();
    endTurn();
  }
}

/**
 * Retires each source that is no longer configured, if that loses nothing or an administrator has confirmed the loss.
 */
async function retireRemovedSources(
  catalog: Catalog,
  left: string[],
  given: ConfiguredSource[],
  all: ConfiguredSource[],
  options: CrawlOptions,
): Promise<CrawlRun[]> {
  const { only, trigger, confirmedMissing = 0 } = options;
  const others = given.map(({ name }) => name);
  const runs = [];
  const waiting = [];
  for (const name of left) {
    const lost = lossWithout(catalog, name, others);
    const isAsked = only.length === 0 || only.includes(name);
    const isConfirmed =
      isAsked && (trigger === "removal" || (confirmedMissing > 0 && lost.held <= confirmedMissing));
    // If the catalog's own file still lists it, the source was not removed: this command's file is just narrower.
    const isListed = all.some((source) => source.name === name);
    if (isConfirmed || (lost.held === 0 && !isListed)) {
      await retireSource(catalog, name);
      // There is nothing to read. The run brings search and lineage up to date.
      runs.push(await crawlSource(catalog, { name }, all, { ...options, trigger: "removal" }));
    } else if (lost.held > 0) {
      if (!isListed) waiting.push(lost);
      if (isAsked) runs.push(heldRun(catalog, lost));
    }
  }
  await replaceHeldSources(catalog, waiting);
  return runs;
}

type Crawled = Pick<ConfiguredSource, "name"> & Partial<ConfiguredSource>;

async function crawlSource(
  catalog: Catalog,
  configured: Crawled,
  all: ConfiguredSource[],
  options: CrawlOptions,
  isLast = true,
) {
  const { signal, withHelper = (_, __, ___, work) => work() } = options;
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
    await forgetLiterals(catalog, redactSql);
    const source = await configured.open?.();
    if (!source) return;
    const { jobLog } = source;
    // Recorded before reading, so that if a project's log can never be read, its tables count as unknown and not as
    // unused.
    const expected = await jobLog?.expected(expectedProjects(catalog, configured.name), options.signal);
    const knownVersion = jobLog && (await expectLogs(catalog, configured.name, expected));
    await readInventory(catalog, source, log, options);
    if (jobLog)
      await withHelper(catalog, log, CHORES, () =>
        readJobLog(catalog, jobLog, log, { ...options, knownVersion }),
      );
  });
  // Also after a failure, so that whatever was stored can be found.
  const isForced = options.fullSweep === true || options.judgesAnew === true;
  await attempt(() => derive(catalog, log, { signal, withHelper, sources: all, isLast, isForced }));

  await log.end(options.signal.aborted ? "interrupted" : wasRead ? undefined : "failed");
  return run;
}

function isSweepDue(catalog: Catalog, { name, fullSweepHours }: Crawled): boolean {
  if (fullSweepHours === undefined) return false;
  const lastSweep = lastFinishedRun(catalog, name, { fullSweep: true });
  return !lastSweep || Math.abs(catalog.now() - lastSweep.startedAt) >= fullSweepHours * HOUR;
}
