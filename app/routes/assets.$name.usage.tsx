import { useLoaderData } from "@remix-run/react";
import { readAssetUsage, usageQuery } from "#catalog/usage";
import { useAssetPage } from "../features/asset/asset-data.ts";
import { ColumnsCard } from "../features/usage/columns-card.tsx";
import { JoinsCard, QueriesCard } from "../features/usage/query-cards.tsx";
import { ReadersCard, ToolsCard } from "../features/usage/reader-cards.tsx";
import { ReadsCard } from "../features/usage/reads-card.tsx";
import { WritersCard } from "../features/usage/writers-card.tsx";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, param, query }) =>
  readAssetUsage(catalog, param("name"), query(usageQuery)),
);

export default function UsageTab() {
  const usage = useLoaderData<typeof loader>();
  const canBeWritten = useAssetPage().asset.kind !== "routine";
  const isObserved = usage.observed.until !== null;
  return (
    <div className="space-y-4">
      <ReadsCard usage={usage} />
      {usage.reads > 0 && (
        <div className="grid items-start gap-4 lg:grid-cols-2">
          <div className="min-w-0 space-y-4">
            <ReadersCard usage={usage} />
            {usage.tools.length > 0 && <ToolsCard {...usage} />}
          </div>
          <div className="min-w-0 space-y-4">
            {usage.columns.total > 0 && <ColumnsCard columns={usage.columns} reads={usage.reads} />}
            {usage.joins.length > 0 && <JoinsCard joins={usage.joins} />}
          </div>
        </div>
      )}
      {canBeWritten && (isObserved || usage.writers.length > 0) && <WritersCard {...usage} />}
      {usage.queries.length > 0 && <QueriesCard queries={usage.queries} />}
    </div>
  );
}
