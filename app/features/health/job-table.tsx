import { Table, type TableColumn, Time, Unknown } from "#app/ui/index.ts";
import type { PipelineJob } from "#catalog/health";
import { TOOLS } from "#catalog/model/tools/registry.ts";
import { formatDuration, formatNumber } from "#catalog/util/format.ts";
import { NodeName } from "../lineage/node-name.tsx";
import { HistoryStrip, OutcomeBadge } from "./outcomes.tsx";

type Run = PipelineJob["runs"][number];

function Tables({ tables: { total, items } }: { tables: PipelineJob["inputs"] }) {
  if (total === 0) return <Unknown />;
  return (
    <ul>
      {items.map((node) => (
        <li key={node.id}>
          <NodeName node={node} tab="quality" />
        </li>
      ))}
      {total > items.length && <li className="text-muted">and {formatNumber(total - items.length)} more</li>}
    </ul>
  );
}

function LastRun({ run }: { run: Run | undefined }) {
  if (!run) return <Unknown />;
  const { outcome, startedAt, at, attempt } = run;
  return (
    <>
      <OutcomeBadge outcome={outcome} />
      <p className="mt-0.5 text-muted text-xs">
        <Time at={at} />
        {startedAt !== null &&
          at > startedAt &&
          outcome !== "running" &&
          `, took ${formatDuration(at - startedAt)}`}
        {attempt > 1 && `, attempt ${attempt}`}
      </p>
    </>
  );
}

const COLUMNS: TableColumn<PipelineJob>[] = [
  {
    header: "Job",
    cell: ({ name, namespace, tool }) => (
      <>
        <p className="wrap-anywhere font-medium font-mono">{name}</p>
        <p className="wrap-anywhere text-muted text-xs">
          {namespace}, from {TOOLS[tool].title}
        </p>
      </>
    ),
  },
  { header: "Reads", wideOnly: true, cell: ({ inputs }) => <Tables tables={inputs} /> },
  { header: "Writes", wideOnly: true, cell: ({ outputs }) => <Tables tables={outputs} /> },
  {
    header: "Last runs",
    className: "w-36 sm:w-52",
    cell: ({ runs }) => (
      <>
        <LastRun run={runs[0]} />
        {runs.length > 1 && <HistoryStrip entries={runs} />}
      </>
    ),
  },
];

export function JobTable({ jobs }: { jobs: PipelineJob[] }) {
  return <Table label="Jobs" columns={COLUMNS} rows={jobs} rowKey={({ id }) => id} />;
}
