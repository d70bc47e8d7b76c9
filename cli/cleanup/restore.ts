import { ADMINISTRATOR } from "#catalog/access/caller.ts";
import { restoreAssets } from "#catalog/cleanup/removal/restore.ts";
import type { GlobalOptions } from "../options.ts";
import { printResult } from "../output.ts";
import { crawlAfterwards, describeOutcome, exitCodeFor, withConfiguredCatalog } from "./fresh-removals.ts";
import { withRemovers } from "./removers.ts";

export function restore(
  names: string[],
  options: GlobalOptions & { keyFile?: string; snapshot?: string },
): Promise<void> {
  return withConfiguredCatalog(options, async (catalog, config) => {
    const outcomes = await withRemovers(config, options.keyFile, (removers) =>
      restoreAssets(catalog, ADMINISTRATOR, names, removers, options.snapshot),
    );
    printResult(options, { outcomes }, () =>
      outcomes.flatMap((outcome) => [
        describeOutcome("Restored")(outcome),
        ...outcome.otherSnapshots.map((name) => `  Another backup of it: --snapshot ${name}`),
      ]),
    );
    if (outcomes.some(({ problem }) => !problem)) await crawlAfterwards(catalog, config);
    process.exitCode = exitCodeFor(outcomes);
  });
}
