import { useLoaderData } from "@remix-run/react";
import { History } from "lucide-react";
import { ButtonLink, Card, EmptyState, usePolling } from "#app/ui/index.ts";
import { hasRole } from "#catalog/model/caller.ts";
import { listRuns, listSources } from "#catalog/sources";
import { listHeldSources } from "#catalog/store";
import { RunTable } from "../features/crawls/run-table.tsx";
import { HeldSourceBanner, SourceCard } from "../features/crawls/source-card.tsx";
import { HealthPage } from "../features/health/health-page.tsx";
import { pageTitle, useShell } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, sources, paging }) => ({
  ...listRuns(catalog, paging(50, "before")),
  sources: listSources(catalog, sources),
  held: listHeldSources(catalog),
}));

export const meta = pageTitle("Crawls");

export default function Crawls() {
  const { sources, held, items: runs, next } = useLoaderData<typeof loader>();
  usePolling(sources.some(({ busy }) => busy));
  const manage = hasRole(useShell().caller, "admin") && (
    <ButtonLink to="/admin/sources">Manage sources</ButtonLink>
  );
  return (
    <HealthPage actions={manage}>
      {held.map((source) => (
        <HeldSourceBanner key={source.name} source={source} />
      ))}
      {sources.map((source) => (
        <SourceCard key={source.name} source={source} />
      ))}
      <Card
        flush
        title="History"
        actions={
          next && (
            <ButtonLink small to={`?before=${next}`}>
              Older crawls
            </ButtonLink>
          )
        }
      >
        {runs.length > 0 ? (
          <RunTable runs={runs} />
        ) : (
          <EmptyState icon={History} title="No crawls to show">
            {sources.length > 0
              ? "Each crawl is listed here as soon as it starts."
              : "An administrator can add a source, which is then crawled at once."}
          </EmptyState>
        )}
      </Card>
    </HealthPage>
  );
}
