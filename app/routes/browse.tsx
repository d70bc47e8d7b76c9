import { useLoaderData } from "@remix-run/react";
import { Database, Shapes } from "lucide-react";
import {
  ButtonLink,
  Card,
  EmptyState,
  FilterBox,
  Page,
  PageHeader,
  Pagination,
  Table,
  type TableColumn,
  Unknown,
} from "#app/ui/index.ts";
import { browseDatasets, datasetFilter, listDomains, readDomain } from "#catalog/inventory";
import type { Domain } from "#catalog/model/domains.ts";
import { countOf, formatBytes, formatNumber } from "#catalog/util/format.ts";
import { AssetLink } from "../features/asset/asset-link.tsx";
import { LayerBadge } from "../features/asset/badges.tsx";
import { ProjectList } from "../features/browse/project-list.tsx";
import { DomainLink } from "../features/domains/domain-cards.tsx";
import { DomainHeader } from "../features/domains/domain-header.tsx";
import { pageTitle } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, query, paging }) => {
  const filter = query(datasetFilter);
  return {
    ...browseDatasets(catalog, { ...filter, ...paging(100) }),
    group: filter.group,
    domain: filter.domain ? readDomain(catalog, filter.domain) : null,
    domains: listDomains(catalog).map(({ key, name, datasetCount }) => ({ key, name, datasetCount })),
  };
});

export const meta = pageTitle<typeof loader>(({ data }) => data?.domain?.name ?? "Browse");

const DOMAIN_COLUMN: TableColumn<{ domain: Domain | null }> = {
  header: "Domain",
  wideOnly: true,
  className: "max-w-40 truncate",
  cell: ({ domain }) => (domain ? <DomainLink domain={domain} /> : <Unknown />),
};

export default function Browse() {
  const { projects, group, domain, domains, items: datasets, total } = useLoaderData<typeof loader>();
  return (
    <Page>
      {domain ? (
        <DomainHeader key={domain.key} domain={domain} />
      ) : (
        <PageHeader
          title="Browse"
          description="Every dataset that the crawls have found, and what it is for."
          actions={
            <ButtonLink to="/domains">
              <Shapes aria-hidden /> Domains
            </ButtonLink>
          }
        />
      )}
      <div className="grid items-start gap-5 lg:grid-cols-[14rem_minmax(0,1fr)]">
        <div className="min-w-0 max-lg:order-last">
          <ProjectList {...{ projects, domains }} />
        </div>
        <Card
          flush
          title={countOf(total, "dataset") + (group && ` named after “${group}”`)}
          actions={<FilterBox label="Filter by name" />}
        >
          {datasets.length > 0 ? (
            <Table<(typeof datasets)[number]>
              label="Datasets"
              rows={datasets}
              rowKey={({ id }) => id}
              columns={[
                {
                  header: "Dataset",
                  className: "w-full",
                  cell: (row) => (
                    <>
                      <div className="flex flex-wrap items-center gap-x-2">
                        <AssetLink asset={{ ...row, kind: "dataset", shortName: row.dataset }} />
                        <LayerBadge layer={row.layer} />
                      </div>
                      <p className="wrap-anywhere line-clamp-2 pl-5.5 text-muted">{row.summary}</p>
                    </>
                  ),
                },
                ...(domains.length > 0 && !domain ? [DOMAIN_COLUMN] : []),
                {
                  header: "Project",
                  wideOnly: true,
                  className: "whitespace-nowrap text-muted",
                  cell: ({ project, source }) => project || source,
                },
                {
                  header: "Owner",
                  wideOnly: true,
                  className: "max-w-40 truncate",
                  cell: ({ owners }) => owners[0]?.title ?? <Unknown />,
                },
                { header: "Tables", numeric: true, cell: ({ assetCount }) => formatNumber(assetCount) },
                {
                  header: "Size",
                  numeric: true,
                  wideOnly: true,
                  cell: ({ sizeBytes }) => (sizeBytes ? formatBytes(sizeBytes) : <Unknown />),
                },
              ]}
            />
          ) : projects.length > 0 ? (
            <EmptyState
              icon={Database}
              title="No dataset matches"
              action={<ButtonLink to="/browse">Show all datasets</ButtonLink>}
            >
              Nothing fits this choice of name, domain, project and layer.
            </EmptyState>
          ) : (
            <EmptyState
              icon={Database}
              title="The catalog is empty"
              action={<ButtonLink to="/crawls">See the crawls</ButtonLink>}
            >
              Datasets appear here as soon as a crawl finds them.
            </EmptyState>
          )}
          <Pagination total={total} />
        </Card>
      </div>
    </Page>
  );
}
