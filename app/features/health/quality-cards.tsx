import { FlaskConical } from "lucide-react";
import { Card, EmptyState, Stat, StatRow, Table, type TableColumn, Time } from "#app/ui/index.ts";
import type { Quality } from "#catalog/health";
import { TOOLS } from "#catalog/model/tools/registry.ts";
import { countOf, formatDuration, formatNumber } from "#catalog/util/format.ts";
import { FailureLine, HistoryStrip, OutcomeBadge } from "./outcomes.tsx";

export function FreshnessCard({
  freshness: { modifiedAt, limit, rhythm, checks },
}: Pick<Quality, "freshness">) {
  const [check] = checks;
  if (!limit && !rhythm && !check) return null;
  return (
    <Card title="Freshness">
      <StatRow>
        {modifiedAt !== null && (
          <Stat label="Last changed">
            <Time at={modifiedAt} />
          </Stat>
        )}
        {rhythm && <Stat label="Usually written">{rhythm}</Stat>}
        {limit?.warnAfter ? <Stat label="Warns after">{formatDuration(limit.warnAfter)}</Stat> : null}
        {limit?.errorAfter ? <Stat label="Fails after">{formatDuration(limit.errorAfter)}</Stat> : null}
        {check && (
          <Stat label="Last check of its rows" note={<Time at={check.at} />}>
            <span className="flex items-center gap-2">
              <OutcomeBadge outcome={check.outcome} />
              {checks.length > 1 && <HistoryStrip entries={checks} />}
            </span>
          </Stat>
        )}
      </StatRow>
    </Card>
  );
}

const TEST_COLUMNS: TableColumn<Quality["tests"][number]>[] = [
  {
    header: "Test",
    cell: ({ name, column, tool }) => (
      <>
        <p className="wrap-anywhere font-medium font-mono">{name}</p>
        <p className="wrap-anywhere text-muted text-xs">
          {column ? `Column ${column}` : "Whole table"}, from {TOOLS[tool].title}
        </p>
      </>
    ),
  },
  {
    header: "Last results",
    className: "w-36 sm:w-52",
    cell: ({ outcome, at, failure, results }) => {
      const failingRows = results.find((result) => result.at === at)?.failingRows;
      return (
        <>
          <OutcomeBadge outcome={outcome} />
          <p className="mt-0.5 text-muted text-xs">
            <Time at={at} />
            {failingRows ? `, ${countOf(failingRows, "row")} at fault` : null}
          </p>
          <FailureLine failure={failure} />
          {results.length > 1 && <HistoryStrip entries={results} />}
        </>
      );
    },
  },
];

export function TestsCard({ tests, testCount }: Pick<Quality, "tests" | "testCount">) {
  const description =
    testCount > tests.length && `The worst ${formatNumber(tests.length)} of ${formatNumber(testCount)}`;
  return (
    <Card flush title="Tests" description={description}>
      {tests.length > 0 ? (
        <Table label="Tests" columns={TEST_COLUMNS} rows={tests} rowKey={({ id }) => id} />
      ) : (
        <EmptyState icon={FlaskConical} title="No test has reported on this">
          Results come from dbt, Great Expectations and OpenLineage events.
        </EmptyState>
      )}
    </Card>
  );
}
