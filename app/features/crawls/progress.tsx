import { Working } from "#app/ui/working.tsx";
import type { SourceStatus } from "#catalog/sources";

export function CrawlProgress({ source: { lastRun } }: { source: SourceStatus }) {
  const run = lastRun?.outcome === "running" ? lastRun : undefined;
  return <Working>{run?.activity ?? "Starting a crawl"}…</Working>;
}
