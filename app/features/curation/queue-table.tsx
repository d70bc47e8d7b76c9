import type { SerializeFrom } from "@remix-run/node";
import { Link } from "@remix-run/react";
import { useState } from "react";
import { assetPath } from "#app/paths.ts";
import { Table, type TableColumn, Unknown } from "#app/ui/index.ts";
import type { Queue, QueueItem } from "#catalog/stewardship";
import { countOf, formatCompact, formatNumber } from "#catalog/util/format.ts";
import { AssetLink } from "../asset/asset-link.tsx";
import { TrustBadges } from "../asset/badges.tsx";
import { Description } from "./description.tsx";
import { OwnerLink, Owners } from "./owners.tsx";

export type QueueRow = SerializeFrom<QueueItem>;
type Column = TableColumn<QueueRow>;

const asset: Column = {
  header: "Asset",
  className: "w-3/5 md:w-2/5",
  cell: (row) => (
    <div className="flex flex-wrap items-center gap-1.5">
      <AssetLink asset={row} />
      <TrustBadges asset={row} />
    </div>
  ),
};

const reads: Column = {
  header: "Reads, 30 days",
  numeric: true,
  wideOnly: true,
  className: "w-28",
  cell: ({ usage }) => (usage ? formatCompact(usage.reads) : <Unknown />),
};

const owners: Column = {
  header: "Owner",
  wideOnly: true,
  className: "w-1/6",
  cell: ({ owners: [first] }) => (first ? <OwnerLink owner={first} /> : <Unknown />),
};

const toAsset = (header: string, text: (row: QueueRow) => string): Column => ({
  header,
  cell: (row) => (
    <Link to={assetPath(row.name)} className="link">
      {text(row)}
    </Link>
  ),
});

const COLUMNS: Record<Queue, Column[]> = {
  undescribed: [
    asset,
    reads,
    owners,
    {
      header: "Description",
      cell: (row) => (row.canEdit ? <Description inList asset={row} text={row.description} /> : <Unknown />),
    },
  ],
  unowned: [asset, reads, { header: "Owner", cell: (row) => <Owners asset={row} /> }],
  columns: [
    asset,
    reads,
    owners,
    toAsset(
      "Undescribed",
      (row) => `${formatNumber(row.undescribedColumns)} of ${countOf(row.columnCount, "column")}`,
    ),
  ],
  changed: [asset, reads, owners, toAsset("To compare", (row) => countOf(row.sourceChanges, "description"))],
  all: [
    asset,
    reads,
    {
      header: "Description",
      cell: ({ description }) => (
        <span className="wrap-anywhere line-clamp-2 text-muted">{description ?? "–"}</span>
      ),
    },
  ],
};

export function QueueTable({ label, queue, rows }: { label: string; queue: Queue; rows: QueueRow[] }) {
  return <Table label={label} columns={COLUMNS[queue]} rows={rows} rowKey={({ id }) => id} />;
}

/** Rows stay while they are being described, so that the list does not move under someone's hands. */
export function useHeldRows(rows: QueueRow[]): QueueRow[] {
  const [held] = useState(rows);
  return held.map((row) => rows.find(({ id }) => id === row.id) ?? row);
}
