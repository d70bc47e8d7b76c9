import { Link, useLoaderData } from "@remix-run/react";
import { Coins } from "lucide-react";
import { Card, DayChart, EmptyState, Stat, StatRow, Table } from "#app/ui/index.ts";
import { readAdvice, readCostSummary } from "#catalog/cleanup";
import { listCostAdvice, readSpend } from "#catalog/cost";
import { countOf, formatBytes, formatMoney } from "#catalog/util/format.ts";
import { AdviceRow } from "../features/cost/advice-row.tsx";
import { OtherSavings } from "../features/cost/other-savings.tsx";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog }) => {
  const { cost, saving, candidateCount, totals } = readCostSummary(catalog);
  return {
    ...readSpend(catalog),
    isPriced: Object.values(totals).some(({ assetCount }) => assetCount > 0),
    upkeep: { cost, saving, candidateCount },
    advice: listCostAdvice(catalog).items,
    savings: readAdvice(catalog),
  };
});

export default function Cost() {
  const { currency, upkeep, savings, isPriced, days } = useLoaderData<typeof loader>();
  if (!isPriced && days.length === 0) {
    return (
      <Card>
        <EmptyState icon={Coins} title="Not monitored">
          Costs come from a crawl of BigQuery and its job log.
        </EmptyState>
      </Card>
    );
  }
  return (
    <div className="space-y-4">
      <Card
        title="Keeping the tables"
        description="Their storage, and the last 30 days' jobs that built them."
      >
        <StatRow>
          <Stat label="A month">{formatMoney(upkeep.cost, currency)}</Stat>
          <Stat
            label="Of that, unused"
            note={
              <Link to="/cleanup" className="link">
                {countOf(upkeep.candidateCount, "candidate")} for cleanup
              </Link>
            }
          >
            {formatMoney(upkeep.saving, currency)}
          </Stat>
        </StatRow>
      </Card>
      <Queries />
      <OtherSavings {...savings} />
    </div>
  );
}

function Queries() {
  const { currency, days, limitBytes, total, own, spenders, advice } = useLoaderData<typeof loader>();
  const lastDay = days.at(-1);
  const shareOf = (bytes: number) => `${(total.bytes ? (100 * bytes) / total.bytes : 0).toFixed(1)}%`;
  if (!lastDay) {
    return (
      <Card>
        <EmptyState icon={Coins} title="No job log has been read">
          Spend and advice come from the job log. <code>helios doctor</code> says which role the crawler
          lacks.
        </EmptyState>
      </Card>
    );
  }
  return (
    <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_24rem]">
      <div className="min-w-0 space-y-4">
        <Card title="Bytes billed each day">
          <div className="space-y-4">
            <StatRow>
              <Stat
                label="Last 30 days"
                note={`${formatMoney(total.cost - total.slotCost, currency)} on demand${total.slotCost > 0 ? `, ${formatMoney(total.slotCost, currency)} for reserved slots` : ""}`}
              >
                {formatBytes(total.bytes)}
              </Stat>
              {own && (
                <Stat
                  label="Your share"
                  note={`${formatBytes(own.bytes)}, ${formatMoney(own.cost, currency)}`}
                >
                  {shareOf(own.bytes)}
                </Stat>
              )}
              <Stat
                label="Daily limit"
                note={
                  limitBytes &&
                  `passed on ${countOf(days.filter(({ bytes }) => bytes > limitBytes).length, "day")} of ${days.length}`
                }
              >
                {limitBytes ? formatBytes(limitBytes) : "None set"}
              </Stat>
            </StatRow>
            <DayChart
              shape="bars"
              label="Bytes billed each day"
              points={days.map(({ day, bytes }) => ({ day, value: bytes }))}
              until={lastDay.day}
              format={formatBytes}
              limit={limitBytes ?? undefined}
            />
          </div>
        </Card>
        <Card
          flush
          title="Advice"
          description="From the last 30 days' queries. Savings are estimates: the log does not show how much a filter leaves out."
        >
          {advice.length > 0 ? (
            <ul className="divide-y">
              {advice.map((it) => (
                <AdviceRow key={it.asset.name + it.kind} advice={it} currency={currency} />
              ))}
            </ul>
          ) : (
            <EmptyState icon={Coins} title="No advice">
              No large table is queried in a way that partitioning or clustering would make noticeably
              cheaper.
            </EmptyState>
          )}
        </Card>
      </div>
      {spenders && (
        <Card flush title="Who scans the most" description="In the last 30 days. Only stewards see this.">
          <Table
            label="Spenders"
            rows={spenders}
            rowKey={({ account }) => account}
            columns={[
              {
                header: "Account",
                className: "wrap-anywhere",
                cell: ({ account }) => (
                  <span title={account}>
                    {account.replace(/\.iam\.gserviceaccount\.com$/, "") || "BigQuery itself"}
                  </span>
                ),
              },
              { header: "Share", numeric: true, cell: ({ bytes }) => shareOf(bytes) },
              { header: "Cost", numeric: true, cell: ({ cost }) => formatMoney(cost, currency) },
            ]}
          />
        </Card>
      )}
    </div>
  );
}
