import { Link } from "@remix-run/react";
import clsx from "clsx";
import { EyeOff, Moon } from "lucide-react";
import { Card, Choice, DayChart, EmptyState, Stat, StatRow, Time } from "#app/ui/index.ts";
import { USAGE_PERIODS } from "#catalog/model/job-pattern.ts";
import type { AssetUsage } from "#catalog/usage";
import { countOf, formatNumber } from "#catalog/util/format.ts";
import { HISTORY_DAYS } from "#catalog/util/time.ts";
import { useUsageWords } from "./use-words.ts";

const KINDS: Partial<Record<AssetUsage["kinds"][number]["kind"], string>> = {
  person: "By people",
  dashboard: "By dashboards",
  pipeline: "By pipelines",
};

const WAYS: Partial<Record<AssetUsage["ways"][number]["way"], string>> = {
  view: "through views",
  wildcard: "by wildcard",
  cached: "from the cache",
  export: "to export it",
  copy: "to copy it",
  "api-read": "through the storage API",
  guess: "under a name that fits several tables",
  failed: "by jobs that failed",
};

export function ReadsCard({ usage }: { usage: AssetUsage }) {
  const { uses } = useUsageWords();
  return (
    <Card title={uses} description={<Observed {...usage} />} actions={<Periods days={usage.days} />}>
      {usage.reads > 0 ? <Figures {...usage} /> : <NoReads {...usage} />}
    </Card>
  );
}

function Periods({ days: chosen }: { days: number }) {
  const options = USAGE_PERIODS.map(({ days, label }) => ({
    label,
    to: `?days=${days}`,
    isCurrent: days === chosen,
  }));
  return <Choice label="Period" options={options} />;
}

function Observed({ observed: { days: covered, projectCount, until }, days, reads }: AssetUsage) {
  if (until === null)
    return reads > 0 ? "No job log is complete for these days, so there may be more." : null;
  return (
    <span className={clsx(covered < days && "text-warn")}>
      From the job {projectCount === 1 ? "log" : "logs"} of {countOf(projectCount, "project")}, complete for{" "}
      {covered < days ? `only ${formatNumber(covered)} of these` : "all"} {countOf(days, "day")}, up to{" "}
      <Time at={until} />.
    </span>
  );
}

function Figures({
  reads,
  isLowerBound,
  readerCount,
  lastReadAt,
  kinds,
  ways,
  daily,
  uncounted,
}: AssetUsage) {
  const { use, uses, users } = useUsageWords();
  const indirect = ways.flatMap(({ way, count }) => (WAYS[way] ? `${formatNumber(count)} ${WAYS[way]}` : []));
  return (
    <div className="space-y-4">
      <StatRow>
        <Stat label={isLowerBound ? `${uses}, at least` : uses}>{formatNumber(reads)}</Stat>
        <Stat label={isLowerBound ? `${users}, at least` : users}>{formatNumber(readerCount)}</Stat>
        <Stat label={`Last ${use}`}>
          <Time at={lastReadAt} />
        </Stat>
        {kinds.map(({ kind, count }) => (
          <Stat key={kind} label={KINDS[kind] ?? kind}>
            {formatNumber(count)}
          </Stat>
        ))}
      </StatRow>
      <DayChart
        label={`${uses} on each day`}
        shape="bars"
        points={daily.map(({ day, reads }) => ({ day, value: reads }))}
        until={daily.at(-1)?.day ?? ""}
        format={(value) => countOf(value, use)}
      />
      {(indirect.length > 0 || uncounted > 0) && (
        <p className="text-muted text-xs">
          {indirect.length > 0 && `Among them: ${indirect.join(", ")}. `}
          <Uncounted count={uncounted} />
        </p>
      )}
    </div>
  );
}

function Uncounted({ count }: { count: number }) {
  const { use } = useUsageWords();
  if (count === 0) return null;
  return `Not counted: ${countOf(count, use)} by data tests, view definitions and refreshes, Helios, or to update the table itself.`;
}

function NoReads({ observed, days, uncounted }: AssetUsage) {
  const { use, used, user } = useUsageWords();
  if (observed.until === null) {
    return (
      <EmptyState icon={EyeOff} title="Usage is not known">
        No job log covers these days, so this says nothing about whether anyone {use}s it.{" "}
        <Link to="/crawls" className="link">
          The last crawl
        </Link>{" "}
        says if a log could not be read.
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={Moon} title={`No logged job ${used} it in ${countOf(days, "day")}`}>
      {days < HISTORY_DAYS && `A longer period may show a monthly or yearly ${user}. `}
      Jobs in other projects, and programs that {use} without a job, may not be in the log.{" "}
      <Uncounted count={uncounted} />
    </EmptyState>
  );
}
