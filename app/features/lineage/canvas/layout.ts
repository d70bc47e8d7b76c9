// Turns boxes and wires into positions and curves. Pure.
import { Graph, layout } from "@dagrejs/dagre";
import { groupBy } from "#catalog/util/group-by.ts";
import { type Link, ranksOf, untangleGrid, wrapRanks } from "./columns.ts";
import { BOX_WIDTH, type Box, type Scene, type Wire } from "./scene.ts";

export interface Point {
  x: number;
  y: number;
}

export interface Area {
  x1: number;
  y1: number;
  x2: number;
  y2: number;
}

export interface Layout {
  places: Map<string, Area>;
  /** Each wire's start, control points and end. */
  curves: Map<string, Point[]>;
  /** Around every box, frame and wire. */
  whole: Area;
}

/** A box or a frame of boxes, which is placed as one. */
interface Block {
  id: string;
  width: number;
  height: number;
}

interface Arrangement {
  places: Map<string, Area>;
  /** The stretches kept free for a link, one in each column that it crosses, from left to right. */
  lanesOf?(from: string, to: string): Area[];
}

export const FRAME_PADDING = 14;
const GAP = 104;
const ROW_GAP = 18;
const LONGEST_SINGLE_COLUMN = 7;
/** A wire that runs back meets its boxes this much lower, clear of the one that runs forward. */
const RETURN_OFFSET = 12;

export const areaAround = (areas: Area[]): Area =>
  areas.reduce(
    (a, b) => ({
      x1: Math.min(a.x1, b.x1),
      y1: Math.min(a.y1, b.y1),
      x2: Math.max(a.x2, b.x2),
      y2: Math.max(a.y2, b.y2),
    }),
    areas[0] ?? { x1: 0, y1: 0, x2: 0, y2: 0 },
  );

const areaAt = (x1: number, y1: number, { width, height }: Omit<Block, "id">): Area => ({
  x1,
  y1,
  x2: x1 + width,
  y2: y1 + height,
});

/** Within a column, earlier blocks come higher where that makes no wires cross. */
function arrangeWithLanes(blocks: Block[], links: Link[], gap: number): Arrangement {
  const graph = new Graph().setGraph({ rankdir: "LR", ranksep: gap, nodesep: ROW_GAP, edgesep: 10 });
  // Dagre stacks what it meets later above what it met before.
  for (const { id, width, height } of [...blocks].reverse()) graph.setNode(id, { width, height });
  const order = new Map(blocks.map(({ id }, index) => [id, index]));
  const placeOf = ({ from, to }: Link) => Math.max(order.get(from) ?? 0, order.get(to) ?? 0);
  for (const { from, to } of [...links].sort((a, b) => placeOf(b) - placeOf(a))) graph.setEdge(from, to, {});
  layout(graph);

  const places = new Map<string, Area>();
  const columnWidths = new Map<number, number>();
  for (const block of blocks) {
    const { x, y } = graph.node(block.id);
    places.set(block.id, areaAt(x - block.width / 2, y - block.height / 2, block));
    columnWidths.set(Math.round(x), Math.max(block.width, columnWidths.get(Math.round(x)) ?? 0));
  }
  const lanesOf = (from: string, to: string) =>
    (graph.edge(from, to).points as Point[])
      .slice(1, -1)
      .sort((a, b) => a.x - b.x)
      .flatMap(({ x, y }) => {
        const width = columnWidths.get(Math.round(x));
        return width ? areaAt(x - width / 2, y, { width, height: 0 }) : [];
      });
  return { places, lanesOf };
}

/** Side by side, each column hanging from the top or centred on it. */
function stack(columns: Block[][], gap: number, align: "top" | "centre"): Map<string, Area> {
  const places = new Map<string, Area>();
  let x = 0;
  for (const column of columns) {
    let y = align === "top" ? 0 : -column.reduce((sum, { height }) => sum + height + ROW_GAP, 0) / 2;
    for (const block of column) {
      places.set(block.id, areaAt(x, y, block));
      y += block.height + ROW_GAP;
    }
    x += Math.max(...column.map(({ width }) => width)) + gap;
  }
  return places;
}

function arrangePacked(blocks: Block[], links: Link[], gap: number, boxWidth: number): Arrangement {
  const byId = new Map(blocks.map((block) => [block.id, block]));
  const blockOf = (id: string) => byId.get(id) as Block;
  const ranks = ranksOf([...byId.keys()], links);
  const columns = wrapRanks(ranks, (id) => blockOf(id).height + ROW_GAP, boxWidth + gap);
  return {
    places: stack(
      columns.map((column) => column.map(blockOf)),
      gap,
      "centre",
    ),
  };
}

