import { resolve } from "node:path";
import {
  caseOf,
  casesIn,
  currentVerdictOf,
  describeLastRead,
  lastJudgedAt,
  type PendingRemoval,
  pendingRemovals,
  type RemovalOutcome,
  type Removers,
} from "#catalog/cleanup";
import type { Operator } from "#catalog/model/jobs.ts";
import type { Remover } from "#catalog/model/removal.ts";
import { assetsById, type Catalog } from "#catalog/store";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import { countOf } from "#catalog/util/format.ts";
import { HOUR } from "#catalog/util/time.ts";
import { crawl } from "#crawler/crawl.ts";
import type { Config } from "./config.ts";
import { describeProblems, progressPrinter } from "./crawl-report.ts";
import { EXIT, type GlobalOptions } from "./options.ts";
import { printable } from "./output.ts";
import { asAdministrator, withCatalog } from "./workspace.ts";

/** Connects to each source when first needed, as the operator and never with the crawler's key. */
export async function withRemovers<T>(
  { sources }: Config,
  keyFile: string | undefined,
  work: (removers: Removers) => Promise<T>,
): Promise<T> {
  const opened = new Map<string, Promise<Remover>>();
  const openerOf = (source: string) => sources.find(({ name }) => name === source)?.openRemover;

  function open(source: string): Promise<Remover> {
    const remover = opened.get(source) ?? openerOf(source)?.(keyFile && resolve(keyFile));
    if (!remover)
      throw new HeliosError(
        "unavailable",
        `Helios cannot reach the warehouse behind ${source}. Use the scripts from "helios cleanup plan".`,
      );
    opened.set(source, remover);
    return remover;
  }

  try {
    return await work({ has: (source) => openerOf(source) !== undefined, open });
  } finally {
    await Promise.allSettled([...opened.values()].map(async (remover) => (await remover).close()));
  }
}

/** These commands must crawl every source again, so they refuse a file that lists only some. */
export function withConfiguredCatalog(
  options: GlobalOptions,
  work: (catalog: Catalog, config: Config) => Promise<void>,
): Promise<void> {
  return withCatalog(options, work, { need: "whole file" });
}

/** Not stopped gently on a signal: a crawl survives being killed, and Ctrl-C should end these commands at once. */
async function crawlNow(catalog: Catalog, { sources, redact }: Config, operator?: Operator) {
  const signal = new AbortController().signal;
  const runs = await crawl(catalog, sources, {
    only: [],
    trigger: "command",
    operator,
    judgesAnew: true,
    signal,
    redact,
    onProgress: progressPrinter(),
  });
  for (const line of runs.flatMap(describeProblems)) console.error(printable(line));
  return runs;
}

/**
 * Crawls so that the portal shows a removal or restore at once. If this crawl fails, the removal or restore has still
 * succeeded.
 */
export async function crawlAfterwards(catalog: Catalog, config: Config): Promise<void> {
  await crawlNow(catalog, config).catch((error) =>
    console.error(printable(`The portal will show this after its next crawl. ${messageOf(error)}`)),
  );
}

export interface RemovalOptions extends Operator {
  acceptUnseenReaders?: boolean;
}

/** Nothing is removed on old evidence. Even a complete crawl may have read an old export, or no log. */
export async function freshRemovals(catalog: Catalog, config: Config, options: RemovalOptions) {
  const startedAt = catalog.now();
  const decided = casesIn(catalog, "drop").map(({ assetId }) => assetId);
  const runs = await crawlNow(catalog, config, { keyFile: options.keyFile && resolve(options.keyFile) });
  if (runs.some(({ outcome, startedAt }) => outcome === "failed" || lastJudgedAt(catalog) < startedAt)) {
    throw new HeliosError("unavailable", "Nothing was removed, because the crawl failed.");
  }
  const pending = pendingRemovals(asAdministrator(catalog), {
    logsReach: startedAt - HOUR,
    acceptsUnseenReaders: options.acceptUnseenReaders,
  });
  const reopened = assetsById(
    catalog,
    decided.filter((id) => caseOf(catalog, id).state === "open"),
  );
  return {
    ready: pending.filter(({ blockers }) => blockers.length === 0),
    waiting: pending
      .filter(({ blockers }) => blockers.length > 0)
      .map(({ asset, blockers, blindSpots }) => ({
        name: asset.name,
        blockers,
        blindSpots: blindSpots.filter((spot) => blockers.includes(spot)),
      })),
    reopened: [...reopened.values()].map((asset) => ({
      name: asset.name,
      reason:
        describeLastRead(catalog, asset, { namesPeople: true }) ?? currentVerdictOf(catalog, asset.id).reason,
    })),
  };
}

type NotReady = Omit<Awaited<ReturnType<typeof freshRemovals>>, "ready">;

const UNSEEN = "queries billed to other projects, the Storage Read API, table preview and Analytics Hub";

export function describeNotReady({ waiting, reopened }: NotReady): string[] {
  return [
    ...reopened.map(({ name, reason }) => `Reopened: ${name}. ${reason}`),
    ...waiting.flatMap(({ name, blockers }) => [`Waiting: ${name}`, ...blockers.map((each) => `  ${each}`)]),
    ...(waiting.some(({ blindSpots }) => blindSpots.length > 0)
      ? [
          `Only the audit log shows reads through ${UNSEEN}.`,
          "Grant roles/logging.privateLogViewer on the tables' projects, to the crawler or to yourself. For an export, grant it to whoever makes that.",
          "To go ahead without it for one run, add --accept-unseen-readers.",
        ]
      : []),
  ];
}

/**
 * The removals that only the audit log holds back. A scheduled run must report them, and not exit as if all were well.
 */
export const refusalsAmong = ({ waiting }: NotReady): RemovalOutcome[] =>
  waiting.flatMap(({ name, blockers, blindSpots }) =>
    blockers.length === blindSpots.length ? { name, problem: blindSpots.join(" ") } : [],
  );

export function describeAccepted(ready: PendingRemoval[]): string[] {
  const unchecked = ready.filter(({ blindSpots }) => blindSpots.length > 0);
  if (unchecked.length === 0) return [];
  return [
    `You accept that ${countOf(unchecked.length, "asset")} may still be read through ${UNSEEN}:`,
    ...new Set(unchecked.flatMap(({ blindSpots }) => blindSpots.map((spot) => `  ${spot}`))),
  ];
}

export const describeOutcome =
  (done: string) =>
  ({ name, problem }: RemovalOutcome) =>
    problem ? `Not ${done.toLowerCase()}: ${name}. ${problem}` : `${done}: ${name}`;

export function exitCodeFor(outcomes: RemovalOutcome[]): number {
  const failures = outcomes.filter(({ problem }) => problem).length;
  return failures === 0 ? 0 : failures === outcomes.length ? EXIT.failed : EXIT.partial;
}
