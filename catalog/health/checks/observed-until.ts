import { eq, max } from "drizzle-orm";
import { records } from "#db/schema/inventory.ts";
import { usageSources } from "#db/schema/usage.ts";
import type { Catalog } from "../../catalog.ts";
import { lastFinishedRun } from "../../crawls/runs.ts";
import { isSamePlace } from "../../model/jobs.ts";
import { readCoverage } from "../../usage/coverage.ts";

/**
 * Up to when a source's tables are known: its last crawl, or less where that read an old export, whose log
 * and changes end earlier. Lateness is judged at this instant, so a stale crawl makes no table stale.
 */
export function observedUntil(catalog: Catalog, source: string): number {
  const { db } = catalog;
  const crawledAt = lastFinishedRun(catalog, source)?.startedAt ?? 0;
  const projects =
    db.select().from(usageSources).where(eq(usageSources.source, source)).get()?.projects ?? [];
  const logEnds = readCoverage(catalog)
    .filter((span) => projects.some((project) => isSamePlace(project, span.project)))
    .map(({ to }) => to);
  if (logEnds.length === 0) return crawledAt;
  const lastChange = db
    .select({ at: max(records.modifiedAt) })
    .from(records)
    .where(eq(records.source, source))
    .get();
  return Math.min(crawledAt, Math.max(lastChange?.at ?? 0, ...logEnds));
}
