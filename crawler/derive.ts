import { afterLastSource, afterSource } from "#catalog/background";
import type { CoverageOf } from "#catalog/declared";
import type { Catalog } from "#catalog/store";
import type { ConfiguredSource } from "./configured-source.ts";
import { traceDeclared } from "./declared/trace-declared.ts";
import { withHelper } from "./helper.ts";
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

interface Turn {
  signal: AbortSignal;
  sources: ConfiguredSource[];
  isLast: boolean;
  isForced: boolean;
}

/** Brings lineage up to date and, after a crawl's last source, all else that is worked out from the stored facts. */
export async function derive(catalog: Catalog, log: RunLog, { signal, sources, isLast, isForced }: Turn) {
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
