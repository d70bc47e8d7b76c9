import { Table, type TableColumn, Time, Unknown } from "#app/ui/index.ts";
import type { CrawlRun } from "#catalog/store";
import { formatBytes, formatDuration, formatNumber } from "#catalog/util/format.ts";
import { OutcomeBadge, ProblemList } from "./run-status.tsx";

const TRIGGERS: Record<CrawlRun["trigger"], string> = {
  command: "command line",
  schedule: "schedule",
  "first-start": "start-up",
  request: "on request",
  removal: "removal",
};

function counter(
  header: string,
  read: (run: CrawlRun) => number,
  format = formatNumber,
): TableColumn<CrawlRun> {
  return {
    header,
    numeric: true,
    wideOnly: true,
    cell: (run) => (read(run) ? format(read(run)) : <Unknown />),
  };
}

const COLUMNS: TableColumn<CrawlRun>[] = [
  { header: "Started", cell: ({ startedAt }) => <Time at={startedAt} /> },
  {
    header: "Source",
    className: "w-full",
    cell: (run) => (
      <>
        {run.source}{" "}
        <span className="text-muted max-md:hidden">
          · {TRIGGERS[run.trigger]}
          {run.fullSweep && ", full sweep"}
        </span>
        <ProblemList run={run} />
      </>
    ),
  },
  { header: "Outcome", cell: ({ outcome }) => <OutcomeBadge outcome={outcome} /> },
  counter("Took", ({ startedAt, endedAt }) => (endedAt ?? startedAt) - startedAt, formatDuration),
  counter("Read", (run) => run.tables),
  counter("New", (run) => run.added),
  counter("Changed", (run) => run.changed),
  counter("Missing", (run) => run.missing),
  counter("API calls", (run) => run.apiCalls),
  counter("Retries", (run) => run.retries),
  counter("Billed", (run) => run.bytesBilled, formatBytes),
];

export function RunTable({ runs }: { runs: CrawlRun[] }) {
  return <Table label="Crawls" columns={COLUMNS} rows={runs} rowKey={({ id }) => id} />;
}
