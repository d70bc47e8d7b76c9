import { ADMINISTRATOR } from "#catalog/access/caller.ts";
import type { Catalog } from "#catalog/catalog.ts";
import type { Outcome } from "#catalog/cleanup/removal/operation.ts";
import { pendingRemovals } from "#catalog/cleanup/removal/readiness.ts";
import { lastJudgedAt } from "#catalog/cleanup/update.ts";
import { HeliosError, messageOf } from "#catalog/model/errors.ts";
import { HOUR } from "#catalog/model/time.ts";
import { crawl } from "#crawler/crawl.ts";
import type { Config } from "../config.ts";
import { describeProblems, progressPrinter } from "../crawl-report.ts";
import { EXIT, type GlobalOptions } from "../options.ts";
import { printable } from "../output.ts";
import { withCatalog } from "../workspace.ts";

/** These commands must read every source afresh, so a narrower file will not do. */
export function withConfiguredCatalog(
  options: GlobalOptions,
  work: (catalog: Catalog, config: Config) => Promise<void>,
): Promise<void> {
  return withCatalog(options, work, { need: "whole file" });
}

/** Not stopped gently on a signal: a crawl survives being killed, and Ctrl-C should end these commands at once. */
async function crawlNow(catalog: Catalog, { sources, redact }: Config) {
  const signal = new AbortController().signal;
  const runs = await crawl(catalog, sources, {
    only: [],
    trigger: "command",
    signal,
    redact,
    onProgress: progressPrinter(),
  });
  for (const line of runs.flatMap(describeProblems)) console.error(printable(line));
  return runs;
}

/** So that the portal shows a removal or a restore at once. Either stands, whatever becomes of this crawl. */
export async function crawlAfterwards(catalog: Catalog, config: Config): Promise<void> {
  await crawlNow(catalog, config).catch((error) =>
    console.error(printable(`The portal will show this after its next crawl. ${messageOf(error)}`)),
  );
}

/** Nothing is removed on old evidence. Even a complete crawl may have read an old export, or no log. */
export async function freshRemovals(catalog: Catalog, config: Config) {
  const startedAt = catalog.now();
  const runs = await crawlNow(catalog, config);
  if (runs.some(({ outcome }) => outcome === "failed") || lastJudgedAt(catalog) < startedAt) {
    throw new HeliosError("unavailable", "Nothing was removed, because the crawl failed.");
  }
  const pending = pendingRemovals(catalog, ADMINISTRATOR, { logReaches: startedAt - HOUR });
  return {
    ready: pending.filter(({ blockers }) => blockers.length === 0),
    waiting: pending
      .filter(({ blockers }) => blockers.length > 0)
      .map(({ asset, blockers }) => ({ name: asset.name, blockers })),
  };
}

export function describeWaiting(waiting: { name: string; blockers: string[] }[]): string[] {
  return waiting.flatMap(({ name, blockers }) => [
    `Waiting: ${name}`,
    ...blockers.map((blocker) => `  ${blocker}`),
  ]);
}

export const describeOutcome =
  (done: string) =>
  ({ name, problem }: Outcome) =>
    problem ? `Not ${done.toLowerCase()}: ${name}. ${problem}` : `${done}: ${name}`;

export function exitCodeFor(outcomes: Outcome[]): number {
  const failures = outcomes.filter(({ problem }) => problem).length;
  return failures === 0 ? 0 : failures === outcomes.length ? EXIT.failed : EXIT.partial;
}
