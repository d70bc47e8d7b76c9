import type { Command } from "commander";
import { exportCuration, importCuration } from "#catalog/curation";
import { addImport, runExport } from "../spreadsheets.ts";

export function register(program: Command): void {
  const curation = program
    .command("curation")
    .description("edit descriptions, owners, tags and more in bulk");
  curation
    .command("export")
    .description("write what people have said of assets and columns to standard output as CSV")
    .argument("[name]", "only this dataset or asset")
    .option("--no-columns", "leave out the rows of columns")
    .action((name: string | undefined, { columns }, command: Command) =>
      runExport(command, (catalog) => exportCuration(catalog, { name, columns })),
    );
  addImport(curation, importCuration)
    .option("--skip-missing", "skip the rows of tables and columns that the catalog does not have")
    .option("--about <name>", "the table or dataset of an OpenMetadata file that does not name it");
}
