import type { Command } from "commander";
import { exportGlossary, importGlossary } from "#catalog/curation";
import { addImport, runExport } from "../spreadsheets.ts";

export function register(program: Command): void {
  const glossary = program.command("glossary").description("add and edit terms in bulk");
  glossary
    .command("export")
    .description("write the terms to standard output as CSV")
    .action((_, command: Command) => runExport(command, exportGlossary));
  addImport(glossary, importGlossary);
}
