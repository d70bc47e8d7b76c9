import { useLoaderData } from "@remix-run/react";
import { Card, usePolling, Working } from "#app/ui/index.ts";
import { resolveAsset } from "#catalog/access";
import { listSuggestions } from "#catalog/curation";
import { describeDeclarations } from "#catalog/declared";
import { contentsQuery, listDatasetContents, readRelationships } from "#catalog/inventory";
import { systemOf } from "#catalog/model/systems.ts";
import { columnsQuery, routineNeighbours } from "#catalog/presenters";
import { countOf } from "#catalog/util/format.ts";
import { useAssetPage } from "../features/asset/asset-data.ts";
import { EventSchemaCard, SqlCard } from "../features/asset/code-cards.tsx";
import { ColumnTree } from "../features/asset/column-tree.tsx";
import { DetailsCard, OlderShardsCard } from "../features/asset/details-cards.tsx";
import { OverviewCards } from "../features/asset/overview-cards.tsx";
import { RelationshipsCard } from "../features/asset/relationships-card.tsx";
import { RoutineBodyCard, RoutineNeighbourCards } from "../features/asset/routine-cards.tsx";
import { DatasetContents } from "../features/browse/dataset-contents.tsx";
import { loadColumnTree } from "../features/curation/column-tree.server.ts";
import { SuggestionList } from "../features/curation/suggestion-list.tsx";
import { LoggedCards, ReadsCard } from "../features/declared/dashboard-cards.tsx";
import { CodeCards, DeclarationCards, DriftBanners } from "../features/declared/declaration-cards.tsx";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, param, query, paging }) => {
  const name = param("name");
  const suggestions = listSuggestions(catalog, name);
  const declared = describeDeclarations(catalog, name);
  const { id, kind, columnCount } = resolveAsset(catalog, name);
  if (kind !== "dataset") {
    const hasColumns = kind === "routine" ? columnCount > 0 : kind !== "dashboard";
    const neighbours = kind === "routine" ? routineNeighbours(catalog, id) : null;
    const tree = !hasColumns
      ? null
      : loadColumnTree(catalog, name, { ...query(columnsQuery), ...paging(200) });
    const relationships = readRelationships(catalog, name);
    return { suggestions, declared, tree, relationships, neighbours, contents: null };
  }
  const chosen = query(contentsQuery);
  const contents = { ...listDatasetContents(catalog, name, { ...chosen, ...paging(100) }), query: chosen };
  return { suggestions, declared, tree: null, relationships: null, neighbours: null, contents };
});

export default function FirstTab() {
  const { suggestions, declared } = useLoaderData<typeof loader>();
  return (
    <>
      <OverviewCards />
      <DriftBanners drift={declared.drift} />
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
  const { tree, contents, declared, relationships, neighbours } = useLoaderData<typeof loader>();
  const { facts, namespace, dashboard, isPropagating } = useAssetPage().asset;
  usePolling(isPropagating);
  const { view, routine, eventSchema } = facts;
  if (contents) return <DatasetContents {...contents} />;
  return (
    <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_20rem]">
      <div className="min-w-0 space-y-4">
        {tree && isPropagating && (
          <Working>
            Recent edits of columns are still being passed downstream. Inherited descriptions and tags may
            change.
          </Working>
        )}
        {tree ? (
          <ColumnTree {...tree} references={relationships.references} />
        ) : (
          !neighbours && <ReadsCard {...declared} />
        )}
        {routine && <RoutineBodyCard {...routine} />}
        <CodeCards nodes={declared.nodes} />
        {view && (
          <SqlCard
            title={view.legacy ? "Definition (legacy SQL)" : "Definition"}
            sql={view.sql}
            copyLabel={systemOf(namespace).dialect === "mongodb" ? "Copy pipeline" : "Copy SQL"}
          />
        )}
        {eventSchema && <EventSchemaCard {...eventSchema} />}
      </div>
      <div className="min-w-0 space-y-4">
        <DeclarationCards nodes={declared.nodes} />
        {dashboard && <LoggedCards dashboard={dashboard} />}
        {(tree || routine) && <DetailsCard />}
        {neighbours && <RoutineNeighbourCards {...neighbours} />}
        {relationships && <RelationshipsCard {...relationships} />}
        <OlderShardsCard />
      </div>
    </div>
  );
}
