import { Link, useLoaderData } from "@remix-run/react";
import { Plus, Waypoints } from "lucide-react";
import {
  ButtonLink,
  Card,
  EmptyState,
  FilterBox,
  Page,
  PageHeader,
  Pagination,
  Table,
} from "#app/ui/index.ts";
import { definitionPath } from "#catalog/model/paths.ts";
import { definitionFilter, listDefinitions } from "#catalog/onboarding";
import { countOf } from "#catalog/util/format.ts";
import { AssetLink } from "../features/asset/asset-link.tsx";
import { OwnerLink } from "../features/curation/owners.tsx";
import { StateBadge } from "../features/onboarding/state-badge.tsx";
import { pageTitle } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, query, paging }) => {
  const chosen = query(definitionFilter);
  return { ...chosen, ...listDefinitions(catalog, { ...chosen, ...paging(50) }) };
});

export const meta = pageTitle("Onboarding");

export default function Definitions() {
  const { items, total, retired, filter } = useLoaderData<typeof loader>();
  return (
    <Page>
      <PageHeader
        title="Onboarding"
        description="Which application tables and events come to the warehouse, in what shape, and whether the two still agree."
        actions={
          <>
            <ButtonLink variant="quiet" to={retired ? "/onboarding" : "?retired=true"}>
              {retired ? "Current definitions" : "Retired definitions"}
            </ButtonLink>
            <ButtonLink variant="primary" to="/onboarding/new">
              <Plus aria-hidden /> Onboard a table or event
            </ButtonLink>
          </>
        }
      />
      <Card
        flush
        title={countOf(total, retired ? "retired definition" : "definition")}
        actions={<FilterBox label="Filter by name" />}
      >
        {total > 0 ? (
          <Table
            label="Definitions"
            rows={items}
            rowKey={({ id }) => id}
            columns={[
              {
                header: "Definition",
                cell: ({ id, destination }) => (
                  <Link
                    to={definitionPath(id)}
                    prefetch="intent"
                    className="link wrap-anywhere font-medium font-mono"
                  >
                    {destination.shortName}
                  </Link>
                ),
              },
              { header: "Source", wideOnly: true, cell: ({ source }) => <AssetLink asset={source} /> },
              {
                header: "Owner",
                wideOnly: true,
                cell: ({ owners: [owner] }) => owner && <OwnerLink owner={owner} />,
              },
              { header: "State", cell: ({ state }) => <StateBadge state={state} /> },
              { header: "Version", numeric: true, wideOnly: true, cell: ({ version }) => version },
            ]}
          />
        ) : (
          <EmptyState
            icon={Waypoints}
            title={
              filter ? "No definition matches" : retired ? "None is retired" : "Nothing is onboarded yet"
            }
          >
            {filter
              ? "The filter looks at the names of sources and destinations."
              : "A definition says which fields of a table or event go to the warehouse. It gives you a dbt model, starts the flow, and tells you when the source changes under it."}
          </EmptyState>
        )}
        <Pagination total={total} />
      </Card>
    </Page>
  );
}
