import { Link } from "@remix-run/react";
import { ArrowLeft, ArrowRight, Waypoints } from "lucide-react";
import { withParams } from "#app/paths.ts";
import { Choice } from "#app/ui/choice.tsx";
import { EmptyState } from "#app/ui/empty-state.tsx";
import { FilterBox } from "#app/ui/filter-box.tsx";
import { Card } from "#app/ui/layout.tsx";
import { Pagination } from "#app/ui/pagination.tsx";
import { Table, type TableColumn } from "#app/ui/table.tsx";
import { Time } from "#app/ui/time.tsx";
import type { EdgeList, LineageNode } from "#catalog/lineage";
import { formatEdge } from "#catalog/model/explorer-state.ts";
import type { EdgeEvidence } from "#catalog/presenters";
import { countOf } from "#catalog/util/format.ts";
import { ColumnPicker } from "./column-picker.tsx";
import { EvidencePanel } from "./evidence-panel.tsx";
import { GapNotice } from "./gap-notice.tsx";
import { describeCounts, FLOWS, originTitle, SIDES } from "./labels.ts";
import { NodeName } from "./node-name.tsx";
import { Notice, Toolbar } from "./toolbar.tsx";
import { useAddress } from "./use-address.ts";

type Row = EdgeList["items"][number];

const DIRECTIONS = [
  { label: "Both", direction: null },
  { label: "Upstream", direction: "up" },
  { label: "Downstream", direction: "down" },
];

function End({ node, column }: { node: LineageNode; column?: string }) {
  return (
    <>
      <NodeName node={node} tab="lineage?view=list" />
      {column && <span className="wrap-anywhere block pl-5.5 font-mono text-accent text-xs">{column}</span>}
    </>
  );
}

function columnsFor(params: URLSearchParams): TableColumn<Row>[] {
  return [
    {
      header: "Distance",
      className: "whitespace-nowrap",
      cell: ({ direction, hops }) => {
        const Arrow = direction === "up" ? ArrowLeft : ArrowRight;
        return (
          <span className="flex items-center gap-1.5 text-muted">
            <Arrow aria-hidden className="size-3.5" />
            {hops} <span className="max-md:sr-only">{SIDES[direction]}</span>
          </span>
        );
      },
    },
    {
      header: "Table",
      className: "min-w-44",
      cell: (row) => <End node={row.far} column={row.direction === "up" ? row.fromColumn : row.toColumn} />,
    },
    {
      header: "Through",
      wideOnly: true,
      cell: (row) => <End node={row.near} column={row.direction === "up" ? row.toColumn : row.fromColumn} />,
    },
    {
      header: "Evidence",
      cell: (row) => (
        <Link
          preventScrollReset
          className="link"
          to={`${withParams(params, { edge: formatEdge(row) })}#evidence`}
        >
          {row.flow ? FLOWS[row.flow] : row.origins?.map(originTitle).join(", ")}
        </Link>
      ),
    },
    ...(params.get("column")
      ? []
      : [{ header: "Last seen", wideOnly: true, cell: (row: Row) => <Time at={row.lastSeenAt} /> }]),
    {
      header: "Beyond it",
      wideOnly: true,
      className: "text-muted",
      cell: ({ beyond }) => describeCounts(beyond),
    },
  ];
}

interface LineageListProps {
  list: EdgeList;
  evidence: EdgeEvidence | null;
  columns: string[];
}

export function LineageList({ list, evidence, columns }: LineageListProps) {
  const { params } = useAddress();
  const options = DIRECTIONS.map(({ label, direction }) => ({
    label,
    to: withParams(params, { direction, page: null }),
    isCurrent: params.get("direction") === direction,
  }));
  return (
    <div className="space-y-4">
      {evidence && (
        <div id="evidence" className="scroll-mt-16">
          <EvidencePanel evidence={evidence} />
        </div>
      )}
      <Card flush>
        <div className="border-b">
          <Toolbar>
            <ColumnPicker columns={columns} none="Follow a column…" />
            <Choice label="Direction" options={options} />
            <span className="ml-auto text-muted text-xs">{countOf(list.total, "link")}</span>
            <FilterBox label="Filter tables" />
          </Toolbar>
          <GapNotice gaps={list.gaps} />
          {list.truncated && <Notice>There is more than can be listed. These are the nearest.</Notice>}
        </div>
        {list.items.length > 0 ? (
          <Table
            label="Lineage"
            columns={columnsFor(params)}
            rows={list.items}
            rowKey={(row) => `${row.direction} ${formatEdge(row)} ${row.fromColumn} ${row.toColumn}`}
          />
        ) : (
          <EmptyState icon={Waypoints} title="Nothing to list">
            No known lineage fits these choices. Try the other direction, another column or no filter.
          </EmptyState>
        )}
        <Pagination total={list.total} />
      </Card>
    </div>
  );
}
