import { type Command, Option } from "commander";
import { SQL_DIALECTS } from "#catalog/model/systems.ts";
import type { SqlLineageOptions } from "../sql-lineage/run.ts";
import { run } from "../sql-lineage/run.ts";

export function register(program: Command): void {
  program
    .command("sql-lineage")
    .description("show the tables and columns that SQL reads and writes; needs no catalog")
    .argument("[file]", "the SQL; standard input if absent or -")
    .addOption(new Option("--dialect <name>", "the SQL's dialect").choices(SQL_DIALECTS).default("bigquery"))
    .option("--project <id>", "the project of tables named without one")
    .option("--dataset <name>", "the dataset of tables named without one")
    .option(
      "--ndjson",
      "read lines of {id, sql, dialect, defaultProject, defaultDataset, schemas}, and answer each",
    )
    .action(async (file: string | undefined, _, command: Command) => {
      await run(file, command.optsWithGlobals<SqlLineageOptions>());
    });
}
