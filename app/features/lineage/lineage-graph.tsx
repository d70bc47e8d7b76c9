import { useMemo, useState } from "react";
import type { NodeColumn } from "#catalog/lineage";
import { labelOf } from "#catalog/model/asset.ts";
import { formatEdge, parseIds } from "#catalog/model/explorer-state.ts";
import { walk } from "#catalog/model/graph.ts";
import type { EdgeEvidence, Exploration, RowLink } from "#catalog/presenters";
import { useLayerColour } from "../asset/badges.tsx";
import type { Emphasis } from "./canvas/scene.ts";
import { Stage } from "./canvas/stage.tsx";
import { CardPanel } from "./card-panel.tsx";
import { EvidencePanel } from "./evidence-panel.tsx";
import { groupBox, isOnPath, sceneOf } from "./graph-scene.ts";
import { GraphToolbar } from "./graph-toolbar.tsx";
import { Hint, LayerLegend, WireLegend } from "./legend.tsx";
import { GroupCard, TableCard } from "./table-card.tsx";
import { TableFinder } from "./table-finder.tsx";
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
  const { root, cards, groups, links, traced, everything } = exploration;
  const { params, change } = useAddress();
  const explorer = useExplorer(root);
  const colourOf = useLayerColour();
  const withColumns = params.get("columns");
  const { scene, meanings } = useMemo(
    () => sceneOf(exploration, parseIds(withColumns), colourOf),
    [exploration, withColumns, colourOf],
  );
  const cardsById = useMemo(() => new Map(cards.map((card) => [card.id, card])), [cards]);
  const cardWith = (id = 0) => cardsById.get(id);
  const selected = cardWith(explorer.selected);

  const [pointed, setPointed] = useState<NodeColumn | null>(null);
  const litLinks = useMemo(() => new Set(pointed ? linksThrough(links, pointed) : []), [links, pointed]);
  const litRows = new Set(
    [...[...litLinks].flatMap(({ from, to }) => [from, to]), ...(pointed ? [pointed] : [])].map(keyOf),
  );

  const [sought, setSought] = useState<{ box: string; among: Exploration }>();
  function find(node: number) {
    setSought({ box: String(node), among: exploration });
    change({ node, edge: null }, { replace: true });
  }

  const pickedEdge = params.get("edge");
  function emphasisOf(wireId: string): Emphasis {
    const { edge, link } = meanings.get(wireId) ?? {};
    if (link && (link.onPath || litLinks.has(link))) return "strong";
    if (edge && formatEdge(edge) === pickedEdge) return "strong";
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

  const rootCard = cardWith(root);
  const name = rootCard ? labelOf(rootCard) : "";
  return (
    <Stage
      key={root}
      label={`Lineage graph of ${name}`}
      fileName={`lineage-${name.replace(/[^\w-]/g, "")}.png`}
      scene={scene}
      focus={String(traced && cardWith(traced.node) ? traced.node : root)}
      essentials={cards.filter(isOnPath).map(({ id }) => String(id))}
      subject={`${traced && keyOf(traced)} ${params.get("hideUnused")} ${everything}`}
      startsFar={everything && !traced}
      sought={sought?.among === exploration ? sought : undefined}
      renderCard={renderCard}
      emphasisOf={emphasisOf}
      onPick={pick}
      listAddress={useViews().list}
      toolbar={
        <GraphToolbar exploration={exploration} columns={columns}>
          {everything && <TableFinder cards={cards} onFind={find} />}
        </GraphToolbar>
      }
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
          <Hint>
            {scene.packed
              ? "Click a box to come near, and its card to light its lines."
              : "Click a line for its SQL."}
          </Hint>
        </>
      }
    />
  );
}
