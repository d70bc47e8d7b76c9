import type { Command } from "commander";
import { type BranchImpact, type Impact, readBranchImpact, readImpact } from "#catalog/presenters";
import { HeliosError } from "#catalog/util/errors.ts";
import { WHOLE } from "#catalog/util/paging.ts";
import { readBranch } from "#crawler/sources/dbt/branch.ts";
import { breaksInUse, describeBranch, describeImpact, MARKDOWN, PLAIN } from "../impact-report.ts";
import { EXIT, type GlobalOptions } from "../options.ts";
import { printResult } from "../output.ts";
import { portalAt } from "../portal-client.ts";
import { asAdministrator, withCatalog } from "../workspace.ts";

interface Options extends GlobalOptions {
  column?: string;
  dbt?: string;
  markdown?: boolean;
  url?: string;
  allowUnencrypted?: boolean;
}

export function register(program: Command): void {
  program
    .command("impact")
    .description("show what a change would break and whom to tell; exit 1 if any of it may be in use")
    .argument("[name]", "the table to drop or rename")
    .option("--column <path>", "only this column of it")
    .option("--dbt <folder>", "compare a branch's dbt artifacts with the catalog instead")
    .option("--markdown", "write for a pull request")
    .option("--url <address>", "ask this portal, with the token in HELIOS_TOKEN")
    .option("--allow-unencrypted", "send the token over http://")
    .action((name: string | undefined, _, command: Command) => run(name, command.optsWithGlobals()));
}

async function run(name: string | undefined, options: Options): Promise<void> {
  const format = options.markdown ? MARKDOWN : PLAIN;
  if (name && !options.dbt) {
    const impact = await impactOfAsset(name, options);
    printResult(options, impact, () => describeImpact(format, impact));
    if (impact.items.some(breaksInUse)) process.exitCode = EXIT.failed;
  } else if (options.dbt && !name && !options.column) {
    const impact = await impactOfBranch(options.dbt, options);
    printResult(options, impact, () => describeBranch(format, impact));
    if (impact.changes.some(({ items }) => items.some(breaksInUse))) process.exitCode = EXIT.failed;
  } else {
    throw new HeliosError("configuration", "Give either a table's name, with or without --column, or --dbt.");
  }
}

async function impactOfAsset(name: string, options: Options): Promise<Impact> {
  const { url, column } = options;
  if (!url) {
    return withCatalog(options, (catalog) =>
      readImpact(asAdministrator(catalog), name, { column, filter: "", ...WHOLE }),
    );
  }
  const ask = portalAt(url, options);
  const pageAt = (cursor?: string) =>
    ask<Impact>(`assets/${encodeURIComponent(name)}/impact`, { column, limit: "1000", cursor });
  const impact = await pageAt();
  while (impact.next) {
    const { items, next } = await pageAt(impact.next);
    impact.items.push(...items);
    impact.next = next;
  }
  return impact;
}

async function impactOfBranch(folder: string, options: Options): Promise<BranchImpact> {
  const branch = await readBranch(folder);
  return options.url
    ? portalAt(options.url, options)<BranchImpact>("impact/branch", {}, branch)
    : withCatalog(options, (catalog) => readBranchImpact(asAdministrator(catalog), branch));
}
