import { Stat, StatRow } from "#app/ui/layout.tsx";
import { Time } from "#app/ui/time.tsx";
import { countOf, formatBytes, formatCompact, formatNumber } from "#catalog/model/format.ts";
import { useAssetPage } from "./asset-data.ts";

/** Is it fresh, how large is it, and do others rely on it? */
export function KeyFigures() {
  const { asset } = useAssetPage();
  if (asset.kind === "dataset" || asset.kind === "dashboard") return null;
  const holdsRows = asset.kind !== "view" && asset.kind !== "external";
  return (
    <div className="border-t pt-3">
      <StatRow>
        {asset.modifiedAt !== null && (
          <Stat label={asset.kind === "view" ? "Definition changed" : "Last changed"}>
            <Time at={asset.modifiedAt} />
          </Stat>
        )}
        {holdsRows && asset.rowCount !== null && (
          <Stat label={asset.kind === "collection" ? "Documents" : "Rows"}>
            {asset.facts.rowsEstimated && <span className="font-normal text-muted text-xs">about </span>}
            {formatCompact(asset.rowCount)}
          </Stat>
        )}
        {holdsRows && asset.sizeBytes !== null && <Stat label="Size">{formatBytes(asset.sizeBytes)}</Stat>}
        {asset.shards && <Stat label="Shards">{formatNumber(asset.shards.count)}</Stat>}
        <Stat label="Columns">{formatNumber(asset.columnCount)}</Stat>
        {asset.usage && (
          <Stat label="Last 30 days">
            {countOf(asset.usage.reads, "read")}
            {asset.usage.readers > 0 && (
              <span className="font-normal text-muted text-xs">
                {" "}
                by {countOf(asset.usage.readers, "reader")}
              </span>
            )}
          </Stat>
        )}
      </StatRow>
    </div>
  );
}
