import type { Catalog } from "#catalog/catalog.ts";
import { updateCleanup } from "#catalog/cleanup/update.ts";
import { pruneHistory } from "#catalog/inventory/history.ts";
import { announceCrawlChanges } from "#catalog/notifications/crawl-changes.ts";
import { refreshUsage } from "#catalog/usage/totals.ts";
import { traceLineage } from "./lineage/trace-lineage.ts";
import type { RunLog } from "./run-log.ts";

/** Brings everything that is worked out from the stored facts up to date. Each step resumes after a crash. */
export async function derive(catalog: Catalog, log: RunLog, signal: AbortSignal): Promise<void> {
  await traceLineage(catalog, log, signal);
  await refreshUsage(catalog);
  await log.update({ activity: "Judging what is unused" });
  await updateCleanup(catalog);
  await announceCrawlChanges(catalog);
  await pruneHistory(catalog);
}
