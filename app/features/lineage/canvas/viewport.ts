// Panning and zooming, beyond the dragging and pinching that Cytoscape does itself.
import type { BoundingBox12, Core } from "cytoscape";
import type { Point } from "./layout.ts";

const PADDING = 36;
/** Below this, names cannot be read. */
const LEGIBLE_ZOOM = 0.6;

function viewportFor(cy: Core, { x1, y1, x2, y2 }: BoundingBox12, zoom: number) {
  return { zoom, pan: { x: (cy.width() - zoom * (x1 + x2)) / 2, y: (cy.height() - zoom * (y1 + y2)) / 2 } };
}

const boxesWith = (cy: Core, ids: string[]) => cy.nodes().filter((node) => ids.includes(node.id()));

/** Shows these boxes, or all. Where that would make them illegible and there is a `focus`, it centres on that. */
export function fitToView(cy: Core, ids: string[] = [], focus?: string): void {
  const all = (ids.length > 0 ? boxesWith(cy, ids) : cy.elements()).boundingBox();
  const zoom = Math.min(1, (cy.width() - 2 * PADDING) / all.w, (cy.height() - 2 * PADDING) / all.h);
  if (zoom >= LEGIBLE_ZOOM || focus === undefined)
    cy.viewport(viewportFor(cy, all, Math.max(zoom, cy.minZoom())));
  else cy.viewport(viewportFor(cy, cy.getElementById(focus).boundingBox(), LEGIBLE_ZOOM + 0.15));
}

export function zoomBy(cy: Core, factor: number, around: Point = { x: cy.width() / 2, y: cy.height() / 2 }) {
  cy.zoom({ level: cy.zoom() * factor, renderedPosition: around });
}

/** The least panning that brings these boxes into view. Along an axis on which they cannot fit there is none. */
export function panToReveal(cy: Core, ids: string[]): Point {
  const { x1, y1, x2, y2 } = boxesWith(cy, ids).renderedBoundingBox();
  const shift = (from: number, to: number, room: number) =>
    to - from > room - 2 * PADDING ? 0 : Math.max(PADDING - from, 0) + Math.min(room - PADDING - to, 0);
  return ids.length === 0 ? { x: 0, y: 0 } : { x: shift(x1, x2, cy.width()), y: shift(y1, y2, cy.height()) };
}

/** A plain wheel scrolls the page unless the graph fills the window. A trackpad's pinch comes with Ctrl. */
export function followWheel(cy: Core, event: WheelEvent, fillsWindow: boolean): void {
  event.stopPropagation();
  const isZoom = event.ctrlKey || event.metaKey;
  if (!isZoom && !fillsWindow && Math.abs(event.deltaY) >= Math.abs(event.deltaX)) return;
  event.preventDefault();
  if (!isZoom) return void cy.panBy({ x: -event.deltaX, y: -event.deltaY });
  const { left, top } = (cy.container() as HTMLElement).getBoundingClientRect();
  const turn = Math.max(-25, Math.min(25, event.deltaY));
  zoomBy(cy, Math.exp(-turn / 100), { x: event.clientX - left, y: event.clientY - top });
}

const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** The box that an arrow key leads to: sideways along a wire, or up and down within a column. */
export function boxTowards(cy: Core, id: string, key: string): string | undefined {
  const arrow = ARROWS[key];
  if (!arrow) return undefined;
  const here = cy.getElementById(id);
  const { x, y } = here.position();
  const candidates =
    arrow.x === 0
      ? cy.nodes().filter((node) => node.position().x === x && (node.position().y - y) * arrow.y > 0)
      : arrow.x > 0
        ? here.outgoers("node")
        : here.incomers("node");
  const ranked = candidates.nodes().map((node) => ({
    id: node.id(),
    distance: Math.hypot(node.position().x - x, node.position().y - y),
  }));
  return ranked.sort((a, b) => a.distance - b.distance)[0]?.id;
}
