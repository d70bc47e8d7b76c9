import { Card, Table, Unknown } from "#app/ui/index.ts";
import type { AssetUsage } from "#catalog/usage";
import { countOf, formatNumber } from "#catalog/util/format.ts";
import { ShowAll } from "./reader-cards.tsx";

export function ColumnsCard({ columns, reads }: Pick<AssetUsage, "columns" | "reads">) {
  const { mostUsed, usedCount, unused, unusedCount, unknownReads } = columns;
  if (mostUsed.length === 0 && unknownReads > 0) {
    return (
      <Card title="Columns">
        <p className="text-[13px] text-muted">
          The log does not tell which columns were read, as for an export or a query without text.
        </p>
      </Card>
    );
  }
  return (
    <>
      {mostUsed.length > 0 && (
        <Card flush title="Most used columns" description="Including use through views">
          <Table
            label="Most used columns"
            rows={mostUsed}
            rowKey={({ path }) => path}
            columns={[
              {
                header: "Column",
                cell: ({ path }) => <span className="wrap-anywhere font-mono">{path}</span>,
              },
              {
                header: "Share of reads",
                cell: ({ count }) => <Share of={count / reads} />,
                wideOnly: true,
                className: "w-1/4",
              },
              { header: "Reads", numeric: true, cell: ({ count }) => formatNumber(count) },
              {
                header: "As a filter",
                numeric: true,
                cell: ({ filters }) => (filters > 0 ? formatNumber(filters) : <Unknown />),
              },
            ]}
          />
          <ShowAll list="columns" shown={mostUsed.length} total={usedCount} />
        </Card>
      )}
      {unusedCount > 0 && (
        <Card
          flush
          title={`${countOf(unusedCount, "column")} never used in this period`}
          description={
            unknownReads > 0 &&
            `The columns of ${countOf(unknownReads, "read")} are not known, and may include these.`
          }
        >
          <ul aria-label="Never used columns" className="flex flex-wrap gap-1.5 p-4 text-xs">
            {unused.map((path) => (
              <li key={path} className="wrap-anywhere rounded bg-sunken px-1.5 py-0.5 font-mono">
                {path}
              </li>
            ))}
          </ul>
          <ShowAll list="columns" shown={unused.length} total={unusedCount} />
        </Card>
      )}
    </>
  );
}

function Share({ of }: { of: number }) {
  return (
    <svg
      role="img"
      aria-label={`${Math.round(of * 100)}%`}
      className="mt-1.5 h-1.5 w-full rounded-full bg-sunken"
    >
      <rect width={`${of * 100}%`} height="100%" className="fill-sun" />
    </svg>
  );
}
