import { once } from "node:events";
import type { Command } from "commander";
import type { GlobalOptions } from "../options.ts";
import { printResult } from "../output.ts";
import type { Probe } from "../probe-process.ts";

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
  const { withCatalog } = await import("../workspace.ts");
  const { ADMINISTRATOR } = await import("#catalog/access/caller.ts");
  const { exportSources } = await import("#catalog/crawls/added-sources.ts");
  const { sources, yaml } = await withCatalog(options, (catalog) => exportSources(catalog, ADMINISTRATOR));
  printResult(options, { sources }, () => [yaml.trimEnd()]);
}

async function probe({ data }: GlobalOptions): Promise<void> {
  process.once("disconnect", () => process.exit());
  const [{ task, draft }] = (await once(process, "message")) as [Probe];
  const { defaultConfig } = await import("../config.ts");
  const { uploadFolderOf } = await import("#catalog/declared/uploads.ts");
  const { sourceOf } = await import("#crawler/added/join.ts");
  const { diagnoseSource, previewOf } = await import("#crawler/probe.ts");
  const { redact } = defaultConfig();
  const source = sourceOf(draft);
  const uploadFolder = uploadFolderOf(data, source.name);
  process.send?.(
    await (task === "test"
      ? diagnoseSource(source, redact)
      : previewOf(source, { uploadFolder, redact, signal: AbortSignal.timeout(PREVIEW_MS) })),
  );
}
