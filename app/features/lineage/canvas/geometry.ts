// Where to pan and zoom to, and where an arrow key leads. Pure.
import type { Area, Layout, Point } from "./layout.ts";
import type { Wire } from "./scene.ts";

/** The graph is scaled by `k`, then moved by `x` and `y`. */
export interface View extends Point {
  k: number;
}

export interface Size {
  width: number;
  height: number;
}

/** Below `cards`, boxes are drawn plain. */
export const ZOOM = { least: 0.01, cards: 0.5, legible: 0.6, focused: 0.75, most: 2 };
const PADDING = 36;

export function centredOn(room: Size, { x1, y1, x2, y2 }: Area, k: number): View {
  return { k, x: (room.width - k * (x1 + x2)) / 2, y: (room.height - k * (y1 + y2)) / 2 };
}

export const zoomFitting = (room: Size, { x1, y1, x2, y2 }: Area): number =>
  Math.min((room.width - 2 * PADDING) / (x2 - x1), (room.height - 2 * PADDING) / (y2 - y1));

/** The least zooming out and panning that shows this area or, if it is too large, its top left. */
export function viewShowing(room: Size, area: Area, view: View): View {
  const k = Math.min(view.k, Math.max(zoomFitting(room, area), ZOOM.legible));
  const along = (pan: number, from: number, to: number, length: number) => {
    const aboutCentre = length / 2 + ((pan - length / 2) * k) / view.k;
    return Math.max(Math.min(aboutCentre, length - PADDING - to * k), PADDING - from * k);
  };
  return {
    k,
    x: along(view.x, area.x1, area.x2, room.width),
    y: along(view.y, area.y1, area.y2, room.height),
  };
}

/** The box that an arrow key leads to: sideways along a wire, or up and down within a column. */
export function boxTowards({ places }: Layout, wires: Wire[], id: string, key: string): string | undefined {
  const centreOf = (box: string): Point => {
    const { x1, y1, x2, y2 } = places.get(box) as Area;
    return { x: (x1 + x2) / 2, y: (y1 + y2) / 2 };
  };
  const here = centreOf(id);
  const inColumn = (sign: number) =>
    [...places.keys()].filter((box) => centreOf(box).x === here.x && (centreOf(box).y - here.y) * sign > 0);
  const candidates: Record<string, () => string[]> = {
    ArrowLeft: () => wires.filter(({ to }) => to.box === id).map(({ from }) => from.box),
    ArrowRight: () => wires.filter(({ from }) => from.box === id).map(({ to }) => to.box),
    ArrowUp: () => inColumn(-1),
    ArrowDown: () => inColumn(1),
  };
  const distanceTo = (box: string) => Math.hypot(centreOf(box).x - here.x, centreOf(box).y - here.y);
  return candidates[key]?.().sort((a, b) => distanceTo(a) - distanceTo(b))[0];
}
