import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import type { Command } from "commander";
import { exportCuration, type ImportReport, importCuration } from "#catalog/curation";
import { notesOn, problemsIn, STALE_PREVIEW } from "#catalog/model/import-report.ts";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import { countOf, formatNumber } from "#catalog/util/format.ts";
import { EXIT, type GlobalOptions } from "../options.ts";
import { columns, printable, printResult } from "../output.ts";
import { asAdministrator, withCatalog } from "../workspace.ts";

export function register(program: Command): void {
  const curation = program.command("curation").description("edit descriptions, owners and tags in bulk");
  curation
    .command("export")
    .description("write descriptions, owners and tags to standard output as CSV")
    .argument("[name]", "only this dataset or asset")
    .option("--no-columns", "leave out the rows of columns")
    .action((name: string | undefined, _, command: Command) => runExport(name, command.optsWithGlobals()));
  curation
    .command("import")
    .description("apply a CSV file, wholly or not at all")
    .argument("<file>", 'the file, or "-" for standard input')
    .option("--dry-run", "show what would change, and change nothing")
    .option(
      "--expect <code>",
      "apply nothing unless the changes still have this code (default: the last dry run's)",
    )
    .action((file: string, _, command: Command) => runImport(file, command.optsWithGlobals()));
}

async function runExport(name: string | undefined, options: GlobalOptions & { columns: boolean }) {
  await withCatalog(options, (catalog) =>
    pipeline(exportCuration(asAdministrator(catalog), { name, columns: options.columns }), process.stdout, {
      end: false,
    }),
  );
}

async function* bytesOf(file: string): AsyncGenerator<Uint8Array> {
  try {
    yield* file === "-" ? process.stdin : createReadStream(file);
  } catch (cause) {
    throw new HeliosError("invalid", `Cannot read ${file}: ${messageOf(cause)}`, { cause });
  }
}

async function runImport(
  file: string,
  options: GlobalOptions & { dryRun?: boolean; expect?: string },
): Promise<void> {
  const report = await withCatalog(
    options,
    (catalog) => importCuration(asAdministrator(catalog), bytesOf(file), options),
    { need: "rules" },
  );

  if (report.problemCount > 0) {
    console.error(printable(problemsIn(report).join("\n")));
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
