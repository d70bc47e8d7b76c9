import { type Command, Option } from "commander";
import type { CrawlRun } from "#catalog/crawls/runs.ts";
import { messageOf } from "#catalog/model/errors.ts";
import { EXIT, type GlobalOptions, wholeNumber } from "../options.ts";
import { printable, printResult } from "../output.ts";
import { stopSignal } from "../stop-signal.ts";

interface Options extends GlobalOptions {
  full?: boolean;
  confirmMissing?: boolean;
  confirmUpTo?: number;
  trigger: CrawlRun["trigger"];
}

export function register(program: Command): void {
  program
    .command("crawl")
    .description("crawl every source, or those named, now")
    .argument("[source...]")
    .option("--full", "fetch every table, even those that seem unchanged")
    .option("--confirm-missing", "go ahead even if a source, or over half of one, has disappeared")
    // The portal passes these two when it runs a crawl as its child.
    .addOption(new Option("--confirm-up-to <count>").argParser(wholeNumber).hideHelp())
    .addOption(new Option("--trigger <cause>").default("command").hideHelp())
    .action((sources: string[], _, command: Command) => run(sources, command.optsWithGlobals()));
}

async function run(only: string[], options: Options): Promise<void> {
  const { withCatalog } = await import("../workspace.ts");
  const { crawl } = await import("#crawler/crawl.ts");
  const { listMistakenRestrictions } = await import("#catalog/access/restrictions.ts");
  const { describeProblems, describeRun, progressPrinter } = await import("../crawl-report.ts");

  const { runs, sources } = await withCatalog(
    options,
    async (catalog, { sources, redact, demo }) => {
      const finished = await crawl(catalog, sources, {
        only,
        trigger: options.trigger,
        fullSweep: options.full,
        confirmedMissing: options.confirmMissing ? Number.POSITIVE_INFINITY : options.confirmUpTo,
        signal: stopSignal(),
        redact,
        onProgress: progressPrinter(),
        onWait: () => console.error("Waiting for another crawl to end…"),
      });
      if (demo) {
        await (await import("../demo/curation.ts")).seedCuration(catalog);
        await (await import("../demo/cleanup.ts")).seedCleanup(catalog);
      }
      if (demo) await (await import("../demo/health.ts")).seedHealth(catalog, sources);
      for (const { problem } of listMistakenRestrictions(catalog))
        console.error(printable(`The restriction on ${problem}`));
      return { runs: finished, sources };
    },
    { create: true, need: "some sources" },
  ).catch((error) => {
    // No run holds this failure, so the portal that asked for the crawl must be told.
    process.send?.(messageOf(error));
    throw error;
  });

  const typeOf = (source: string) => sources.find(({ name }) => name === source)?.type;
  printResult(options, { runs }, () => runs.flatMap((run) => describeRun(run, typeOf(run.source))));
  for (const line of runs.flatMap(describeProblems)) console.error(printable(line));
  if (runs.every(({ outcome }) => outcome === "complete")) return;
  const nothingDone = runs.every(({ outcome }) => outcome === "failed" || outcome === "interrupted");
  process.exitCode = nothingDone ? EXIT.failed : EXIT.partial;
}
