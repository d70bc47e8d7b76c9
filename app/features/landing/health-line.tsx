import { Link } from "@remix-run/react";
import { Time } from "#app/ui/time.tsx";
import type { Light } from "#catalog/model/signals.ts";
import type { SourceStatus } from "#catalog/sources";
import { countOf, formatBytes } from "#catalog/util/format.ts";
import { CrawlProgress } from "../crawls/progress.tsx";
import { LightIcon } from "../health/lights.tsx";

interface Props {
  health: { light: Light; openAlerts: number };
  sources: SourceStatus[];
  assetCount: number;
  datasetCount: number;
  sizeBytes: number;
}

export function HealthLine({ health, sources, assetCount, datasetCount, sizeBytes }: Props) {
  const busy = sources.find((source) => source.busy);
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
        ) : lastCrawl ? (
          <span>
            Crawled <Time at={lastCrawl} />
          </span>
        ) : (
          "Not crawled yet"
        )}
      </Link>
      {health.light !== "none" && (health.openAlerts > 0 || !busy) && (
        <Link to="/health" className="inline-flex items-center gap-1.5 hover:text-ink">
          <LightIcon light={health.light} className="size-3.5" />
          {health.openAlerts > 0 ? countOf(health.openAlerts, "open alert") : "All is well"}
        </Link>
      )}
    </p>
  );
}
