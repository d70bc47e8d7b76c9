import type { SerializeFrom } from "@remix-run/node";
import { useSearchParams } from "@remix-run/react";
import { ListChecks, Table2 } from "lucide-react";
import type { z } from "zod";
import { withParams } from "#app/paths.ts";
import {
  ButtonLink,
  Card,
  EmptyState,
  FilterBox,
  Pagination,
  Table,
  type TableColumn,
  Time,
  Unknown,
} from "#app/ui/index.ts";
import type { contentsQuery, listDatasetContents } from "#catalog/inventory";
import type { AssetProfile } from "#catalog/model/asset.ts";
import { countOf, formatBytes, formatCompact, formatNumber } from "#catalog/util/format.ts";
import { useAssetPage } from "../asset/asset-data.ts";
import { AssetLink } from "../asset/asset-link.tsx";
import { TrustBadges } from "../asset/badges.tsx";
import { KINDS } from "../asset/kinds.tsx";

const stored = (asset: AssetProfile, value: number | null, format: (value: number) => string) =>
  value === null || asset.kind === "view" ? <Unknown /> : format(value);

const COLUMNS: TableColumn<AssetProfile & { summary: string }>[] = [
  {
    header: "Name",
    sort: "name",
    className: "w-full",
    cell: (asset) => (
      <>
        <div className="flex flex-wrap items-center gap-x-2">
          <AssetLink short asset={asset} />
          <TrustBadges asset={asset} />
        </div>
        <p className="wrap-anywhere line-clamp-1 pl-5.5 text-muted">{asset.summary}</p>
      </>
    ),
  },
  {
    header: "Kind",
    sort: "kind",
    wideOnly: true,
    className: "whitespace-nowrap text-muted",
    cell: ({ kind, shardCount }) => (kind === "family" ? countOf(shardCount, "shard") : KINDS[kind].label),
  },
  {
    header: "Rows",
    sort: "rows",
    numeric: true,
    wideOnly: true,
    cell: (it) => stored(it, it.rowCount, formatCompact),
  },
  { header: "Size", sort: "size", numeric: true, cell: (it) => stored(it, it.sizeBytes, formatBytes) },
  {
    header: "Changed",
    sort: "modified",
    numeric: true,
    wideOnly: true,
    cell: ({ modifiedAt }) => <Time at={modifiedAt} />,
  },
];

type Props = SerializeFrom<ReturnType<typeof listDatasetContents>> & {
  query: z.output<typeof contentsQuery>;
};

export function DatasetContents({ items: assets, totals, total, query }: Props) {
  const [params] = useSearchParams();
  const { asset } = useAssetPage();
  const count = query.gone
    ? `${formatNumber(totals.gone)} gone`
    : countOf(totals.listed + totals.routines, "asset");
  return (
    <Card
      flush
      title={query.filter ? `${formatNumber(total)} of ${count}` : count}
      description={!query.gone && totals.sizeBytes > 0 && `${formatBytes(totals.sizeBytes)} in all`}
      actions={
        <>
          {(totals.gone > 0 || query.gone) && (
            <ButtonLink
              variant="quiet"
              preventScrollReset
              to={withParams(params, { gone: !query.gone, page: null })}
            >
              {query.gone ? "Show what is here" : `Show ${formatNumber(totals.gone)} gone`}
            </ButtonLink>
          )}
          {asset.canEdit && (
            <ButtonLink to={`/stewardship${withParams("", { dataset: asset.name })}`}>
              <ListChecks aria-hidden /> What to document
            </ButtonLink>
          )}
          <FilterBox label="Filter by name" />
        </>
      }
    >
      {assets.length > 0 ? (
        <Table label="Assets" columns={COLUMNS} rows={assets} rowKey={({ id }) => id} order={query} />
      ) : (
        <EmptyState icon={Table2} title={query.filter ? "No name matches" : "Nothing here"}>
          {query.filter
            ? "Try a shorter part of the name, or search the whole catalog."
            : "The last crawl found no tables or views in this dataset."}
        </EmptyState>
      )}
      <Pagination total={total} />
    </Card>
  );
}
