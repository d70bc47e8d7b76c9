import { useLoaderData } from "@remix-run/react";
import { contentsQuery, listDatasetContents } from "#catalog/inventory/browse.ts";
import { columnsQuery, listColumns } from "#catalog/inventory/columns.ts";
import { resolveAsset } from "#catalog/inventory/resolve.ts";
import { useAssetPage } from "../features/asset/asset-data.ts";
import { ColumnTree } from "../features/asset/column-tree.tsx";
import { DetailsCard, OlderShardsCard } from "../features/asset/details-cards.tsx";
import { SqlCard } from "../features/asset/sql-card.tsx";
import { DatasetContents } from "../features/browse/dataset-contents.tsx";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, caller, param, query }) => {
  const name = param("name");
  if (resolveAsset(catalog, caller, name).kind !== "dataset") {
    return { tree: listColumns(catalog, caller, name, query(columnsQuery)), contents: null };
  }
  const chosen = query(contentsQuery);
  return { tree: null, contents: { ...listDatasetContents(catalog, caller, name, chosen), query: chosen } };
});

export default function ColumnsOrContents() {
  const { tree, contents } = useLoaderData<typeof loader>();
  const { view } = useAssetPage().asset.facts;
  if (contents) return <DatasetContents {...contents} />;
  return (
    <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_20rem]">
      <div className="min-w-0 space-y-4">
        {tree && <ColumnTree {...tree} />}
        {view && (
          <SqlCard
            title={view.legacy ? "Definition (legacy SQL)" : "Definition"}
            sql={view.sql}
            copyLabel="Copy SQL"
          />
        )}
      </div>
      <div className="min-w-0 space-y-4">
        <DetailsCard />
        <OlderShardsCard />
      </div>
    </div>
  );
}
