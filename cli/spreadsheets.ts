// What the commands for curation's and the glossary's CSV files share.
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import type { Command } from "commander";
import type { VisibleCatalog } from "#catalog/access";
import type { ImportReport, importCuration } from "#catalog/curation";
import { notesOn, problemsIn, STALE_PREVIEW } from "#catalog/model/import-report.ts";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import { countOf, formatNumber } from "#catalog/util/format.ts";
import { EXIT, type GlobalOptions } from "./options.ts";
import { columns, printable, printResult } from "./output.ts";
import { asAdministrator, withCatalog } from "./workspace.ts";

export function runExport(command: Command, chunksOf: (catalog: VisibleCatalog) => AsyncIterable<string>) {
  return withCatalog(command.optsWithGlobals(), (catalog) =>
    pipeline(chunksOf(asAdministrator(catalog)), process.stdout, { end: false }),
  );
}

export function addImport(parent: Command, importFile: typeof importCuration): Command {
  return parent
    .command("import")
    .description("apply a CSV file, wholly or not at all")
    .argument("<file>", 'the file, or "-" for standard input')
    .option("--dry-run", "show what would change, and change nothing")
    .option(
      "--expect <code>",
      "apply nothing unless the changes still have this code (default: the last dry run's)",
    )
    .action((file: string, _, command: Command) => runImport(importFile, file, command.optsWithGlobals()));
}

async function* bytesOf(file: string): AsyncGenerator<Uint8Array> {
  try {
    yield* file === "-" ? process.stdin : createReadStream(file);
  } catch (cause) {
    throw new HeliosError("invalid", `Cannot read ${file}: ${messageOf(cause)}`, { cause });
  }
}

const SKIP_THEM = "To skip the rows of tables and columns that Helios does not have, add --skip-missing.";

async function runImport(
  importFile: typeof importCuration,
  file: string,
  options: GlobalOptions & Parameters<typeof importCuration>[2],
): Promise<void> {
  const report = await withCatalog(
    options,
    (catalog) => importFile(asAdministrator(catalog), bytesOf(file), options),
    { need: "rules" },
  );

  if (report.problemCount > 0) {
    console.error(printable(problemsIn(report).join("\n")));
    if (report.missingCount > 0 && !options.skipMissing) console.error(SKIP_THEM);
    process.exitCode = EXIT.failed;
    if (!options.json) return;
  }
  if (report.stale) {
    console.error(STALE_PREVIEW);
    process.exitCode = EXIT.failed;
  }
  printResult(options, report, () => [
    ...(report.applied ? [] : preview(report)),
    ...notesOn(report),
    outcome(report),
  ]);
}

const LONGEST_SHOWN = 60;

function preview({ changes, changeCount }: ImportReport): string[] {
  const quoted = (text: string) =>
    `"${text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text}"`;
  const rows = changes.map(({ row, name, column, field, before, after }) => [
    `Row ${row}`,
    column ? `${name} ${column}` : name,
    field,
    `${quoted(before)} → ${after === null ? "withdrawn" : quoted(after)}`,
  ]);
  const more = changeCount - changes.length;
  return [...columns(rows), ...(more > 0 ? [`…and ${formatNumber(more)} more.`] : [])];
}

function outcome({ applied, changeCount, rows, previewCode }: ImportReport): string {
  const changes = `${countOf(changeCount, "change")} from ${countOf(rows, "row")}`;
  return applied
    ? `Applied ${changes}.`
    : `Would apply ${changes}. Nothing was changed. The code of this preview is ${previewCode}.`;
}
