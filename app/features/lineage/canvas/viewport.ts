// Panning and zooming, beyond the dragging and pinching that Cytoscape does itself.
import type { BoundingBox12, Core } from "cytoscape";
import type { Point } from "./layout.ts";

const PADDING = 36;
/** Below this, names cannot be read. */
const LEGIBLE_ZOOM = 0.6;
const FOCUSED_ZOOM = 0.75;

function centredOn(cy: Core, { x1, y1, x2, y2 }: BoundingBox12, zoom: number) {
  return { zoom, pan: { x: (cy.width() - zoom * (x1 + x2)) / 2, y: (cy.height() - zoom * (y1 + y2)) / 2 } };
}

const zoomFitting = (cy: Core, { x1, y1, x2, y2 }: BoundingBox12) =>
  Math.min((cy.width() - 2 * PADDING) / (x2 - x1), (cy.height() - 2 * PADDING) / (y2 - y1));

const boxesWith = (cy: Core, ids: string[]) => cy.nodes().filter((node) => ids.includes(node.id()));

/** Shows these boxes, or all. Where that would make them illegible and there is a `focus`, it centres on that. */
export function fitToView(cy: Core, ids: string[] = [], focus?: string): void {
  const all = (ids.length > 0 ? boxesWith(cy, ids) : cy.elements()).boundingBox();
  const zoom = Math.min(1, zoomFitting(cy, all));
  if (zoom >= LEGIBLE_ZOOM || focus === undefined)
    cy.viewport(centredOn(cy, all, Math.max(zoom, cy.minZoom())));
  else cy.viewport(centredOn(cy, cy.getElementById(focus).boundingBox(), FOCUSED_ZOOM));
}

export function zoomBy(cy: Core, factor: number, around: Point = { x: cy.width() / 2, y: cy.height() / 2 }) {
  cy.zoom({ level: cy.zoom() * factor, renderedPosition: around });
}

/** The least zooming out and panning that shows this area or, if it is too large, its top left. */
function viewportShowing(cy: Core, area: BoundingBox12) {
  const zoom = Math.min(cy.zoom(), Math.max(zoomFitting(cy, area), LEGIBLE_ZOOM));
  const along = (pan: number, from: number, to: number, room: number) => {
    const aboutCentre = room / 2 + ((pan - room / 2) * zoom) / cy.zoom();
    return Math.max(Math.min(aboutCentre, room - PADDING - to * zoom), PADDING - from * zoom);
  };
  const { x, y } = cy.pan();
  return {
    zoom,
    pan: { x: along(x, area.x1, area.x2, cy.width()), y: along(y, area.y1, area.y2, cy.height()) },
  };
}

export function reveal(cy: Core, id: string): void {
  cy.viewport(viewportShowing(cy, boxesWith(cy, [id]).boundingBox()));
}

/** Glides to show the whole graph while that stays legible, and otherwise these boxes if they do. */
export function settle(cy: Core, ids: string[]): void {
  const area = [cy.nodes(), boxesWith(cy, ids)]
    .filter((boxes) => boxes.nonempty())
    .map((boxes) => boxes.boundingBox())
    .find((box) => zoomFitting(cy, box) >= Math.min(cy.zoom(), LEGIBLE_ZOOM));
  if (!area) return;
  const viewport = viewportShowing(cy, area);
  if (matchMedia("(prefers-reduced-motion)").matches) cy.viewport(viewport);
  else cy.animate({ ...viewport, duration: 250, easing: "ease-out" });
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
