import { useLoaderData } from "@remix-run/react";
import { Waypoints } from "lucide-react";
import { z } from "zod";
import { ButtonLink, Card, EmptyState } from "#app/ui/index.ts";
import { edgeListQuery, listEdges, readFormulas, readFormulasOf } from "#catalog/lineage";
import { describeGaps } from "#catalog/model/lineage-gaps.ts";
import { explore, exploreQuery, readEdgeEvidence } from "#catalog/presenters";
import { LostColumn } from "../features/lineage/column-picker.tsx";
import { FormulaCard } from "../features/lineage/formula-card.tsx";
import { LineageExplorer } from "../features/lineage/lineage-graph.tsx";
import { LineageList } from "../features/lineage/lineage-list.tsx";
import { readAssetAndColumns, readSelectedEdge } from "../features/lineage/selection.server.ts";
import { unlessOnlyTheViewChanged } from "../features/lineage/use-address.ts";
import { pageLoader } from "../route.server.ts";
import { renderMarkdown } from "../ui/markdown.server.ts";

export const loader = pageLoader((request) => {
  const { catalog, query, paging } = request;
  const { name, columns, column, lostColumn } = readAssetAndColumns(request);
  const { view } = query(z.object({ view: z.string().optional() }));
  const isList = view === "list";
  const exploration = isList ? null : explore(catalog, name, query(exploreQuery));
  const traced = exploration?.traced;
  return {
    columns,
    lostColumn,
    evidence: readSelectedEdge(request, (edge) => readEdgeEvidence(catalog, edge)),
    list: isList ? listEdges(catalog, name, { ...query(edgeListQuery), column, ...paging(50) }) : null,
    exploration,
    formulas: traced
      ? readFormulas(catalog, traced)
      : isList && column
        ? readFormulasOf(catalog, name, column)
        : null,
    summaries:
      exploration?.cards.map(({ summary }) => (summary ? renderMarkdown(summary) : { safeHtml: "" })) ?? [],
  };
});

export const shouldRevalidate = unlessOnlyTheViewChanged;

export default function LineageTab() {
  const { formulas, lostColumn } = useLoaderData<typeof loader>();
  return (
    <div className="space-y-4">
      <LostColumn path={lostColumn} />
      <GraphOrList />
      {formulas && <FormulaCard {...formulas} />}
    </div>
  );
}

function GraphOrList() {
  const { list, exploration, summaries, formulas: _, ...shared } = useLoaderData<typeof loader>();
  if (list) return <LineageList list={list} {...shared} />;
  const [root] = exploration?.cards ?? [];
  if (exploration && root && root.up.total + root.down.total > 0) {
    return <LineageExplorer exploration={exploration} summaries={summaries} {...shared} />;
  }
  return (
    <Card>
      <EmptyState
        icon={Waypoints}
        title="No known lineage"
        action={<ButtonLink to="/lineage">See the map of the warehouse</ButtonLink>}
      >
        {describeGaps(exploration?.gaps ?? []).join(" ") ||
          "No view reads this table, and no recent job in the log builds it from another or another from it. It may be loaded from outside the warehouse."}
      </EmptyState>
    </Card>
  );
}
