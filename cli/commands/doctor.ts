import type { Command } from "commander";
import type { Diagnosis } from "#catalog/model/source.ts";
import { ratesIn, scanCost } from "#catalog/usage";
import { formatMoney } from "#catalog/util/format.ts";
import { chooseSources } from "#crawler/configured-source.ts";
import { diagnoseSource } from "#crawler/probe.ts";
import { EXIT, type GlobalOptions } from "../options.ts";
import { printResult } from "../output.ts";
import { findWorkspace, requireConfig } from "../workspace.ts";

export function register(program: Command): void {
  program
    .command("doctor")
    .description("test the settings and each source's permissions, and estimate a first crawl")
    .argument("[source...]")
    .action((sources: string[], _, command: Command) => run(sources, command.optsWithGlobals()));
}

const MARKS = { ok: "ok     ", warning: "warning", failed: "FAILED " };

async function run(only: string[], options: GlobalOptions): Promise<void> {
  const workspace = findWorkspace(options);
  const { sources, redact, cleanup } = await requireConfig(workspace);
  const priced = ({ message, bytesBilled }: Diagnosis) =>
    bytesBilled
      ? `${message} On demand, that is ${formatMoney(scanCost(bytesBilled, ratesIn(cleanup)), cleanup.prices.currency)}.`
      : message;

  const checks: Diagnosis[] = [
    { subject: "Configuration", outcome: "ok", message: `${workspace.configFile} is valid.` },
  ];
  for (const source of chooseSources(sources, only)) {
    for (const found of await diagnoseSource(source, redact))
      checks.push({ ...found, subject: `${source.name}, ${found.subject}`, message: priced(found) });
  }

  printResult(options, { checks }, () =>
    checks.map(({ subject, outcome, message }) => `${MARKS[outcome]}  ${subject}: ${message}`),
  );
  if (checks.some(({ outcome }) => outcome === "failed")) process.exitCode = EXIT.failed;
}
