import { Lock } from "lucide-react";
import { Badge, Card, Table, type TableColumn, Time } from "#app/ui/index.ts";
import type { AssetUsage } from "#catalog/usage";
import { countOf, formatNumber } from "#catalog/util/format.ts";

const figures = <Row extends { count: number; lastAt: number }>(): TableColumn<Row>[] => [
  { header: "Reads", numeric: true, cell: ({ count }) => formatNumber(count) },
  { header: "Last read", numeric: true, cell: ({ lastAt }) => <Time at={lastAt} />, className: "text-muted" },
];

export function ReadersCard({ usage: { readers, readerCount } }: { usage: AssetUsage }) {
  if (!readers) {
    return (
      <Card title="Top readers">
        <p className="flex gap-2 text-[13px] text-muted">
          <Lock aria-hidden className="mt-0.5 size-3.5 shrink-0" />
          {countOf(readerCount, "account")} read it. Only its owners and stewards see which.
        </p>
      </Card>
    );
  }
  const description =
    readerCount > readers.length && `The first ${readers.length} of ${formatNumber(readerCount)}`;
  return (
    <Card flush title="Top readers" description={description}>
      <Table
        label="Top readers"
        rows={readers}
        rowKey={({ account }) => account}
        columns={[
          {
            header: "Account",
            cell: ({ account }) => account || "Not in the log",
            className: "wrap-anywhere",
          },
          ...figures<(typeof readers)[number]>(),
        ]}
      />
    </Card>
  );
}

export function ToolsCard({ tools }: Pick<AssetUsage, "tools">) {
  return (
    <Card flush title="Dashboards and pipelines">
      <Table
        label="Dashboards and pipelines"
        rows={tools}
        rowKey={({ kind, tool, origin }) => `${kind} ${tool} ${origin}`}
        columns={[
          { header: "Tool", cell: (reader) => <Tool {...reader} /> },
          ...figures<(typeof tools)[number]>(),
        ]}
      />
    </Card>
  );
}

export function Tool({ tool, origin }: { tool: string; origin: string }) {
  return (
    <span className="flex flex-wrap items-baseline gap-x-2">
      <Badge>{tool}</Badge>
      <span className="wrap-anywhere font-mono text-xs">{origin}</span>
    </span>
  );
}
