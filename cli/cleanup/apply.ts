import { createInterface } from "node:readline";
import { asSeenBy } from "#catalog/access";
import { applyRemovals, type PendingRemoval } from "#catalog/cleanup";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { countOf, formatBytes } from "#catalog/util/format.ts";
import type { GlobalOptions } from "../options.ts";
import { columns, printable, printResult } from "../output.ts";
import {
  crawlAfterwards,
  describeAccepted,
  describeNotReady,
  describeOutcome,
  exitCodeFor,
  freshRemovals,
  type RemovalOptions,
  refusalsAmong,
  withConfiguredCatalog,
  withRemovers,
} from "./removals.ts";

export function apply(options: GlobalOptions & RemovalOptions & { confirm?: string }): Promise<void> {
  return withConfiguredCatalog(options, async (catalog, config) => {
    const { ready, ...notReady } = await freshRemovals(catalog, config, options);
    if (ready.length > 0) await requireConfirmation(ready, options.confirm);
    const outcomes = await withRemovers(config, options.keyFile, (removers) =>
      applyRemovals(asSeenBy(catalog, ADMINISTRATOR), ready, removers, (outcome) =>
        console.error(printable(describeOutcome("Removed")(outcome))),
      ),
    );
    const removed = outcomes.filter(({ problem }) => !problem);
    if (removed.length > 0) await crawlAfterwards(catalog, config);

    printResult(options, { outcomes, ...notReady }, () => [
      ...describeNotReady(notReady),
      ready.length === 0
        ? "Nothing is ready to be removed."
        : `Removed ${removed.length} of ${countOf(ready.length, "asset")}. To undo: helios cleanup restore NAME`,
    ]);
    process.exitCode = exitCodeFor([...outcomes, ...refusalsAmong(notReady)]);
  });
}

async function requireConfirmation(ready: PendingRemoval[], given: string | undefined): Promise<void> {
  const phrase = `drop ${ready.length}`;
  const rows = ready.map(({ asset, decision }) => [
    asset.name,
    asset.kind === "family" ? countOf(asset.shardCount, "shard") : asset.kind,
    formatBytes(asset.sizeBytes ?? 0),
    `decided by ${decision.decidedBy}`,
  ]);
  const lines = [
    "These will be backed up and then dropped:",
    ...columns(rows, "  "),
    ...describeAccepted(ready),
  ];
  console.error(printable(lines.join("\n")));
  const typed = given ?? (await ask(`Type "${phrase}" to go ahead: `));
  if (typed.trim() !== phrase)
    throw new HeliosError("invalid", `Nothing was removed: the confirmation is "${phrase}".`);
}

async function ask(question: string): Promise<string> {
  process.stderr.write(question);
  const lines = createInterface({ input: process.stdin });
  const { value = "" } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return value;
}
