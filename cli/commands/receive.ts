import { buffer } from "node:stream/consumers";
import type { Command } from "commander";
import { uploadFolderOf } from "#catalog/sources";
import { HeliosError } from "#catalog/util/errors.ts";
import { chooseSources } from "#crawler/configured-source.ts";
import type { GlobalOptions } from "../options.ts";
import { findWorkspace, requireConfig } from "../workspace.ts";

/** The portal runs this as its child, with an upload on standard input. A refusal is printed as JSON. */
export function register(program: Command): void {
  program
    .command("receive", { hidden: true })
    .arguments("<source> <file>")
    .action((source: string, file: string, _, command: Command) =>
      run(source, file, command.optsWithGlobals()),
    );
}

async function run(name: string, file: string, options: GlobalOptions): Promise<void> {
  const workspace = findWorkspace(options);
  const { sources } = await requireConfig(workspace);
  const source = await chooseSources(sources, [name])[0]?.open();
  try {
    if (!source?.receive) {
      throw new HeliosError(
        "conflict",
        `${name} takes no uploads. Only a dbt source with no path or url does.`,
      );
    }
    await source.receive(file, await buffer(process.stdin), uploadFolderOf(workspace.dataFolder, name));
  } catch (error) {
    if (!(error instanceof HeliosError)) throw error;
    console.log(JSON.stringify({ code: error.code, message: error.message }));
  }
}
