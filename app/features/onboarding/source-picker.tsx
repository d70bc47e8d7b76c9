import type { SerializeFrom } from "@remix-run/node";
import { Database } from "lucide-react";
import { Badge, ButtonLink, Card, EmptyState, FilterBox, Pagination, Table } from "#app/ui/index.ts";
import { wizardPath } from "#catalog/model/paths.ts";
import type { listUpstream } from "#catalog/onboarding";
import { countOf, formatCompact, formatNumber } from "#catalog/util/format.ts";
import { AssetLink } from "../asset/asset-link.tsx";

export function SourcePicker({ total, items }: SerializeFrom<ReturnType<typeof listUpstream>>) {
  return (
    <Card
      flush
      title={countOf(total, "table or event", "tables and events")}
      actions={<FilterBox label="Filter by name" />}
    >
      {total > 0 ? (
        <Table
          label="Upstream tables and events"
          rows={items}
          rowKey={({ id }) => id}
          columns={[
            {
              header: "Name",
              cell: (asset) => (
                <span className="flex flex-wrap items-center gap-2">
                  <AssetLink asset={asset} />
                  {asset.isOnboarded && <Badge tone="good">Onboarded</Badge>}
                </span>
              ),
            },
            {
              header: "System",
              wideOnly: true,
              className: "text-muted",
              cell: ({ namespace, project }) => [namespace, project].filter(Boolean).join("/"),
            },
            {
              header: "Columns",
              numeric: true,
              wideOnly: true,
              cell: ({ columnCount }) => formatNumber(columnCount),
            },
            {
              header: "Rows",
              numeric: true,
              wideOnly: true,
              cell: ({ rowCount }) => rowCount !== null && formatCompact(rowCount),
            },
            {
              header: "Pick",
              numeric: true,
              cell: ({ name }) => (
                <ButtonLink small className="-my-1" to={wizardPath(name)} aria-label={`Onboard ${name}`}>
                  Onboard
                </ButtonLink>
              ),
            },
          ]}
        />
      ) : (
        <EmptyState
          icon={Database}
          title="Nothing to pick"
          action={<ButtonLink to="/crawls">See the sources</ButtonLink>}
        >
          Tables and events appear here once a crawl of their database or schema registry has ended. If you
          typed a filter, try fewer letters.
        </EmptyState>
      )}
      <Pagination total={total} />
    </Card>
  );
}
