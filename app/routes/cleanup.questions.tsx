import type { SerializeFrom } from "@remix-run/node";
import { useActionData, useFetcher, useLoaderData } from "@remix-run/react";
import { CircleCheck } from "lucide-react";
import { z } from "zod";
import { answerInput, answerQuestion, listQuestions } from "#catalog/cleanup/review/questions.ts";
import { formatMoney } from "#catalog/model/format.ts";
import { AssetLink } from "../features/asset/asset-link.tsx";
import { formAction, pageLoader } from "../route.server.ts";
import { FormError } from "../ui/banner.tsx";
import { Button } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { Labelled } from "../ui/form.tsx";
import { Card } from "../ui/layout.tsx";
import { Time } from "../ui/time.tsx";

export const loader = pageLoader(({ catalog, caller }) => ({
  questions: listQuestions(catalog, caller),
  currency: catalog.settings.cleanup.prices.currency,
}));

export const action = formAction(
  async ({ catalog, caller, form }) => {
    const { name, ...answer } = form(
      answerInput.extend({ name: z.string(), revision: z.coerce.number().int() }),
    );
    await answerQuestion(catalog, caller, name, answer);
    return null;
  },
  { role: "viewer" },
);

type Data = SerializeFrom<typeof loader>;

export default function Questions() {
  const { questions, currency } = useLoaderData<typeof loader>();
  return (
    <Card
      flush
      title="Is it still needed?"
      description="A question stays open until it is answered. Silence never counts as consent."
    >
      <FormError result={useActionData()} />
      {questions.length > 0 ? (
        <ul className="divide-y">
          {questions.map((question) => (
            <Question key={question.asset.name} question={question} currency={currency} />
          ))}
        </ul>
      ) : (
        <EmptyState icon={CircleCheck} title="No open questions">
          When a review asks about a table of yours, you answer here.
        </EmptyState>
      )}
    </Card>
  );
}

function Question({ question, currency }: { question: Data["questions"][number]; currency: string }) {
  const { asset, revision, reason, askedBy, askedAt, asked, monthlyCost, isMine } = question;
  const fetcher = useFetcher();
  return (
    <li className="grid gap-3 px-4 py-3 text-[13px] lg:grid-cols-2">
      <div className="wrap-anywhere min-w-0">
        <AssetLink asset={asset} tab="cleanup" />
        <p>
          {reason} It costs {formatMoney(monthlyCost, currency)} a month.
        </p>
        <p className="text-muted">
          {askedBy} asked {isMine ? "you" : asked.join(", ")} <Time at={askedAt} />.
        </p>
      </div>
      <fetcher.Form method="post" className="space-y-2">
        <input type="hidden" name="name" value={asset.name} />
        <input type="hidden" name="revision" value={revision} />
        <fieldset disabled={fetcher.state !== "idle"} className="flex min-w-0 flex-wrap items-end gap-2">
          <Labelled label="Why it is needed" className="min-w-40 flex-1">
            <input name="reason" required maxLength={1000} className="field w-full" />
          </Labelled>
          <Button type="submit" name="answer" value="keep">
            Keep it
          </Button>
          <Button type="submit" name="answer" value="drop" formNoValidate variant="danger">
            It can go
          </Button>
        </fieldset>
        <FormError result={fetcher.data} />
      </fetcher.Form>
    </li>
  );
}
