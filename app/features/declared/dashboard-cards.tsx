import { Link } from "@remix-run/react";
import { Lock } from "lucide-react";
import { assetPath } from "#app/paths.ts";
import { Card, DetailList, Table, Time } from "#app/ui/index.ts";
import type { Declarations } from "#catalog/declared";
import type { LoggedDashboard } from "#catalog/usage";
import { countOf, formatNumber, someOf } from "#catalog/util/format.ts";
import { useAssetPage } from "../asset/asset-data.ts";
import { AssetLink } from "../asset/asset-link.tsx";

const COLUMNS_SHOWN = 30;

function ColumnsRead({ columns, isComplete }: Declarations["reads"][number]) {
  if (columns.length === 0) return <span className="text-muted">{isComplete ? "None" : "Not known"}</span>;
  return (
    <span className="wrap-anywhere text-xs">
      <span className="font-mono">{someOf(columns, COLUMNS_SHOWN)}</span>
      {!isComplete && <span className="text-muted">, and maybe others</span>}
    </span>
  );
}

export function ReadsCard({ reads, readCount }: Pick<Declarations, "reads" | "readCount">) {
  const { name } = useAssetPage().asset;
  if (reads.length === 0) {
    return (
      <Card title="Reads from">
        <p className="text-[13px] text-muted">
          It is not known to read anything that you can see in the catalog.
        </p>
      </Card>
    );
  }
  const rest = readCount > reads.length && (
    <>
      The first {reads.length} of {formatNumber(readCount)}.{" "}
      <Link to={assetPath(name, "lineage")} className="link">
        Lineage has all
      </Link>
    </>
  );
  return (
    <Card flush title="Reads from" description={rest}>
      <Table
        label="Reads from"
        rows={reads}
        rowKey={({ name }) => name}
        columns={[
          { header: "Asset", className: "w-1/2", cell: (asset) => <AssetLink asset={asset} /> },
          { header: "Columns", cell: (read) => <ColumnsRead {...read} /> },
          {
            header: "Last read",
            numeric: true,
            wideOnly: true,
            className: "whitespace-nowrap text-muted",
            cell: ({ lastReadAt }) => lastReadAt && <Time at={lastReadAt} />,
          },
        ]}
      />
    </Card>
  );
}

export function LoggedCards({ dashboard }: { dashboard: LoggedDashboard }) {
  const { tool, id, isWholeTool, isWithheld, viewerCount } = dashboard;
  const rows: [string, string][] = [
    ["Marked as", tool],
    ["Id", id],
  ];
  return (
    <>
      <Card title="In the job log">
        <DetailList rows={rows.filter(([, value]) => value)} />
        {isWholeTool && <Note>These jobs name no dashboard, so this page stands for all of them.</Note>}
        {isWithheld && <Note>It may read restricted data, so some of what the log shows is left out.</Note>}
      </Card>
      {viewerCount > 0 && !isWithheld && <ViewersCard {...dashboard} />}
    </>
  );
}

const Note = ({ children }: { children: string }) => <p className="mt-2 text-muted text-xs">{children}</p>;

function ViewersCard({ viewers, viewerCount }: LoggedDashboard) {
  if (!viewers) {
    return (
      <Card title="Viewers in 30 days">
        <p className="flex gap-2 text-[13px] text-muted">
          <Lock aria-hidden className="mt-0.5 size-3.5 shrink-0" />
          {countOf(viewerCount, "account")} used it. Only its owners and stewards see which.
        </p>
      </Card>
    );
  }
  const cut =
    viewerCount > viewers.length ? ` The first ${viewers.length} of ${formatNumber(viewerCount)}.` : "";
  return (
    <Card
      flush
      title="Viewers in 30 days"
      description={`With its owner's or a shared account, all viewers count as one.${cut}`}
    >
      <Table
        label="Viewers"
        rows={viewers}
        rowKey={({ account }) => account}
        columns={[
          {
            header: "Account",
            cell: ({ account }) => account || "Not in the log",
            className: "wrap-anywhere",
          },
          { header: "Queries", numeric: true, cell: ({ count }) => formatNumber(count) },
        ]}
      />
    </Card>
  );
}
