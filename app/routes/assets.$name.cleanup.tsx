import { useLoaderData } from "@remix-run/react";
import { ButtonLink, Card, FormError } from "#app/ui/index.ts";
import { readCase } from "#catalog/cleanup";
import { DecisionCard, HoldCard, LogCard } from "../features/cleanup/case-cards.tsx";
import { EvidenceView } from "../features/cleanup/evidence.tsx";
import { useIsSteward } from "../features/shell/shell-data.ts";
import { withParams } from "../paths.ts";
import { pageLoader } from "../route.server.ts";
import { useApi } from "../use-api.ts";

export const loader = pageLoader(({ catalog, param }) => ({
  evidence: readCase(catalog, param("name")),
  currency: catalog.settings.cleanup.prices.currency,
}));

export default function CleanupTab() {
  const { evidence, currency } = useLoaderData<typeof loader>();
  const api = useApi();
  const props = { evidence, api, isSteward: useIsSteward() };
  const { kind, name, status } = evidence.asset;
  return (
    <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_24rem]">
      <div className="min-w-0 space-y-4">
        <FormError error={api.error} />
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
