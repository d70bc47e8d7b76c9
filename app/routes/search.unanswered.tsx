import { Link, useLoaderData } from "@remix-run/react";
import { SearchCheck } from "lucide-react";
import { ActionButton, Card, Day, EmptyState, Page, PageHeader, Table } from "#app/ui/index.ts";
import { DAYS_KEPT, listUnansweredSearches } from "#catalog/search";
import { formatNumber } from "#catalog/util/format.ts";
import { searchPath } from "../features/search/search-path.ts";
import { pageTitle } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";
import { apiPath } from "../use-api.ts";

const TITLE = "Searches that found nothing";

export const loader = pageLoader(async ({ catalog }) => ({
  searches: (await listUnansweredSearches(catalog)).items,
  days: DAYS_KEPT,
}));

export const meta = pageTitle(TITLE);

export default function UnansweredSearches() {
  const { searches, days } = useLoaderData<typeof loader>();
  return (
    <Page>
      <PageHeader
        parent={{ to: "/search", label: "Search" }}
        title={TITLE}
        description={`What people looked for in vain in the last ${days} days. Who searched is not recorded. Put their words in the right table's description, tags or glossary terms, and the next person will find it.`}
      />
      <Card flush>
        {searches.length > 0 ? (
          <Table
            label={TITLE}
            rows={searches}
            rowKey={({ query }) => query}
            columns={[
              {
                header: "Search",
                className: "w-full align-middle",
                cell: ({ query }) => (
                  <Link to={searchPath(query)} className="link wrap-anywhere">
                    {query}
                  </Link>
                ),
              },
              {
                header: "Times",
                numeric: true,
                className: "align-middle",
                cell: ({ count }) => formatNumber(count),
              },
              {
                header: "Last searched",
                wideOnly: true,
                className: "whitespace-nowrap align-middle text-muted",
                cell: ({ lastDay }) => <Day day={lastDay} />,
              },
              {
                header: "Action",
                cell: ({ query }) => (
                  <ActionButton
                    label={`Dismiss ${query}`}
                    call={["DELETE", apiPath`/search/unanswered?q=${query}`]}
                  >
                    Dismiss
                  </ActionButton>
                ),
              },
            ]}
          />
        ) : (
          <EmptyState icon={SearchCheck} title="Every search has found something">
            A search that finds nothing appears here, with how often it was tried.
          </EmptyState>
        )}
      </Card>
    </Page>
  );
}
