import { Card, CopyButton, Sql, Table } from "#app/ui/index.ts";
import type { AssetUsage } from "#catalog/usage";
import { countOf, formatNumber } from "#catalog/util/format.ts";
import { AssetLink } from "../asset/asset-link.tsx";

export function JoinsCard({ joins }: Pick<AssetUsage, "joins">) {
  return (
    <Card flush title="Frequent joins">
      <Table
        label="Frequent joins"
        rows={joins}
        rowKey={({ name, keys }) => JSON.stringify([name, keys])}
        columns={[
          {
            header: "With",
            cell: ({ name, asset }) =>
              asset ? <AssetLink asset={asset} /> : <span className="wrap-anywhere font-mono">{name}</span>,
          },
          {
            header: "On",
            className: "wrap-anywhere",
            cell: ({ keys }) => (
              <span className="font-mono text-xs">
                {keys.map(({ own, other }) => (own === other ? own : `${own} = ${other}`)).join(", ")}
              </span>
            ),
          },
          { header: "Queries", numeric: true, cell: ({ count }) => formatNumber(count) },
        ]}
      />
    </Card>
  );
}

export function QueriesCard({ queries }: Pick<AssetUsage, "queries">) {
  return (
    <Card
      title="Common queries"
      description="Each ? stands for a value. Values and comments are never stored."
    >
      <ol aria-label="Common queries" className="space-y-3">
        {queries.map(({ sql, count }) => (
          <li key={sql}>
            <div className="mb-1 flex items-center justify-between text-muted text-xs">
              Ran {countOf(count, "time")}
              <CopyButton text={sql} label="Copy query" />
            </div>
            <Sql text={sql} />
          </li>
        ))}
      </ol>
    </Card>
  );
}
