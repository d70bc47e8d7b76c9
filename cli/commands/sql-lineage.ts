import type { Command } from "commander";
import type { SqlLineageOptions } from "../sql-lineage/run.ts";
import { run } from "../sql-lineage/run.ts";

export function register(program: Command): void {
  program
    .command("sql-lineage")
    .description("show the tables and columns that GoogleSQL reads and writes; needs no catalog")
    .argument("[file]", "the SQL; standard input if absent or -")
    .option("--project <id>", "the project of tables named without one")
    .option("--dataset <name>", "the dataset of tables named without one")
    .option("--ndjson", "read lines of {id, sql, defaultProject, defaultDataset, schemas}, and answer each")
    .action(async (file: string | undefined, _, command: Command) => {
      await run(file, command.optsWithGlobals<SqlLineageOptions>());
    });
}
