import type { SerializeFrom } from "@remix-run/node";
import { ActionButton, Badge, formatDay, Table, Time, Unknown } from "#app/ui/index.ts";
import { assetCall } from "#app/use-api.ts";
import type { readRemovals } from "#catalog/cleanup";
import { formatMoney } from "#catalog/util/format.ts";
import { AssetLink } from "../asset/asset-link.tsx";
import { useIsSteward } from "../shell/shell-data.ts";
import { StateBadge } from "./verdicts.tsx";

type Removals = SerializeFrom<ReturnType<typeof readRemovals>>;

export function PendingTable({ pending, currency }: Removals) {
  const isSteward = useIsSteward();
  return (
    <Table
      label="Removals under way"
      rows={pending.items}
      rowKey={({ asset }) => asset.id}
      columns={[
        {
          header: "Asset",
          className: "w-3/5 md:w-2/5",
          cell: ({ asset, decidedBy, decidedAt }) => (
            <>
              <AssetLink asset={asset} tab="cleanup" />
              <p className="wrap-anywhere pl-5.5 text-muted text-xs">
                {decidedBy}, <Time at={decidedAt} />
              </p>
            </>
          ),
        },
        {
          header: "Waiting for",
          cell: ({ asset, blockers, unacknowledged }) => (
            <div className="wrap-anywhere space-y-1">
              {blockers.length === 0 && <Badge tone="good">Ready to remove</Badge>}
              {blockers.map((blocker) => (
                <p key={blocker}>{blocker}</p>
              ))}
              {isSteward && unacknowledged.length > 0 && (
                <ActionButton
                  call={["POST", assetCall(asset.name, "/cleanup/acknowledge"), { accounts: unacknowledged }]}
                >
                  Acknowledge
                </ActionButton>
              )}
            </div>
          ),
        },
        {
          header: "A month",
          numeric: true,
          wideOnly: true,
          cell: ({ estimatedSaving }) => formatMoney(estimatedSaving, currency),
        },
      ]}
    />
  );
}

export function DoneTable({ done, currency }: Removals) {
  return (
    <Table
      label="Removed"
      rows={done.items}
      rowKey={({ asset }) => asset.name}
      columns={[
        {
          header: "Asset",
          className: "w-full",
          cell: ({ asset }) => <AssetLink asset={asset} tab="cleanup" />,
        },
        {
          header: "State",
          cell: ({ state, confirmedAt }) =>
            state === "returned" ? (
              <StateBadge state={state} />
            ) : confirmedAt ? (
              <Badge tone="good">Confirmed</Badge>
            ) : (
              <Badge>Awaits a crawl</Badge>
            ),
        },
        {
          header: "Removed",
          numeric: true,
          wideOnly: true,
          cell: ({ removedAt }) => <Time at={removedAt} />,
        },
        {
          header: "Snapshot until",
          numeric: true,
          wideOnly: true,
          cell: ({ restorableUntil }) => (restorableUntil ? formatDay(restorableUntil) : <Unknown />),
        },
        {
          header: "Estimated",
          numeric: true,
          wideOnly: true,
          cell: ({ estimatedSaving }) => formatMoney(estimatedSaving, currency),
        },
        {
          header: "Saved now",
          numeric: true,
          cell: (row) => formatMoney(row.confirmedSaving - row.snapshotCost, currency),
        },
      ]}
    />
  );
}
