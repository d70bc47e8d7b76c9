import { useMemo, useState } from "react";
import type { NodeColumn } from "#catalog/lineage";
import { formatEdge } from "#catalog/model/explorer-state.ts";
import { walk } from "#catalog/model/graph.ts";
import type { EdgeEvidence, Exploration, RowLink } from "#catalog/presenters";
import type { Emphasis } from "./canvas/scene.ts";
import { Stage } from "./canvas/stage.tsx";
import { CardPanel } from "./card-panel.tsx";
import { EvidencePanel } from "./evidence-panel.tsx";
import { groupBox, isOnPath, sceneOf } from "./graph-scene.ts";
import { GraphToolbar } from "./graph-toolbar.tsx";
import { Hint, LayerLegend, WireLegend } from "./legend.tsx";
import { GroupCard, TableCard } from "./table-card.tsx";
import { useViews } from "./toolbar.tsx";
import { useAddress } from "./use-address.ts";
import { useExplorer } from "./use-explorer.ts";

interface LineageExplorerProps {
  exploration: Exploration;
  evidence: EdgeEvidence | null;
  columns: string[];
  /** Rendered, in the order of the cards. */
  summaries: { safeHtml: string }[];
}

const keyOf = ({ node, path }: NodeColumn) => `${node}:${path}`;

/** The drawn links that lead to or from a row, however far. */
function linksThrough(links: RowLink[], row: NodeColumn): RowLink[] {
  const follow = (near: "from" | "to", far: "from" | "to") =>
    walk({
      starts: [keyOf(row)],
      keyOf: (key) => key,
      stepsFrom: (keys) => links.filter((link) => keys.includes(keyOf(link[near]))),
      endOf: (link: RowLink) => keyOf(link[far]),
    }).steps;
  return [...follow("to", "from"), ...follow("from", "to")];
}

export function LineageExplorer({ exploration, evidence, columns, summaries }: LineageExplorerProps) {
  const { root, cards, groups, links, traced } = exploration;
  const { params, change } = useAddress();
  const explorer = useExplorer(root);
  const { meanings, ...scene } = sceneOf(exploration, explorer.withColumns);
  const cardWith = (id: number | undefined) => cards.find((card) => card.id === id);
  const selected = cardWith(explorer.selected);

  const [pointed, setPointed] = useState<NodeColumn | null>(null);
  const litLinks = useMemo(() => new Set(pointed ? linksThrough(links, pointed) : []), [links, pointed]);
  const litRows = new Set(
    [...[...litLinks].flatMap(({ from, to }) => [from, to]), ...(pointed ? [pointed] : [])].map(keyOf),
  );

  function emphasisOf(wireId: string): Emphasis {
    const { edge, link } = meanings.get(wireId) ?? {};
    if (link && (link.onPath || litLinks.has(link))) return "strong";
    if (edge && formatEdge(edge) === params.get("edge")) return "strong";
    if (traced || litLinks.size > 0) return "faded";
    if (link) return "quiet";
    return selected && (edge?.from === selected.id || edge?.to === selected.id) ? "strong" : "plain";
  }

  function renderCard(boxId: string) {
    const card = cardWith(Number(boxId));
    const group = groups.find((it) => groupBox(it) === boxId);
    if (!card) return group && <GroupCard group={group} explorer={explorer} />;
    return (
      <TableCard
        card={card}
        exploration={exploration}
        explorer={explorer}
        isLit={(path) => litRows.has(keyOf({ node: card.id, path }))}
        onPoint={(path) => setPointed(path === null ? null : { node: card.id, path })}
      />
    );
  }

  function pick(wireId = "") {
    const edge = meanings.get(wireId)?.edge;
    change({ edge: edge && formatEdge(edge), node: null }, { replace: true });
  }

  const name = cardWith(root)?.shortName ?? "";
  return (
    <Stage
      key={root}
      label={`Lineage graph of ${name}`}
      fileName={`lineage-${name.replace(/[^\w-]/g, "")}.png`}
      scene={scene}
      focus={String(traced && cardWith(traced.node) ? traced.node : root)}
      essentials={cards.filter(isOnPath).map(({ id }) => String(id))}
      subject={`${traced && keyOf(traced)} ${params.get("hideUnused")}`}
      renderCard={renderCard}
      emphasisOf={emphasisOf}
      onPick={pick}
      listAddress={useViews().list}
      toolbar={<GraphToolbar exploration={exploration} columns={columns} />}
      panel={
        evidence ? (
          <EvidencePanel evidence={evidence} />
        ) : (
          selected && (
            <CardPanel
              summary={summaries[cards.indexOf(selected)]}
              card={selected}
              exploration={exploration}
            />
          )
        )
      }
      legend={
        <>
          <LayerLegend drawn={cards} />
          {links.length > 0 ? <WireLegend /> : <span>Counts are direct/all</span>}
          <Hint>Click a line for its SQL.</Hint>
        </>
      }
    />
  );
}
