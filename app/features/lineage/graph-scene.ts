// The boxes and wires for an exploration. The cards are drawn to these same heights.

import { labelOf } from "#catalog/model/asset.ts";
import { formatEdge, formatExpansions } from "#catalog/model/explorer-state.ts";
import type { Edge } from "#catalog/model/graph.ts";
import type { Card, Exploration, Group, RowLink } from "#catalog/presenters";
import { formatNumber } from "#catalog/util/format.ts";
import type { Scene, Wire } from "./canvas/scene.ts";

export const HEIGHTS = { header: 48, row: 22, footer: 26, group: 48 };

/** A whole lineage of more cards would be a thin strip with lanes, and slow to lay out. */
const MAX_CARDS_WITH_LANES = 30;

export const groupBox = (group: Group): string => formatExpansions([group]);

export const isOnPath = ({ rows }: Card): boolean => rows.some(({ onPath }) => onPath);

/** Whether the card ends with a row that offers more of its columns. */
export const offersMore = (card: Card, opened: number[]): boolean =>
  opened.includes(card.id) && card.rows.length < card.columnCount;

interface GraphScene {
  scene: Scene;
  /** What each wire stands for, by its id. A group's stands for nothing. */
  meanings: Map<string, { edge: Edge; link?: RowLink }>;
}

export function sceneOf(
  { root, cards, groups, edges, links, everything }: Exploration,
  opened: number[],
  colourOf: (layer: string | null) => string,
): GraphScene {
  const rowsOf = new Map(
    cards.map(({ id, rows }) => [id, new Map(rows.map(({ path }, index) => [path, index]))]),
  );
  const header = (box: string | number) => ({ box: String(box), y: HEIGHTS.header / 2 });
  const row = ({ node, path }: RowLink["from"]) => ({
    box: String(node),
    y: HEIGHTS.header + ((rowsOf.get(node)?.get(path) ?? 0) + 0.5) * HEIGHTS.row,
  });

  const meanings: GraphScene["meanings"] = new Map();
  const wires: Wire[] = [];
  for (const [index, link] of links.entries()) {
    const id = `link ${index}`;
    meanings.set(id, { edge: { from: link.from.node, to: link.to.node }, link });
    wires.push({
      id,
      from: row(link.from),
      to: row(link.to),
      width: link.onPath ? 2 : 1,
      dashed: link.flow !== "copied",
    });
  }
  // Links between columns take the place of the one between their tables.
  const replaced = new Set([...meanings.values()].map(({ edge }) => formatEdge(edge)));
  for (const edge of edges.filter((edge) => !replaced.has(formatEdge(edge)))) {
    meanings.set(formatEdge(edge), { edge });
    wires.push({ id: formatEdge(edge), from: header(edge.from), to: header(edge.to) });
  }
  for (const group of groups) {
    const [near, far] = [header(group.node), header(groupBox(group))];
    const [from, to] = group.direction === "up" ? [far, near] : [near, far];
    wires.push({ id: `group ${far.box}`, from, to, width: 3 });
  }

  const heightOf = (card: Card) =>
    HEIGHTS.header + (card.rows.length + Number(offersMore(card, opened))) * HEIGHTS.row + HEIGHTS.footer;
  const path = cards.filter(isOnPath);
  const boxes = [
    ...[...path, ...cards.filter((card) => !isOnPath(card))].map((card) => ({
      id: String(card.id),
      height: heightOf(card),
      label: labelOf(card),
      colour: card.id === root || isOnPath(card) ? "var(--color-accent)" : colourOf(card.layer),
    })),
    ...groups.map((group) => ({
      id: groupBox(group),
      height: HEIGHTS.group,
      label: `${formatNumber(group.count)} more`,
      colour: colourOf(null),
    })),
  ];
  return { scene: { boxes, wires, packed: everything && cards.length > MAX_CARDS_WITH_LANES }, meanings };
}
