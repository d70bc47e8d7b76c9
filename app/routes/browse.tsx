import { useLoaderData } from "@remix-run/react";
import { Database } from "lucide-react";
import {
  ButtonLink,
  Card,
  EmptyState,
  FilterBox,
  Page,
  PageHeader,
  Pagination,
  Table,
  Unknown,
} from "#app/ui/index.ts";
import { browseDatasets, datasetFilter } from "#catalog/inventory";
import { countOf, formatBytes, formatNumber } from "#catalog/util/format.ts";
import { AssetLink } from "../features/asset/asset-link.tsx";
import { LayerBadge } from "../features/asset/badges.tsx";
import { ProjectList } from "../features/browse/project-list.tsx";
import { pageTitle } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, query, paging }) =>
  browseDatasets(catalog, { ...query(datasetFilter), ...paging(100) }),
);

export const meta = pageTitle("Browse");

export default function Browse() {
  const { projects, items: datasets, total } = useLoaderData<typeof loader>();
  return (
    <Page>
      <PageHeader
        title="Browse"
        description="Every dataset that the crawls have found, and what it is for."
      />
      <div className="grid items-start gap-5 lg:grid-cols-[14rem_minmax(0,1fr)]">
        <div className="min-w-0 max-lg:order-last">
          <ProjectList projects={projects} />
        </div>
        <Card flush title={countOf(total, "dataset")} actions={<FilterBox label="Filter by name" />}>
          {datasets.length > 0 ? (
            <Table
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
              Nothing fits this choice of name, project and layer.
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
