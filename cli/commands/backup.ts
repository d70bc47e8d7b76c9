import type { Command } from "commander";
import { wholeNumber } from "../options.ts";

export function register(program: Command): void {
  program
    .command("backup")
    .description("write a checked backup of the data folder, even while the portal runs")
    .argument("[path]", 'a new file, or a folder to put one in (default: "backups" in the data folder)')
    .option("--keep <n>", "then remove all but the newest n backups from that folder", wholeNumber)
    .action(async (path: string | undefined, _, command: Command) => {
      const { backUp } = await import("../backup.ts");
      await backUp(path, command.optsWithGlobals());
    });
  program
    .command("restore")
    .description("put a backup in place of the data, which is kept beside it")
    .argument("<file>")
    .option("--check", "only check that the backup can be restored")
    .option("--exact", "take tokens, access, waiting messages and planned drops just as the backup has them")
    .action(async (file: string, _, command: Command) => {
      const { restore } = await import("../restore.ts");
      await restore(file, command.optsWithGlobals());
    });
}
