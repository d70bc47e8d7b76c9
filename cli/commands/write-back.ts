import type { Command } from "commander";
import { summarise } from "#catalog/model/write-back.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { countOf } from "#catalog/util/format.ts";
import {
  fingerprintOf,
  type PendingAsset,
  previewWriteBack,
  requireWriters,
  writeBack,
} from "#catalog/write-back";
import { descriptionWritersOf } from "#crawler/description-writers.ts";
import { EXIT, type GlobalOptions } from "../options.ts";
import { printResult } from "../output.ts";
import { asAdministrator, withCatalog } from "../workspace.ts";

interface Options extends GlobalOptions {
  apply?: boolean;
  expect?: string;
}

function runWriteBack(name: string | undefined, options: Options): Promise<void> {
  return withCatalog(options, async (catalog, config) => {
    const writers = await descriptionWritersOf(config.sources);
    requireWriters(writers);
    const { items } = await previewWriteBack(asAdministrator(catalog), writers, {
      name,
      limit: Number.POSITIVE_INFINITY,
    });
    const code = fingerprintOf(items.map(({ fingerprint }) => fingerprint));
    if (!options.apply) return printResult(options, { code, items }, () => describePreview(items, code));
    if (options.expect !== undefined && options.expect !== code) {
      throw new HeliosError(
        "stale",
        "The changes are no longer those of that preview, so nothing was written.",
      );
    }

    const results = await writeBack(asAdministrator(catalog), writers, items);
    const { written, faults, headline } = summarise(results);
    printResult(options, { results }, () => [...faults, headline]);
    if (faults.length > 0) process.exitCode = written > 0 ? EXIT.partial : EXIT.failed;
  });
}

function describePreview(items: PendingAsset[], code: string): string[] {
  if (items.length === 0) return ["The warehouse has every description that was written in Helios."];
  const marked = (mark: string, text: string | null) =>
    text?.split("\n").map((line) => `    ${mark} ${line}`) ?? [];
  const ready = items.flatMap(({ changes }) => changes).filter(({ held }) => !held).length;
  return [
    ...items.flatMap(({ target, changes }) => [
      target,
      ...changes.flatMap(({ column, before, after, held }) => [
        `  ${column ?? "(its own description)"}`,
        ...marked("-", before),
        ...marked("+", after),
        ...marked("Held:", held),
      ]),
      "",
    ]),
    ready > 0
      ? `To write ${countOf(ready, "description")}, add: --apply --expect ${code}`
      : "Nothing can be written.",
  ];
}

export function register(program: Command): void {
  program
    .command("write-back")
    .description("preview the descriptions that the warehouse lacks, or write them to it")
    .argument("[name]", "only this asset, or this dataset with its tables")
    .option("--apply", "write them")
    .option("--expect <code>", "with --apply: write nothing unless the preview still has this code")
    .action((name: string | undefined, _, command: Command) => runWriteBack(name, command.optsWithGlobals()));
}
