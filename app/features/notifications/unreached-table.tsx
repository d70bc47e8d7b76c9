import { ActionButton, Badge, Table, type TableColumn, Time } from "#app/ui/index.ts";
import type { Unreached } from "#catalog/notifications";
import { formatNumber } from "#catalog/util/format.ts";

const COLUMNS: TableColumn<Unreached>[] = [
  {
    header: "Recipient",
    className: "wrap-anywhere min-w-36",
    cell: ({ recipient, route }) => (
      <>
        <span className="font-medium">{recipient}</span> {route !== "person" && <Badge>{route}</Badge>}
      </>
    ),
  },
  {
    header: "Why",
    className: "wrap-anywhere min-w-36",
    cell: ({ problem, status, recipient }) => (
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        {problem}
        {status === "waiting" && <Badge tone="warn">Still trying</Badge>}
        {status === "failed" && (
          <ActionButton call={["POST", "/deliveries/retry", { recipient }]}>Try again</ActionButton>
        )}
      </div>
    ),
  },
  {
    header: "Latest message",
    wideOnly: true,
    className: "wrap-anywhere text-muted",
    cell: (row) => row.lastTitle,
  },
  { header: "When", wideOnly: true, cell: ({ lastAt }) => <Time at={lastAt} /> },
  { header: "Missed", wideOnly: true, numeric: true, cell: ({ count }) => formatNumber(count) },
];

export function UnreachedTable({ rows }: { rows: Unreached[] }) {
  return (
    <Table
      label="Who could not be reached"
      columns={COLUMNS}
      rows={rows}
      rowKey={({ route, recipient, status, problem }) => `${route} ${recipient} ${status} ${problem}`}
    />
  );
}
