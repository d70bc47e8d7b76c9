import { Link, useSearchParams } from "@remix-run/react";
import { Lock } from "lucide-react";
import { assetPath, withParams } from "#app/paths.ts";
import { Badge, ButtonLink, Card, Table, type TableColumn, Time } from "#app/ui/index.ts";
import type { AssetUsage, UsageList } from "#catalog/usage";
import { countOf, formatNumber } from "#catalog/util/format.ts";
import { useUsageWords } from "./use-words.ts";

const figures = <Row extends { count: number; lastAt: number }>({
  use,
  uses,
}: ReturnType<typeof useUsageWords>): TableColumn<Row>[] => [
  { header: uses, numeric: true, cell: ({ count }) => formatNumber(count) },
  {
    header: `Last ${use}`,
    numeric: true,
    cell: ({ lastAt }) => <Time at={lastAt} />,
    className: "text-muted",
  },
];

/** Under a list of which only the first are shown. */
export function ShowAll({ list, shown, total }: { list: UsageList; shown: number; total: number }) {
  const [params] = useSearchParams();
  if (shown >= total) return null;
  return (
    <div className="flex items-center justify-between gap-2 border-t px-4 py-2 text-muted text-xs">
      The first {formatNumber(shown)} of {formatNumber(total)}
      <ButtonLink
        small
        replace
        preventScrollReset
        className="text-ink"
        to={withParams(params, { all: list })}
      >
        Show all {list}
      </ButtonLink>
    </div>
  );
}

export function ReadersCard({ usage: { readers, readerCount } }: { usage: AssetUsage }) {
  const words = useUsageWords();
  const title = `Top ${words.user}s`;
  if (!readers) {
    return (
      <Card title={title}>
        <p className="flex gap-2 text-[13px] text-muted">
          <Lock aria-hidden className="mt-0.5 size-3.5 shrink-0" />
          {countOf(readerCount, "account")} {words.used} it. Only its owners and stewards see which.
        </p>
      </Card>
    );
  }
  return (
    <Card flush title={title}>
      <Table
        label={title}
        rows={readers}
        rowKey={({ account }) => account}
        columns={[
          {
            header: "Account",
            cell: ({ account }) => account || "Not in the log",
            className: "wrap-anywhere",
          },
          ...figures<(typeof readers)[number]>(words),
        ]}
      />
      <ShowAll list="readers" shown={readers.length} total={readerCount} />
    </Card>
  );
}

export function ToolsCard({ tools, toolCount }: Pick<AssetUsage, "tools" | "toolCount">) {
  const words = useUsageWords();
  return (
    <Card flush title="Dashboards and pipelines">
      <Table
        label="Dashboards and pipelines"
        rows={tools}
        rowKey={({ kind, tool, origin, dashboard }) => `${kind} ${tool} ${origin} ${dashboard?.name}`}
        columns={[
          { header: "Tool", cell: (reader) => <Tool {...reader} /> },
          ...figures<(typeof tools)[number]>(words),
        ]}
      />
      <ShowAll list="tools" shown={tools.length} total={toolCount} />
    </Card>
  );
}

type ToolProps = Pick<AssetUsage["tools"][number], "tool" | "origin"> & Partial<AssetUsage["tools"][number]>;

export function Tool({ tool, origin, dashboard }: ToolProps) {
  return (
    <span className="flex flex-wrap items-baseline gap-x-2">
      <Badge>{tool}</Badge>
      {dashboard ? (
        <Link to={assetPath(dashboard.name)} className="link wrap-anywhere">
          {dashboard.title ?? dashboard.name}
        </Link>
      ) : (
        <span className="wrap-anywhere font-mono text-xs">{origin}</span>
      )}
    </span>
  );
}
