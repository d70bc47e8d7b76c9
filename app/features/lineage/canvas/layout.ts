// Turns boxes and wires into positions and curves. Pure.
import { Graph, layout } from "@dagrejs/dagre";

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

export interface Box {
  id: string;
  height: number;
}

/** A line from the right side of one box to the left side of another, each end at an offset from its box's top. */
export interface Wire {
  id: string;
  from: { box: string; y: number };
  to: { box: string; y: number };
}

export interface Layout {
  places: Map<string, Area>;
  /** Each wire's start, control points and end. */
  curves: Map<string, Point[]>;
  /** Around every box and wire. */
  whole: Area;
}

const BOX_WIDTH = 252;
const GAP = 104;
const BEND = GAP * 0.4;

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

  const places = new Map(
    boxes.map(({ id, height }) => {
      const { x, y } = graph.node(id);
      return [id, { x1: x - BOX_WIDTH / 2, y1: y - height / 2, x2: x + BOX_WIDTH / 2, y2: y + height / 2 }];
    }),
  );
  const columns = new Set([...places.values()].map(({ x1, x2 }) => Math.round((x1 + x2) / 2)));
  const bottomBetween = (left: number, right: number) =>
    areaAround([...places.values()].filter(({ x1, x2 }) => x2 > left && x1 < right)).y2;

  const curveOf = ({ from, to }: Wire): Point[] => {
    const [source, target] = [places.get(from.box) as Area, places.get(to.box) as Area];
    const start = { x: source.x2, y: source.y1 + from.y };
    const end = { x: target.x1, y: target.y1 + to.y };
    const [out, back] = [
      { ...start, x: start.x + BEND },
      { ...end, x: end.x - BEND },
    ];
    if (end.x < start.x) {
      // A cycle's last wire runs back beneath the boxes that it passes.
      const y = bottomBetween(end.x, start.x) + 14;
      return [start, out, { ...out, y }, { ...start, y }, { ...end, y }, { ...back, y }, back, end];
    }
    // Dagre keeps a lane free in each column of boxes that a wire has to cross.
    const route: Point[] = graph.edge(from.box, to.box).points;
    const lanes = route
      .filter(({ x }) => x > start.x && x < end.x && columns.has(Math.round(x)))
      .flatMap(({ x, y }) => [-1, 1].map((side) => ({ x: x + side * (BOX_WIDTH / 2 + BEND), y })));
    return [start, out, ...lanes, back, end];
  };
  const curves = new Map(wires.map((wire) => [wire.id, curveOf(wire)]));
  const bends = [...curves.values()].flat().map(({ x, y }) => ({ x1: x, y1: y, x2: x, y2: y }));
  return { places, curves, whole: areaAround([...places.values(), ...bends]) };
}
