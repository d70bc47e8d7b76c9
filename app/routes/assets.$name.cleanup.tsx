import { type ShouldRevalidateFunction, useActionData, useLoaderData } from "@remix-run/react";
import { z } from "zod";
import { holdInput, placeHold, readCase, releaseHold, undoDecision } from "#catalog/cleanup";
import { DecisionCard, HoldCard, LogCard } from "../features/cleanup/case-cards.tsx";
import { decideFromForm } from "../features/cleanup/decision-form.server.ts";
import { EvidenceView } from "../features/cleanup/evidence.tsx";
import { useIsSteward } from "../features/shell/shell-data.ts";
import { withParams } from "../paths.ts";
import { formAction, pageLoader } from "../route.server.ts";
import { FormError } from "../ui/banner.tsx";
import { ButtonLink } from "../ui/button.tsx";
import { Card } from "../ui/layout.tsx";

export const loader = pageLoader(({ catalog, param }) => ({
  evidence: readCase(catalog, param("name")),
  currency: catalog.settings.cleanup.prices.currency,
}));

export const action = formAction(
  async (request) => {
    const { catalog, param, form } = request;
    const { intent, batch } = form(
      z.object({
        intent: z.enum(["decide", "undo", "hold", "release"]),
        batch: z.coerce.number().default(0),
      }),
    );
    if (intent === "decide") await decideFromForm(request);
    if (intent === "undo") await undoDecision(catalog, batch);
    if (intent === "hold") await placeHold(catalog, param("name"), form(holdInput.strip()));
    if (intent === "release") await releaseHold(catalog, param("name"));
    return null;
  },
  { role: "steward" },
);

// Also after a refusal, so that the page shows what has changed.
export const shouldRevalidate: ShouldRevalidateFunction = () => true;

export default function CleanupTab() {
  const { evidence, currency } = useLoaderData<typeof loader>();
  const props = { evidence, isSteward: useIsSteward() };
  const { kind, name, status } = evidence.asset;
  return (
    <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_24rem]">
      <div className="min-w-0 space-y-4">
        <FormError result={useActionData()} />
        {kind === "dataset" ? (
          <Card title="Unused tables" description="Verdicts are given table by table.">
            <ButtonLink to={`/cleanup${withParams("", { dataset: name, show: "all" })}#queue`}>
              See this dataset's candidates
            </ButtonLink>
          </Card>
        ) : status === "missing" || status === "declared" ? (
          <Card title="No verdict">
            <p className="text-muted">
              {status === "missing"
                ? "It is no longer in the warehouse."
                : "No crawl has seen it in the warehouse."}
            </p>
          </Card>
        ) : (
          <Card>
            <EvidenceView evidence={evidence} currency={currency} />
          </Card>
        )}
        <DecisionCard {...props} />
      </div>
      <div className="min-w-0 space-y-4">
        <HoldCard {...props} />
        <LogCard {...props} />
      </div>
    </div>
  );
}
