import type { Command } from "commander";
import { listConventionFindings, updateConventions } from "#catalog/conventions";
import { listDrift } from "#catalog/declared";
import { countOf } from "#catalog/util/format.ts";
import { WHOLE } from "#catalog/util/paging.ts";
import { EXIT, type GlobalOptions } from "../options.ts";
import { printResult } from "../output.ts";
import { asAdministrator, withCatalog } from "../workspace.ts";

export function register(program: Command): void {
  program
    .command("check")
    .description("list convention and drift findings as of the last crawl; exit 1 if any is an error")
    .action((_, command: Command) => run(command.optsWithGlobals()));
}

async function run(options: GlobalOptions): Promise<void> {
  const findings = await withCatalog(
    options,
    async (catalog) => {
      // The settings and descriptions may have changed since the crawl.
      await updateConventions(catalog);
      const conventions = listConventionFindings(asAdministrator(catalog), {
        waived: false,
        ...WHOLE,
      }).items;
      const drift = listDrift(asAdministrator(catalog)).map((it) => ({
        ...it,
        rule: `drift-${it.kind}`,
        subject: it.asset.name,
      }));
      return [...conventions, ...drift]
        .map(({ severity, rule, subject, file, message, advice }) => ({
          severity,
          rule,
          subject,
          file,
          message,
          advice,
        }))
        .sort((a, b) => b.severity.localeCompare(a.severity));
    },
    { need: "rules" },
  );

  const errors = findings.filter(({ severity }) => severity === "error").length;
  const warnings = findings.length - errors;
  printResult(options, { errors, warnings, findings }, () => [
    ...findings.flatMap(({ severity, rule, subject, file, message, advice }) => [
      `${severity} ${rule}: ${subject}${file ? ` (${file})` : ""}`,
      `  ${message} ${advice}`,
    ]),
    `${countOf(errors, "error")}, ${countOf(warnings, "warning")}.`,
  ]);
  if (errors > 0) process.exitCode = EXIT.failed;
}