/** A grid under the title that is filled column by column, in the order of the flow. */
function arrangeFrame(id: string, boxes: Box[], links: Link[], gap: number, width: number) {
  const members = boxes.filter((box) => box.id !== id);
  const leading = members.filter(({ trailing }) => !trailing).map((box) => box.id);
  const count = members.length > LONGEST_SINGLE_COLUMN ? Math.round(Math.sqrt(members.length / 2)) : 1;
  const rows = Math.ceil(members.length / count);
  const order = untangleGrid(ranksOf(leading, links).flat(), links, rows);
  const placeOf = (box: Box) => (box.trailing ? order.length : order.indexOf(box.id));
  members.sort((a, b) => placeOf(a) - placeOf(b));
  const columns = groupBy(members.map((box, index) => [Math.floor(index / rows), { ...box, width }]));
  const places = stack([...columns.values()], gap, "top");
  const height = boxes.find((box) => box.id === id)?.height ?? 0;
  return places.set(id, areaAt(0, -height - FRAME_PADDING / 2, { width, height }));
}

export function layOut({ boxes, wires, boxWidth = BOX_WIDTH, gap = GAP, packed, twoWay }: Scene): Layout {
  const links = wires.map(({ from, to, width = 1 }) => ({ from: from.box, to: to.box, weight: width }));
  const blockIds = new Map(boxes.map(({ id, frame }) => [id, frame ?? id]));
  const blockOf = (box: string) => blockIds.get(box) as string;

  const contents = groupBy(boxes.map((box) => [blockOf(box.id), box]));
  const blocks = [...contents].map(([id, inside]) => {
    const { frame, height } = inside[0] as Box;
    const inner = frame
      ? arrangeFrame(id, inside, links, gap, boxWidth)
      : new Map([[id, areaAt(0, 0, { width: boxWidth, height })]]);
    const { x1, y1, x2, y2 } = areaAround([...inner.values()]);
    const padding = frame ? FRAME_PADDING : 0;
    const origin = { x: x1 - padding, y: y1 - padding };
    return { id, inner, origin, width: x2 - x1 + 2 * padding, height: y2 - y1 + 2 * padding };
  });
  const between = links
    .map(({ from, to, weight }) => ({ from: blockOf(from), to: blockOf(to), weight }))
    .filter(({ from, to }) => from !== to);
  const outer = packed
    ? arrangePacked(blocks, between, gap, boxWidth)
    : arrangeWithLanes(blocks, between, gap);

  const places = new Map<string, Area>();
  for (const { id, inner, origin } of blocks) {
    const corner = outer.places.get(id) as Area;
    const [dx, dy] = [corner.x1 - origin.x, corner.y1 - origin.y];
    for (const [box, { x1, y1, x2, y2 }] of inner)
      places.set(box, { x1: x1 + dx, y1: y1 + dy, x2: x2 + dx, y2: y2 + dy });
  }

  const bend = gap * 0.4;
  const bottomBetween = (left: number, right: number) =>
    areaAround([...outer.places.values()].filter(({ x1, x2 }) => x2 > left && x1 < right)).y2;

  function curveOf({ from, to }: Wire): Point[] {
    const [source, target] = [places.get(from.box) as Area, places.get(to.box) as Area];
    const [fromBlock, toBlock] = [blockOf(from.box), blockOf(to.box)];
    const start = { x: source.x2, y: source.y1 + from.y };
    const end = { x: target.x1, y: target.y1 + to.y };
    const beside = ({ x, y }: Point, side: number) => ({ x: x + side * bend, y });
    const lanes = ((fromBlock !== toBlock && outer.lanesOf?.(fromBlock, toBlock)) || []).flatMap(
      ({ x1, x2, y1: y }) => [beside({ x: x1, y }, -1), { x: x1, y }, { x: x2, y }, beside({ x: x2, y }, 1)],
    );
    if (end.x > start.x) return [start, beside(start, 1), ...lanes, beside(end, -1), end];

    if (!packed && !twoWay) {
      // A cycle's last wire runs back beneath the boxes that it passes.
      const y = bottomBetween(end.x, start.x) + 14;
      const [out, back] = [beside(start, 1), beside(end, -1)];
      return [start, out, { ...out, y }, { ...start, y }, { ...end, y }, { ...back, y }, back, end];
    }
    // The short way back leads into its target's right side.
    const arrival = { x: target.x2, y: end.y + RETURN_OFFSET };
    if (target.x2 > source.x1) return [start, beside(start, 1), beside(arrival, 1), arrival];
    const departure = { x: source.x1, y: start.y + RETURN_OFFSET };
    return [departure, beside(departure, -1), ...lanes.reverse(), beside(arrival, 1), arrival];
  }
  const curves = new Map(wires.map((wire) => [wire.id, curveOf(wire)]));
  const bends = [...curves.values()].flat().map(({ x, y }) => ({ x1: x, y1: y, x2: x, y2: y }));
  return { places, curves, whole: areaAround([...outer.places.values(), ...bends]) };
}
