import { type Command, Option } from "commander";
import { usageSettings } from "#catalog/model/settings/usage.ts";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import { countOf, formatBytes } from "#catalog/util/format.ts";
import { sourceSettings } from "#crawler/configured-source.ts";
import { jobCleaner } from "#crawler/jobs/clean-job.ts";
import { readerHints } from "#crawler/jobs/readers.ts";
import { BigQuerySource } from "#crawler/sources/bigquery/source.ts";
import { writeExport } from "#crawler/sources/bigquery-export/write.ts";
import { EXIT, type GlobalOptions } from "../options.ts";
import { printable, printResult } from "../output.ts";
import { stopSignal } from "../stop-signal.ts";
import { findWorkspace, requireConfig } from "../workspace.ts";

const TABLES_PER_PROGRESS_LINE = 1_000;

interface Options extends GlobalOptions {
  source?: string;
  project?: string[];
}

export function register(program: Command): void {
  program
    .command("export")
    .description(
      "write a BigQuery warehouse's metadata and job log to a folder, for a bigquery-export source",
    )
    .argument("<folder>")
    .option("--source <name>", "the bigquery source to read, if the configuration has several")
    .addOption(
      new Option("--project <id...>", "read these projects, with no configuration").conflicts("source"),
    )
    .action((folder: string, _, command: Command) => run(folder, command.optsWithGlobals()));
}

async function run(folder: string, options: Options): Promise<void> {
  const { source, redact, usage } = await openSource(options);
  const signal = stopSignal();

  const summary = await writeExport(source, folder, {
    signal,
    redact,
    privacy: { readerHints: readerHints(usage), cleanerFor: (datasets) => jobCleaner(datasets, usage) },
    onProgress({ tables }) {
      if (tables % TABLES_PER_PROGRESS_LINE === 0) console.error(`${countOf(tables, "table")}…`);
    },
  }).catch((error) => {
    const cause = signal.aborted ? "Interrupted." : redact(messageOf(error));
    throw new HeliosError(
      error instanceof HeliosError ? error.code : "unavailable",
      `Nothing was exported. ${cause}`,
    );
  });

  const { tables, routines, datasets, jobs, bytesBilled, problems } = summary;
  printResult(options, summary, () => [
    `Exported ${countOf(tables, "table")}${routines > 0 ? ` and ${countOf(routines, "routine")}` : ""} in ${countOf(datasets, "dataset")} to ${folder}.`,
    ...(jobs === null
      ? []
      : [`Its job log holds ${countOf(jobs, "job")}. Reading it billed ${formatBytes(bytesBilled)}.`]),
  ]);
  for (const { subject, message, notice } of problems) {
    console.error(printable(`  ${notice ? "Note" : "Problem"}: ${subject}: ${message}`));
  }
  if (problems.some(({ notice }) => !notice)) process.exitCode = EXIT.partial;
}

async function openSource(options: Options) {
  const { sources, redact, usage } = options.project
    ? await configFor(options.project)
    : await requireConfig(findWorkspace(options));
  const live = sources.filter(({ name, type }) => type === "bigquery" && name === (options.source ?? name));
  const source = live.length === 1 ? await live[0]?.open() : undefined;
  if (source instanceof BigQuerySource) return { source, redact, usage };

  const names = sources.filter(({ type }) => type === "bigquery").map(({ name }) => name);
  throw new HeliosError(
    "configuration",
    names.length > 0
      ? `Say which source to export, with --source: ${names.join(", ")}.`
      : "The configuration has no source of type bigquery. Add one, or give --project.",
  );
}

async function configFor(projects: string[]) {
  const parsed = sourceSettings(".").safeParse({ name: "bigquery", type: "bigquery", projects });
  if (!parsed.success)
    throw new HeliosError("configuration", `--project ${parsed.error.issues[0]?.message}.`);
  return { sources: [parsed.data], redact: (text: string) => text, usage: usageSettings.parse({}) };
}
