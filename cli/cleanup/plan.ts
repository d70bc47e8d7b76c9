import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { asSeenBy } from "#catalog/access";
import { planScripts } from "#catalog/cleanup";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { fitIntoScripts, scriptsFor } from "#crawler/sources/bigquery/removal/scripts.ts";
import type { GlobalOptions } from "../options.ts";
import { printResult } from "../output.ts";
import {
  describeAccepted,
  describeNotReady,
  describeOutcome,
  exitCodeFor,
  freshRemovals,
  type RemovalOptions,
  refusalsAmong,
  withConfiguredCatalog,
} from "./removals.ts";

export function plan(options: GlobalOptions & RemovalOptions & { out: string }): Promise<void> {
  return withConfiguredCatalog(options, async (catalog, config) => {
    const { ready, ...notReady } = await freshRemovals(catalog, config, options);
    const planned = await planScripts(asSeenBy(catalog, ADMINISTRATOR), ready);
    const now = catalog.now();
    const { drops, leftOut: overflow } = fitIntoScripts(planned.drops, now);
    const leftOut = [...planned.leftOut, ...overflow];
    // Dated, so that a new plan never overwrites the restore script of one that has run.
    const stamp = new Date(now).toISOString().replace(/\W/g, "").slice(0, 15);

    const scripts = scriptsFor(drops, now).flatMap(({ location, ...pair }) =>
      Object.entries(pair).map(([kind, sql]) => {
        const file = join(options.out, `${kind}-${location.toLowerCase().replace(/\W/g, "-")}-${stamp}.sql`);
        mkdirSync(options.out, { recursive: true });
        writeFileSync(file, sql, { flag: "wx" });
        return { kind, location, file, sql };
      }),
    );
    printResult(options, { scripts, leftOut, ...notReady }, () => [
      ...describeNotReady(notReady),
      ...describeAccepted(ready),
      ...leftOut.map(describeOutcome("Planned")),
      ...(scripts.length > 0
        ? scripts.map(({ file }) => `Wrote ${file}`)
        : ["Nothing is ready to be removed by a script."]),
    ]);
    process.exitCode = exitCodeFor([
      ...drops.map(({ asset }) => ({ name: asset })),
      ...refusalsAmong(notReady),
    ]);
  });
}
