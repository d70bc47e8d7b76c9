import { Link, useLoaderData, useNavigate, useSearchParams } from "@remix-run/react";
import { Play } from "lucide-react";
import { Banner, Button, Card, FormError, Pagination } from "#app/ui/index.ts";
import { listCandidates, queueFilter, readCostSummary } from "#catalog/cleanup";
import { countOf, formatMoney } from "#catalog/util/format.ts";
import { CostMap } from "../features/cleanup/cost-map.tsx";
import { CandidateTable, DomainSavings, Groups, QueueFilters } from "../features/cleanup/queue.tsx";
import { layOutTreemap } from "../features/cleanup/treemap.server.ts";
import { useIsSteward } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";
import { useApi } from "../use-api.ts";

export const loader = pageLoader(({ catalog, query, paging }) => {
  const { datasets, ...summary } = readCostSummary(catalog);
  const { show, ...filter } = query(queueFilter);
  return {
    summary,
    filter,
    tiles: layOutTreemap(datasets),
    queue: listCandidates(catalog, { ...filter, show, ...paging(50) }),
  };
});

export default function Queue() {
  const { summary, filter, tiles, queue } = useLoaderData<typeof loader>();
  const { currency, saving, cost, candidateCount, windowDays, totals } = summary;
  const isDecidedToo = useSearchParams()[0].get("show") === "all";
  const mayReview = useIsSteward() && queue.total > 0;
  const api = useApi();
  const navigate = useNavigate();
  async function startReview() {
    const answer = await api.send<{ id: number }>("POST", "/cleanup/reviews", filter);
    if (answer.ok) navigate(`/cleanup/reviews/${answer.body.id}`);
  }
  return (
    <>
      <Card>
        <p className="mb-4 flex flex-wrap items-baseline gap-x-3">
          <span className="font-semibold text-3xl tabular-nums tracking-tight">
            {formatMoney(saving, currency)}
          </span>
          <span className="text-muted">
            of the monthly {formatMoney(cost, currency)} could be saved by removing{" "}
            {countOf(candidateCount, "asset")} that nothing has used for {windowDays} days.
          </span>
        </p>
        <CostMap tiles={tiles} totals={totals} currency={currency} />
      </Card>
      {totals.unknown.assetCount > 0 && candidateCount === 0 && (
        <Banner
          title={`There is not enough evidence to judge ${countOf(totals.unknown.assetCount, "asset")}`}
        >
          A verdict needs {windowDays} days of job log from every project. Each asset's Cleanup tab says what
          it lacks, and the{" "}
          <Link to="/crawls" className="link">
            crawls
          </Link>{" "}
          say whether the log could be read.
        </Banner>
      )}
      <DomainSavings domains={queue.domains} currency={currency} />
      <Groups groups={queue.groups} currency={currency} />
      <FormError error={api.error} />
      <div id="queue" className="scroll-mt-16">
        <Card
          flush
          title={`${countOf(queue.total, isDecidedToo ? "candidate" : "undecided candidate")}, ${formatMoney(queue.saving, currency)} a month`}
          actions={
            mayReview && (
              <Button variant="primary" disabled={api.pending} onClick={startReview}>
                <Play aria-hidden /> Review{" "}
                {queue.total > 100 ? "the costliest 100" : queue.total === 1 ? "this" : "these"}
              </Button>
            )
          }
        >
          <QueueFilters />
          <CandidateTable items={queue.items} currency={currency} />
          <Pagination total={queue.total} />
        </Card>
      </div>
    </>
  );
}
