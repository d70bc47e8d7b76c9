// Turns boxes and wires into positions and curves. Pure, so it knows nothing of Cytoscape or React.
import { Graph, layout } from "@dagrejs/dagre";

export interface Point {
  x: number;
  y: number;
}

export interface Box {
  id: string;
  height: number;
}

/** A line from the right side of one box to the left side of another, so far below the top of each. */
export interface Wire {
  id: string;
  from: { box: string; y: number };
  to: { box: string; y: number };
}

export interface Layout {
  /** The top left corner of each box. */
  corners: Map<string, Point>;
  /** The control points of each wire. */
  curves: Map<string, Point[]>;
}

export const BOX_WIDTH = 252;
const GAP = 104;
const BEND = GAP * 0.4;

/** Within a column, earlier boxes come higher where that makes no wires cross. */
export function layOut(boxes: Box[], wires: Wire[]): Layout {
  const graph = new Graph().setGraph({ rankdir: "LR", ranksep: GAP, nodesep: 18, edgesep: 10 });
  // Dagre stacks what it meets later above what it met before.
  for (const { id, height } of [...boxes].reverse()) graph.setNode(id, { width: BOX_WIDTH, height });
  const order = new Map(boxes.map(({ id }, index) => [id, index]));
  const placeOf = ({ from, to }: Wire) => Math.max(order.get(from.box) ?? 0, order.get(to.box) ?? 0);
  for (const { from, to } of [...wires].sort((a, b) => placeOf(b) - placeOf(a)))
    graph.setEdge(from.box, to.box, {});
  layout(graph);

  const corners = new Map(
    boxes.map(({ id, height }) => {
      const { x, y } = graph.node(id);
      return [id, { x: x - BOX_WIDTH / 2, y: y - height / 2 }];
    }),
  );
  const columns = new Set([...corners.values()].map(({ x }) => Math.round(x + BOX_WIDTH / 2)));
  const bottomBetween = (left: number, right: number) =>
    Math.max(
      ...boxes
        .map(({ id }) => graph.node(id))
        .filter(({ x }) => x > left && x < right)
        .map(({ y, height }) => y + height / 2),
    );

  const curveOf = ({ from, to }: Wire): Point[] => {
    const [source, target] = [corners.get(from.box) as Point, corners.get(to.box) as Point];
    const start = { x: source.x + BOX_WIDTH, y: source.y + from.y };
    const end = { x: target.x, y: target.y + to.y };
    const [out, back] = [
      { ...start, x: start.x + BEND },
      { ...end, x: end.x - BEND },
    ];
    if (end.x < start.x) {
      // A cycle's last wire runs back beneath the boxes that it passes.
      const y = bottomBetween(end.x, start.x) + 14;
      return [out, { ...out, y }, { ...start, y }, { ...end, y }, { ...back, y }, back];
    }
    // Dagre keeps a lane free in each column of boxes that a wire has to cross.
    const route: Point[] = graph.edge(from.box, to.box).points;
    const lanes = route
      .filter(({ x }) => x > start.x && x < end.x && columns.has(Math.round(x)))
      .flatMap(({ x, y }) => [-1, 1].map((side) => ({ x: x + side * (BOX_WIDTH / 2 + BEND), y })));
    return [out, ...lanes, back];
  };
  return { corners, curves: new Map(wires.map((wire) => [wire.id, curveOf(wire)])) };
}
