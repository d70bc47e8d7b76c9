import { Link } from "@remix-run/react";
import clsx from "clsx";
import { Time } from "#app/ui/time.tsx";
import type { SourceStatus } from "#catalog/crawls/sources.ts";
import { countOf, formatBytes } from "#catalog/model/format.ts";
import { CrawlProgress } from "../crawls/progress.tsx";

interface Props {
  sources: SourceStatus[];
  assetCount: number;
  datasetCount: number;
  sizeBytes: number;
}

export function HealthLine({ sources, assetCount, datasetCount, sizeBytes }: Props) {
  const busy = sources.find((source) => source.busy);
  const troubled = sources.filter(({ lastRun }) => lastRun?.outcome !== "complete");
  const lastCrawl = Math.max(0, ...sources.map(({ lastRun }) => lastRun?.endedAt ?? 0));
  return (
    <p className="flex flex-wrap items-center justify-center gap-x-4 gap-y-1 text-[13px] text-muted">
      <span>
        {countOf(assetCount, "asset")} in {countOf(datasetCount, "dataset")}
        {sizeBytes > 0 && `, ${formatBytes(sizeBytes)}`}
      </span>
      <Link to="/crawls" className="inline-flex items-center gap-2 hover:text-ink">
        {busy ? (
          <CrawlProgress source={busy} />
        ) : (
          <>
            <span
              aria-hidden
              className={clsx(
                "size-2 rounded-full",
                troubled.length > 0 || !lastCrawl ? "bg-sun" : "bg-good",
              )}
            />
            <span>
              {lastCrawl ? (
                <>
                  Crawled <Time at={lastCrawl} />
                </>
              ) : (
                "Not crawled yet"
              )}
              {troubled.length > 0 &&
                `; ${countOf(troubled.length, "source needs", "sources need")} attention`}
            </span>
          </>
        )}
      </Link>
    </p>
  );
}
