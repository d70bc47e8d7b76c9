import { asSeenBy } from "#catalog/access";
import { restoreAssets } from "#catalog/cleanup";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { EXIT, type GlobalOptions } from "../options.ts";
import { printResult } from "../output.ts";
import {
  crawlAfterwards,
  describeOutcome,
  exitCodeFor,
  withConfiguredCatalog,
  withRemovers,
} from "./removals.ts";

export function restore(
  names: string[],
  options: GlobalOptions & { keyFile?: string; snapshot?: string },
): Promise<void> {
  return withConfiguredCatalog(options, async (catalog, config) => {
    const outcomes = await withRemovers(config, options.keyFile, (removers) =>
      restoreAssets(asSeenBy(catalog, ADMINISTRATOR), names, removers, options.snapshot),
    );
    printResult(options, { outcomes }, () =>
      outcomes.flatMap((outcome) => [
        describeOutcome(outcome.differences.length > 0 ? "Restored, but not as it was" : "Restored")(outcome),
        ...outcome.differences.map((difference) => `  ${difference}`),
        ...outcome.otherSnapshots.map((name) => `  Another backup of it: --snapshot ${name}`),
      ]),
    );
    if (outcomes.some(({ problem }) => !problem)) await crawlAfterwards(catalog, config);
    const isWhole = outcomes.every(({ differences }) => differences.length === 0);
    process.exitCode = isWhole ? exitCodeFor(outcomes) : EXIT.partial;
  });
}
