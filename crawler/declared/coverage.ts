import type { CoverageOf } from "#catalog/declared/drift/absent.ts";
import type { ConfiguredSource } from "../configured-source.ts";

/** A source that cannot be opened says so in its own crawl. Here it only proves nothing absent. */
export const coverageIn =
  (sources: ConfiguredSource[]): CoverageOf =>
  async (name) => {
    const source = await sources
      .find((it) => it.name === name)
      ?.open()
      .catch(() => undefined);
    return source && ((ref) => source.covers(ref));
  };
