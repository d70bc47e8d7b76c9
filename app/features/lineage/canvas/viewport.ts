import type { Core } from "cytoscape";
import { centredOn, type Size, type View, viewShowing, ZOOM, zoomFitting } from "./geometry.ts";
import type { Area, Point } from "./layout.ts";

const GLIDE_MS = 250;

/** Moves Cytoscape's view on request. Dragging and pinching are its own. */
export class Viewport {
  readonly #cy: Core;

  constructor(cy: Core) {
    this.#cy = cy;
  }

  get #room(): Size {
    return { width: this.#cy.width(), height: this.#cy.height() };
  }

  get #view(): View {
    return { ...this.#cy.pan(), k: this.#cy.zoom() };
  }

  #moveTo({ k, x, y }: View, glide = false): void {
    const view = { zoom: k, pan: { x, y } };
    this.#cy.stop();
    if (glide && !matchMedia("(prefers-reduced-motion)").matches)
      this.#cy.animate(view, { duration: GLIDE_MS, easing: "ease-in-out" });
    else this.#cy.viewport(view);
  }

  /** Shows the area. Where that would make it illegible and there is a `focus`, it centres on that. */
  fit(area: Area, focus?: Area): void {
    // Cytoscape notices a new size only after a pause.
    this.#cy.resize();
    const k = Math.min(1, zoomFitting(this.#room, area));
    if (k < ZOOM.legible && focus) this.#moveTo(centredOn(this.#room, focus, ZOOM.focused));
    else this.#moveTo(centredOn(this.#room, area, Math.max(k, ZOOM.least)));
  }

  /** Centres on the area, near enough to read. */
  approach(area: Area, glide = true): void {
    this.#moveTo(centredOn(this.#room, area, Math.max(this.#view.k, ZOOM.focused)), glide);
  }

  reveal(area: Area): void {
    if (this.#view.k < ZOOM.cards) this.approach(area, false);
    else this.#moveTo(viewShowing(this.#room, area, this.#view));
  }

  /** Glides to show the first of these areas that stays legible. */
  settle(areas: Area[]): void {
    const least = Math.min(this.#view.k, ZOOM.legible);
    const area = areas.find((it) => zoomFitting(this.#room, it) >= least);
    if (area) this.#moveTo(viewShowing(this.#room, area, this.#view), true);
  }

  /** In the graph's own units. */
  panBy(x: number, y: number): void {
    this.#cy.panBy({ x: x * this.#view.k, y: y * this.#view.k });
  }

  zoomBy(factor: number, around: Point = { x: this.#room.width / 2, y: this.#room.height / 2 }): void {
    this.#cy.zoom({ level: this.#view.k * factor, renderedPosition: around });
  }

  /** A plain wheel scrolls the page unless the graph fills the window. A trackpad's pinch comes with Ctrl. */
  followWheel(event: WheelEvent, fillsWindow: boolean): void {
    // Cytoscape would zoom on every turn.
    event.stopPropagation();
    const { deltaX, deltaY, clientX, clientY } = event;
    const isZoom = event.ctrlKey || event.metaKey;
    if (!isZoom && !fillsWindow && Math.abs(deltaY) >= Math.abs(deltaX)) return;
    event.preventDefault();
    if (isZoom) {
      const { left, top } = (this.#cy.container() as HTMLElement).getBoundingClientRect();
      const turn = Math.max(-25, Math.min(25, deltaY));
      this.zoomBy(Math.exp(-turn / 100), { x: clientX - left, y: clientY - top });
    } else this.#cy.panBy({ x: -deltaX, y: -deltaY });
  }
}
