import { type Command, Option } from "commander";
import { listMistakenRestrictions } from "#catalog/administration";
import { updateAssetVectors } from "#catalog/search";
import type { CrawlRun } from "#catalog/store";
import { messageOf } from "#catalog/util/errors.ts";
import { countOf } from "#catalog/util/format.ts";
import { crawl } from "#crawler/crawl.ts";
import { reportReaders } from "#crawler/report-readers.ts";
import { withHelper } from "../crawl-helper.ts";
import { describeProblems, describeRun, progressPrinter } from "../crawl-report.ts";
import { EXIT, type GlobalOptions, wholeNumber } from "../options.ts";
import { printable, printResult } from "../output.ts";
import { stopSignal } from "../stop-signal.ts";
import { withCatalog } from "../workspace.ts";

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

/** About two minutes' work. */
const MOST_EMBEDDED = 4_000;

function agreeToEmbed(count: number): boolean {
  const isFew = count <= MOST_EMBEDDED;
  const who = isFew ? "This reads them now, and is safe to stop" : "The portal reads them while it serves";
  console.error(
    `Search is ready. It answers questions better once it has read ${countOf(count, "asset")}. ${who}.`,
  );
  return isFew;
}

async function run(only: string[], options: Options): Promise<void> {
  const signal = stopSignal();
  const runs = await withCatalog(
    options,
    async (catalog, { sources, redact, demo }) => {
      const finished = await crawl(catalog, sources, {
        only,
        trigger: options.trigger,
        fullSweep: options.full,
        confirmedMissing: options.confirmMissing ? Number.POSITIVE_INFINITY : options.confirmUpTo,
        signal,
        redact,
        withHelper,
        onProgress: progressPrinter(),
        onWait: () => console.error("Waiting for another crawl to end…"),
      });
      if (demo) {
        await (await import("#demo/seed/curation.ts")).seedCuration(catalog);
        await (await import("#demo/seed/cleanup.ts")).seedCleanup(catalog);
      }
      if (demo) await (await import("#demo/seed/health.ts")).seedHealth(catalog, sources, reportReaders);
      for (const { problem } of listMistakenRestrictions(catalog))
        console.error(printable(`The restriction on ${problem}`));
      const typeOf = (source: string) => sources.find(({ name }) => name === source)?.type;
      const described = () => finished.flatMap((run) => describeRun(run, typeOf(run.source)));
      printResult(options, { runs: finished }, described);
      for (const line of finished.flatMap(describeProblems)) console.error(printable(line));
      // A portal does this itself for the crawls that it starts.
      if (!process.send) await updateAssetVectors(catalog, { signal, agrees: agreeToEmbed });
      return finished;
    },
    { create: true, need: "some sources" },
  ).catch((error) => {
    // No stored run records this failure, so it is sent to the portal that asked for the crawl.
    process.send?.(messageOf(error));
    throw error;
  });

  if (runs.every(({ outcome }) => outcome === "complete")) return;
  const nothingDone = runs.every(({ outcome }) => outcome === "failed" || outcome === "interrupted");
  process.exitCode = nothingDone ? EXIT.failed : EXIT.partial;
}
