import { Card, Sql, Table, Time, Unknown } from "#app/ui/index.ts";
import type { AssetUsage } from "#catalog/usage";
import { countOf, formatBytes, formatDuration, formatMoney, formatNumber } from "#catalog/util/format.ts";
import { FailureLine } from "../health/outcomes.tsx";
import { ShowAll, Tool } from "./reader-cards.tsx";

type Writer = AssetUsage["writers"][number];

const ACTIONS: Partial<Record<Writer["kind"], string>> = {
  query: "Saves a query's result",
  "create-table": "Creates or rebuilds",
  "create-view": "Defines the view",
  copy: "Copies into it",
  insert: "Inserts",
  update: "Updates",
  delete: "Deletes rows",
  merge: "Merges",
  truncate: "Empties",
  load: "Loads files",
  rename: "Renames a table to it",
};

function Failures({ failedWrites }: Pick<AssetUsage, "failedWrites">) {
  if (!failedWrites) return null;
  return (
    <>
      <p className="font-medium text-[13px] text-bad">
        {countOf(failedWrites.count, "write")} failed, the last <Time at={failedWrites.lastAt} />.
      </p>
      <FailureLine failure={failedWrites.failure} />
    </>
  );
}

export function WritersCard({ writers, writerCount, failedWrites, currency }: AssetUsage) {
  if (writers.length === 0) {
    return (
      <Card title="What writes it">
        <Failures failedWrites={failedWrites} />
        <p className="text-[13px] text-muted">
          No logged job {failedWrites ? "succeeded in writing" : "wrote"} it in this period. Streamed rows
          need no job, and so do not show.
        </p>
      </Card>
    );
  }
  return (
    <Card
      flush
      title="What writes it"
      description="Costs are for the whole period, and include temporary tables on the way. Jobs in a reservation are priced by slot time."
    >
      <div className="border-b px-4 py-2 empty:hidden">
        <Failures failedWrites={failedWrites} />
      </div>
      <Table
        label="What writes it"
        rows={writers}
        rowKey={({ account, tool, origin, kind }) => JSON.stringify([account, tool, origin, kind])}
        columns={[
          { header: "Writer", cell: (writer) => <Who {...writer} />, className: "w-1/2 min-w-40" },
          { header: "Does", cell: ({ kind }) => ACTIONS[kind] ?? "Changes it", wideOnly: true },
          { header: "Runs", numeric: true, cell: ({ count }) => formatNumber(count) },
          { header: "Last run", numeric: true, cell: ({ lastAt }) => <Time at={lastAt} />, wideOnly: true },
          {
            header: "Cost",
            numeric: true,
            cell: ({ cost }) => (cost === null ? <Unknown /> : formatMoney(cost, currency)),
          },
          {
            header: "Billed",
            wideOnly: true,
            numeric: true,
            cell: ({ bytesBilled }) => (bytesBilled === null ? <Unknown /> : formatBytes(bytesBilled)),
          },
          {
            header: "Slot time",
            numeric: true,
            cell: ({ slotMs }) => (slotMs === null ? <Unknown /> : formatDuration(slotMs)),
            wideOnly: true,
          },
        ]}
      />
      <ShowAll list="writers" shown={writers.length} total={writerCount} />
    </Card>
  );
}

function Who({ account, tool, origin, sql }: Writer) {
  return (
    <div className="space-y-1">
      {tool && <Tool tool={tool} origin={origin} />}
      <p className="wrap-anywhere">{account ?? "A person"}</p>
      {sql && (
        <details>
          <summary className="w-fit cursor-pointer text-muted text-xs hover:text-ink">Latest SQL</summary>
          <Sql text={sql} />
        </details>
      )}
    </div>
  );
}
