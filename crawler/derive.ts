import { afterLastSource, afterSource } from "#catalog/background";
import type { CoverageOf } from "#catalog/declared";
import type { Catalog } from "#catalog/store";
import type { ConfiguredSource } from "./configured-source.ts";
import { traceDeclared } from "./declared/trace-declared.ts";
import { traceLineage } from "./lineage/trace-lineage.ts";
import type { RunLog } from "./run-log.ts";

/**
 * A source that cannot be opened reports that in its own crawl. Here it just means that no table is known to be absent.
 */
const coverageIn =
  (sources: ConfiguredSource[]): CoverageOf =>
  async (name) => {
    const source = await sources
      .find((it) => it.name === name)
      ?.open()
      .catch(() => undefined);
    return source && ((ref) => source.covers(ref));
  };

/**
 * Each follows the change feed, so it can be done early: whatever changes afterwards is done again. Indexing needs the
 * write lock least, and so comes last, when the crawl needs it to store the job log.
 */
export const CHORES = ["lineage", "propagation", "alternatives", "stewardship", "index"] as const;

export type Chore = (typeof CHORES)[number];

/** Runs `work`, while another thread gets as far with the chores as it can. */
export type WithHelper = (
  catalog: Catalog,
  log: Pick<RunLog, "addProblem">,
  chores: readonly Chore[],
  work: () => Promise<void>,
) => Promise<void>;

interface Turn {
  withHelper: WithHelper;
  signal: AbortSignal;
  sources: ConfiguredSource[];
  isLast: boolean;
  isForced: boolean;
}

/** Brings lineage up to date and, after a crawl's last source, all else that is worked out from the stored facts. */
export async function derive(catalog: Catalog, log: RunLog, turn: Turn) {
  const { signal, sources, isLast, isForced, withHelper } = turn;
  const crawl = {
    signal,
    log,
    coverageOf: coverageIn(sources),
    traceDeclared: () => traceDeclared(catalog, signal),
    whileIndexing: (work: () => Promise<void>) => withHelper(catalog, log, ["index"], work),
    traceLineage: () => traceLineage(catalog, log, signal),
  };
  await afterSource(catalog, crawl);
  if (isLast) await afterLastSource(catalog, crawl, { isForced });
}
