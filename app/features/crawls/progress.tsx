import { LoaderCircle } from "lucide-react";
import type { SourceStatus } from "#catalog/crawls/sources.ts";

export function CrawlProgress({ source: { lastRun } }: { source: SourceStatus }) {
  const run = lastRun?.outcome === "running" ? lastRun : undefined;
  return (
    <span role="status" className="inline-flex items-center gap-2">
      <LoaderCircle aria-hidden className="size-3.5 shrink-0 text-accent motion-safe:animate-spin" />
      {run?.activity ?? "Starting a crawl"}…
    </span>
  );
}
