import { useLoaderData } from "@remix-run/react";
import { CircleCheck } from "lucide-react";
import { Card, EmptyState, formatDay, Time } from "#app/ui/index.ts";
import { listAnswered, listQuestions } from "#catalog/cleanup";
import { formatMoney } from "#catalog/util/format.ts";
import { AssetLink } from "../features/asset/asset-link.tsx";
import { AnswerForm } from "../features/cleanup/answer-form.tsx";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog }) => ({
  questions: listQuestions(catalog),
  answered: listAnswered(catalog),
  currency: catalog.settings.cleanup.prices.currency,
}));

const ROW = "grid items-start gap-3 px-4 py-3 text-[13px] lg:grid-cols-2";

export default function Questions() {
  const { questions, answered, currency } = useLoaderData<typeof loader>();
  return (
    <>
      <Card
        flush
        title="Is it still needed?"
        description="A question stays open until it is answered, or its table is gone. Silence never counts as consent."
      >
        {questions.length > 0 ? (
          <ul className="divide-y">
            {questions.map(({ asset, reason, askedBy, askedAt, asked, monthlyCost, isMine, ...answer }) => (
              <li key={asset.name} className={ROW}>
                <div className="wrap-anywhere min-w-0">
                  <AssetLink asset={asset} tab="cleanup" />
                  <p>
                    {reason} It costs {formatMoney(monthlyCost, currency)} a month.
                  </p>
                  <p className="text-muted">
                    {askedBy} asked {isMine ? "you" : asked.join(", ")} <Time at={askedAt} />.
                  </p>
                </div>
                <AnswerForm name={asset.name} {...answer} />
              </li>
            ))}
          </ul>
        ) : (
          <EmptyState icon={CircleCheck} title="No open questions">
            When a review asks about a table of yours, you answer here.
          </EmptyState>
        )}
      </Card>
      {answered.length > 0 && (
        <Card
          flush
          title="To be removed"
          description="An answer can be taken back until the table is dropped."
        >
          <ul className="divide-y">
            {answered.map(({ asset, answeredBy, answeredAt, until, revision, keepCallsOff }) => (
              <li key={asset.name} className={ROW}>
                <div className="wrap-anywhere min-w-0">
                  <AssetLink asset={asset} tab="cleanup" />
                  {until && <p>It may be removed from {formatDay(until)}.</p>}
                  <p className="text-muted">
                    {answeredBy} answered “It can go” <Time at={answeredAt} />.
                  </p>
                </div>
                <AnswerForm isDropped name={asset.name} {...{ revision, keepCallsOff }} />
              </li>
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}
