import type { Command } from "commander";

export function register(program: Command): void {
  program
    .command("write-back")
    .description("preview the descriptions that the warehouse lacks, or write them to it")
    .argument("[name]", "only this asset, or this dataset with its tables")
    .option("--apply", "write them")
    .option("--expect <code>", "with --apply: write nothing unless the preview still has this code")
    .action(async (name: string | undefined, _, command: Command) => {
      const { runWriteBack } = await import("../write-back.ts");
      await runWriteBack(name, command.optsWithGlobals());
    });
}
