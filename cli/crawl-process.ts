import { fork } from "node:child_process";
import { constants, getPriority, setPriority } from "node:os";
import { text } from "node:stream/consumers";
import type { Logger } from "pino";
import { type Catalog, type CrawlRun, failCrashedRun, saveFailure } from "#catalog/store";
import type { RunCrawl } from "#crawler/scheduler.ts";
import { packageFile } from "#db/package-file.ts";
import { memoryFaultOf, tailOf } from "./child-output.ts";

const PROBLEMS_LOGGED = 20;

const LEVELS = {
  running: "info",
  complete: "info",
  interrupted: "warn",
  partial: "warn",
  held: "warn",
  failed: "error",
} as const;

/**
 * Runs each crawl as `helios crawl` in a child process, so that it can never stall or crash the portal.
 * At a terminal the child shows its own progress. Elsewhere what it reports goes into the portal's log.
 */
export function crawlInChildProcess(
  catalog: Catalog,
  workspace: { configFile: string; dataFolder: string },
  portalLogger: Logger,
): RunCrawl {
  return async ({ source, trigger, fullSweep, confirmedMissing }, signal) => {
    const logger = portalLogger.child({ source, trigger });
    const isWatched = process.stderr.isTTY;
    // Read each time, since the catalog may have been given another file.
    const { configFile, dataFolder } = workspace;
    const args = ["crawl", source, "--config", configFile, "--data", dataFolder, "--trigger", trigger];
    if (fullSweep) args.push("--full");
    if (confirmedMissing) args.push("--confirm-up-to", String(confirmedMissing));
    if (!isWatched) args.push("--json");

    logger.info("crawl started");
    const output = isWatched ? "inherit" : "pipe";
    const child = fork(packageFile("build/cli/main.js"), args, {
      signal,
      stdio: ["ignore", output, output, "ipc"],
    });
    // A lower priority, so that pages stay quick on a machine with few cores.
    if (child.pid) setPriority(child.pid, Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
    child.on("error", (err) => signal.aborted || logger.error({ err }, "crawl could not start"));
    let failure: string | undefined;
    child.on("message", (message) => {
      failure = String(message);
    });
    const [report, lastWords] = await Promise.all([
      child.stdout && text(child.stdout),
      tailOf(child.stderr),
      new Promise((resolve) => child.on("close", resolve)),
    ]);
    const fault = !signal.aborted && memoryFaultOf(child);
    try {
      if (fault)
        await failCrashedRun(catalog, source, `The crawl ${fault}. Nothing that was stored is lost.`);
      else if (failure && !signal.aborted) await saveFailure(catalog, { source, trigger }, failure);
    } catch (err) {
      logger.error({ err }, "crawl's end could not be stored");
    }
    if (isWatched) return;
    const runs = runsIn(report ?? "");
    for (const run of runs ?? []) logRun(logger, run);
    if (runs) return;
    const ending = { status: child.exitCode, signal: child.signalCode, output: lastWords };
    logger[signal.aborted ? "warn" : "error"](ending, "crawl ended without a result");
  };
}

function runsIn(report: string): CrawlRun[] | undefined {
  try {
    return JSON.parse(report).runs;
  } catch {
    return undefined;
  }
}

function logRun(
  logger: Logger,
  { id, source, trigger, activity, problems, startedAt, endedAt, ...result }: CrawlRun,
): void {
  for (const { subject, message, notice } of problems.slice(0, PROBLEMS_LOGGED))
    logger[notice ? "info" : "warn"]({ run: id, subject, problem: message }, "crawl problem");
  const durationMs = (endedAt ?? startedAt) - startedAt;
  logger[LEVELS[result.outcome]]({ run: id, ...result, durationMs }, "crawl ended");
}
