import { useLoaderData } from "@remix-run/react";
import { Archive } from "lucide-react";
import { Banner, Card, EmptyState, Stat, StatRow } from "#app/ui/index.ts";
import { readRemovals } from "#catalog/cleanup";
import { countOf, formatMoney, formatNumber, someOf } from "#catalog/util/format.ts";
import type { List } from "#catalog/util/paging.ts";
import { DoneTable, PendingTable } from "../features/cleanup/removal-tables.tsx";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog }) => readRemovals(catalog));

export default function Removals() {
  const removals = useLoaderData<typeof loader>();
  const { savings, currency, unaudited, pending, done } = removals;
  const readyCount = pending.items.filter(({ blockers }) => blockers.length === 0).length;
  const money = (amount: number) => formatMoney(amount, currency);
  const firstOf = ({ items, next }: List<unknown>) =>
    next && `The first ${formatNumber(items.length)} are shown.`;
  return (
    <>
      <Card title="Monthly savings">
        <StatRow>
          <Stat label="Estimated" note="for all that was decided">
            {money(savings.estimated)}
          </Stat>
          <Stat label="Confirmed" note="found gone by a crawl">
            {money(savings.confirmed)}
          </Stat>
          <Stat label="Snapshots" note="billed until they expire">
            {money(savings.snapshots)}
          </Stat>
          <Stat label="Saved now" note="confirmed, less snapshots">
            {money(savings.net)}
          </Stat>
        </StatRow>
      </Card>
      {unaudited.length > 0 && (
        <Banner
          tone="warn"
          title={`Nothing can be dropped in ${someOf(unaudited)} until the audit log is checked`}
        >
          Only that log shows queries billed to other projects, Spark and Analytics Hub subscribers. Grant{" "}
          <code>roles/logging.privateLogViewer</code> there to the crawler, or to whoever runs{" "}
          <code>helios cleanup apply</code>. If that is done, <code>helios doctor</code> says what is wrong.
        </Banner>
      )}
      {readyCount > 0 && (
        <Banner tone="good" title={`${countOf(readyCount, "asset is", "assets are")} ready to remove`}>
          The portal drops nothing. An operator runs <code>helios cleanup apply</code>, or{" "}
          <code>helios cleanup plan</code> for scripts.
        </Banner>
      )}
      <Card flush title={`${formatNumber(pending.total)} under way`} description={firstOf(pending)}>
        {pending.total > 0 ? (
          <PendingTable {...removals} />
        ) : (
          <EmptyState icon={Archive} title="No removal is under way">
            What a review decides to drop waits here until it is safe to remove.
          </EmptyState>
        )}
      </Card>
      {done.total > 0 && (
        <Card
          flush
          title={`${formatNumber(done.total)} removed`}
          description={
            <>
              To put one back: <code>helios cleanup restore NAME</code> {firstOf(done)}
            </>
          }
        >
          <DoneTable {...removals} />
        </Card>
      )}
    </>
  );
}
