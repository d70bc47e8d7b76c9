import { Link } from "@remix-run/react";
import type { ReactNode } from "react";
import { assetPath } from "#app/paths.ts";
import { Badge, Card, DetailList } from "#app/ui/index.ts";
import type { AssetProfile } from "#catalog/model/asset.ts";
import { labelText, summaryOfFacts } from "#catalog/model/fact-labels.ts";
import { withFilter } from "#catalog/model/search-syntax.ts";
import { countOf } from "#catalog/util/format.ts";
import { searchPath } from "../search/search-path.ts";
import { useAssetPage } from "./asset-data.ts";
import { ColumnChanges } from "./column-changes.tsx";

/** Each finds what else has that label. Search leaves datasets out unless it is asked for them. */
function LabelLinks({ asset }: { asset: Pick<AssetProfile, "kind" | "labels"> }) {
  const among = asset.kind === "dataset" ? "kind:dataset" : "";
  return (
    <ul className="flex flex-wrap gap-1">
      {Object.entries(asset.labels).map(([key, value]) => (
        <li key={key} className="flex max-w-full">
          <Link
            to={searchPath(withFilter(among, "label", value ? `${key}=${value}` : key))}
            className="flex max-w-full hover:opacity-80"
          >
            <Badge title={labelText([key, value])}>{labelText([key, value])}</Badge>
          </Link>
        </li>
      ))}
    </ul>
  );
}

export function DetailsCard() {
  const { asset } = useAssetPage();
  const rows: [string, ReactNode][] = summaryOfFacts(asset).map(([title, text]) => [
    title,
    title === "Labels" ? <LabelLinks key={title} asset={asset} /> : text,
  ]);
  const { copyOf } = asset.facts;
  if (copyOf) {
    rows.push([
      asset.kind === "snapshot" ? "Snapshot of" : "Clone of",
      <Link key="origin" to={assetPath(copyOf.table)} className="link">
        {copyOf.table}
      </Link>,
    ]);
  }
  return (
    <Card title="Details">
      {rows.length > 0 ? (
        <DetailList rows={rows} />
      ) : (
        <p className="text-[13px] text-muted">The source reported no sizes, dates or settings.</p>
      )}
    </Card>
  );
}

export function OlderShardsCard() {
  const olderSchemas = useAssetPage().asset.shards?.olderSchemas ?? [];
  if (olderSchemas.length === 0) return null;
  return (
    <Card title="Older shards differ" description="The columns shown are the newest shard's.">
      <div className="space-y-2">
        {olderSchemas.map(({ from, to, count, changes }, index) => (
          <details key={from} open={index === 0} className="text-[13px]">
            <summary className="mb-1">
              Changes since {from === to ? from : `${from}–${to}`}{" "}
              <span className="text-muted">({countOf(count, "shard")})</span>
            </summary>
            <ColumnChanges changes={changes} />
          </details>
        ))}
      </div>
    </Card>
  );
}
