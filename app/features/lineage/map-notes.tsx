import { Link } from "@remix-run/react";
import { assetPath } from "#app/paths.ts";
import { Card } from "#app/ui/layout.tsx";
import { Table } from "#app/ui/table.tsx";
import type { DatasetMap, Gaps } from "#catalog/lineage";
import { GAPS } from "#catalog/model/lineage-gaps.ts";
import { countOf, formatNumber } from "#catalog/util/format.ts";
import { AssetLink } from "../asset/asset-link.tsx";
import { LayerDot } from "../asset/badges.tsx";

export function UnconnectedDatasets({ map: { unconnected, unconnectedCount } }: { map: DatasetMap }) {
  if (unconnectedCount === 0) return null;
  return (
    <Card title="Datasets on their own" description="No view or logged job links them to another dataset.">
      <ul className="flex flex-wrap gap-x-5 gap-y-1.5 text-[13px]">
        {unconnected.map(({ id, name, dataset, layer }) => (
          <li key={id} className="min-w-0">
            <Link
              to={assetPath(name)}
              title={name}
              className="flex items-center gap-2 font-mono hover:text-accent"
            >
              <LayerDot layer={layer} />
              <span className="truncate">{dataset}</span>
            </Link>
          </li>
        ))}
        {unconnectedCount > unconnected.length && (
          <li className="text-muted">and {formatNumber(unconnectedCount - unconnected.length)} more</li>
        )}
      </ul>
    </Card>
  );
}

export function GapList({ gaps: { counts, items } }: { gaps: Gaps }) {
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  if (total === 0) return <p className="text-muted text-xs">Every view's SQL was traced in full.</p>;
  const shown = total > items.length ? ` These are the first ${items.length}.` : "";
  return (
    <Card
      flush
      title={`The SQL of ${countOf(total, "asset")} may read more than is shown`}
      description={`${formatNumber(counts.unparsed ?? 0)} did not parse. Only administrators see this list.${shown}`}
    >
      <Table
        label="Views that may have more parents"
        rows={items}
        rowKey={({ name }) => name}
        columns={[
          {
            header: "View or routine",
            className: "min-w-44",
            cell: (view) => <AssetLink asset={view} tab="lineage" />,
          },
          { header: "Why", cell: ({ reason }) => GAPS[reason] },
          {
            header: "Detail",
            wideOnly: true,
            cell: ({ detail }) => <span className="wrap-anywhere font-mono text-xs">{detail}</span>,
          },
        ]}
      />
    </Card>
  );
}
