import { Card } from "#app/ui/index.ts";
import type { UsedAsset } from "#catalog/usage";
import { countOf } from "#catalog/util/format.ts";
import { AssetLink } from "../asset/asset-link.tsx";
import { TrustBadges } from "../asset/badges.tsx";

/** For the landing page. Shows nothing until a job log has been read. */
export function MostUsed({ assets }: { assets: UsedAsset[] }) {
  if (assets.length === 0) return null;
  return (
    <Card title="Most used data" description="By the number of readers in the last 30 days">
      <ol aria-label="Most used data" className="grid gap-x-8 gap-y-2 md:grid-cols-2">
        {assets.map((asset) => (
          <li key={asset.id} className="flex min-w-0 items-start justify-between gap-3">
            <span className="flex min-w-0 flex-wrap items-center gap-x-2">
              <AssetLink asset={asset} />
              <TrustBadges asset={asset} />
            </span>
            <span
              title={countOf(asset.usage.reads, "read")}
              className="whitespace-nowrap pt-0.5 text-muted text-xs tabular-nums"
            >
              {countOf(asset.usage.readers, "reader")}
            </span>
          </li>
        ))}
      </ol>
    </Card>
  );
}
