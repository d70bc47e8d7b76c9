import { once } from "node:events";
import type { Command } from "commander";
import { exportSources, uploadFolderOf } from "#catalog/sources";
import { sourceOf } from "#crawler/added/merge-sources.ts";
import { diagnoseSource, optionsOf, previewOf } from "#crawler/probe.ts";
import { defaultConfig } from "../config.ts";
import type { GlobalOptions } from "../options.ts";
import { printResult } from "../output.ts";
import type { Probe } from "../probe-process.ts";
import { asAdministrator, withCatalog } from "../workspace.ts";

const PREVIEW_MS = 20_000;

export function register(program: Command): void {
  program
    .command("sources")
    .description("work with the sources that were added in the portal")
    .command("export")
    .description("print them as YAML, for a configuration file")
    .action((_, command: Command) => printSources(command.optsWithGlobals()));
  // The portal runs this as its child, and ends it once it has answered.
  program
    .command("probe", { hidden: true })
    .action((_, command: Command) => probe(command.optsWithGlobals()));
}

async function printSources(options: GlobalOptions): Promise<void> {
  const { sources, yaml } = await withCatalog(options, (catalog) => exportSources(asAdministrator(catalog)));
  printResult(options, { sources }, () => [yaml.trimEnd()]);
}

async function probe({ data }: GlobalOptions): Promise<void> {
  process.once("disconnect", () => process.exit());
  const [{ task, draft }] = (await once(process, "message")) as [Probe];
  const { redact } = defaultConfig();
  const source = sourceOf(draft);
  const uploadFolder = uploadFolderOf(data, source.name);
  const tasks = {
    test: () => diagnoseSource(source, redact),
    preview: () => previewOf(source, { uploadFolder, redact, signal: AbortSignal.timeout(PREVIEW_MS) }),
    options: () => optionsOf(source, redact),
  };
  process.send?.(await tasks[task]());
}
