import { Link } from "@remix-run/react";
import type { ReactNode } from "react";
import { pipelinePath } from "#app/paths.ts";
import { Card, Table, type TableColumn, Time, Unknown } from "#app/ui/index.ts";
import type { PipelineJob } from "#catalog/health";
import { TOOLS } from "#catalog/model/tools/registry.ts";
import { countOf, formatBytes, formatDuration, formatMoney, formatNumber } from "#catalog/util/format.ts";
import { NodeName } from "../lineage/node-name.tsx";
import { FailureLine, HistoryStrip, OutcomeBadge } from "./outcomes.tsx";

type Run = PipelineJob["runs"][number];

function Tables({ job, tables: { total, items } }: { job: PipelineJob; tables: PipelineJob["inputs"] }) {
  if (total === 0) return <Unknown />;
  return (
    <ul>
      {items.map((node) => (
        <li key={node.id}>
          <NodeName node={node} tab="quality" />
        </li>
      ))}
      {total > items.length && (
        <li>
          <Link to={pipelinePath(job.id)} className="text-muted hover:underline">
            and {formatNumber(total - items.length)} more
          </Link>
        </li>
      )}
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

function Runs({ job: { runs, logged } }: { job: PipelineJob }) {
  const unwritten = logged?.failedOutputs.total ?? 0;
  return (
    <>
      <LastRun run={runs[0]} />
      <FailureLine failure={runs[0]?.failure ?? null} />
      {runs.length > 1 && <HistoryStrip entries={runs} />}
      {unwritten > 0 && (
        <p className="text-bad text-xs">Last write failed for {countOf(unwritten, "table")}</p>
      )}
    </>
  );
}

function Totals({ job: { logged } }: { job: PipelineJob }) {
  if (!logged) return <Unknown />;
  const { cost, currency, bytesBilled, jobs, failedJobs } = logged;
  return (
    <>
      {cost !== null && <p className="font-medium">{formatMoney(cost, currency)}</p>}
      <div className="whitespace-nowrap text-muted text-xs">
        {bytesBilled !== null && <p>{formatBytes(bytesBilled)} billed</p>}
        <p>
          {countOf(jobs, "logged job")}
          {failedJobs > 0 && `, ${formatNumber(failedJobs)} failed`}
        </p>
      </div>
    </>
  );
}

const originOf = ({ namespace, tool }: PipelineJob) =>
  `${namespace}, from ${tool === "job-log" ? "the job log" : TOOLS[tool].title}`;

const COLUMNS: TableColumn<PipelineJob>[] = [
  {
    header: "Job",
    className: "sm:min-w-48",
    cell: (job) => (
      <>
        <Link to={pipelinePath(job.id)} className="wrap-anywhere font-medium font-mono hover:underline">
          {job.name}
        </Link>
        <p className="wrap-anywhere text-muted text-xs">{originOf(job)}</p>
      </>
    ),
  },
  { header: "Reads", wideOnly: true, cell: (job) => <Tables job={job} tables={job.inputs} /> },
  { header: "Writes", wideOnly: true, cell: (job) => <Tables job={job} tables={job.outputs} /> },
  { header: "Last runs", className: "w-36 sm:w-52", cell: (job) => <Runs job={job} /> },
];

const TOTALS: TableColumn<PipelineJob> = {
  header: "Last 30 days",
  numeric: true,
  wideOnly: true,
  cell: (job) => <Totals job={job} />,
};

export function JobTable({ jobs }: { jobs: PipelineJob[] }) {
  const columns = jobs.some(({ logged }) => logged) ? [...COLUMNS, TOTALS] : COLUMNS;
  return <Table label="Jobs" columns={columns} rows={jobs} rowKey={({ id }) => id} />;
}

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="min-w-0">
      <dt className="mb-1 text-muted text-xs">{title}</dt>
      <dd>{children}</dd>
    </div>
  );
}

/** One job with all its tables. */
export function JobDetail({ job, actions }: { job: PipelineJob; actions: ReactNode }) {
  const { name, inputs, outputs, logged } = job;
  return (
    <Card
      title={<span className="wrap-anywhere font-mono">{name}</span>}
      description={originOf(job)}
      actions={actions}
    >
      <dl className="grid gap-x-8 gap-y-5 text-[13px] md:grid-cols-2">
        <Part title={logged ? "Last days on which it ran" : "Last runs"}>
          <Runs job={job} />
        </Part>
        <Part title="Last 30 days">
          <Totals job={job} />
        </Part>
        <Part title={`Reads (${formatNumber(inputs.total)})`}>
          <Tables job={job} tables={inputs} />
        </Part>
        <Part title={`Writes (${formatNumber(outputs.total)})`}>
          <Tables job={job} tables={outputs} />
        </Part>
        {logged && logged.failedOutputs.total > 0 && (
          <Part title="Last write failed">
            <Tables job={job} tables={logged.failedOutputs} />
          </Part>
        )}
      </dl>
    </Card>
  );
}
