import { useLoaderData } from "@remix-run/react";
import { listSuggestions } from "#catalog/curation/suggestions/list.ts";
import { contentsQuery, listDatasetContents } from "#catalog/inventory/browse.ts";
import { columnsQuery } from "#catalog/inventory/columns.ts";
import { resolveAsset } from "#catalog/inventory/resolve.ts";
import { countOf } from "#catalog/model/format.ts";
import { useAssetPage } from "../features/asset/asset-data.ts";
import { ColumnTree } from "../features/asset/column-tree.tsx";
import { DetailsCard, OlderShardsCard } from "../features/asset/details-cards.tsx";
import { SqlCard } from "../features/asset/sql-card.tsx";
import { DatasetContents } from "../features/browse/dataset-contents.tsx";
import { loadColumnTree } from "../features/curation/column-tree.server.ts";
import { SuggestionList } from "../features/curation/suggestion-list.tsx";
import { pageLoader } from "../route.server.ts";
import { Card } from "../ui/layout.tsx";

export const loader = pageLoader(({ catalog, caller, param, query }) => {
  const name = param("name");
  const suggestions = listSuggestions(catalog, caller, name);
  if (resolveAsset(catalog, caller, name).kind !== "dataset") {
    return { suggestions, tree: loadColumnTree(catalog, caller, name, query(columnsQuery)), contents: null };
  }
  const chosen = query(contentsQuery);
  const contents = { ...listDatasetContents(catalog, caller, name, chosen), query: chosen };
  return { suggestions, tree: null, contents };
});

export default function FirstTab() {
  const { suggestions } = useLoaderData<typeof loader>();
  return (
    <>
      {suggestions.total > 0 && (
        <Card flush title={countOf(suggestions.total, "suggested edit")}>
          <SuggestionList items={suggestions.items} />
        </Card>
      )}
      <ColumnsOrContents />
    </>
  );
}

function ColumnsOrContents() {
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
