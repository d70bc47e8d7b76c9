import { select } from "d3-selection";
import "d3-transition";
import { ZoomTransform, zoom, zoomTransform } from "d3-zoom";
import { centredOn, type Size, type View, viewShowing, ZOOM, zoomFitting } from "./geometry.ts";
import type { Area } from "./layout.ts";

const GLIDE_MS = 250;
/** A press that strays no further is a click, not a drag. */
const CLICK_PIXELS = 4;

/** Pans and zooms `drawing` within `surface`, by dragging and pinching and on request. React renders nothing for it. */
export class Viewport {
  readonly #surface: HTMLElement;
  readonly #zoom = zoom<HTMLElement, unknown>()
    .scaleExtent([ZOOM.least, ZOOM.most])
    .clickDistance(CLICK_PIXELS);

  constructor(surface: HTMLElement, drawing: HTMLElement) {
    this.#surface = surface;
    this.#zoom.on("zoom", ({ transform: { x, y, k } }: { transform: View }) => {
      drawing.style.setProperty("transform", `translate(${x}px, ${y}px) scale(${k})`);
      drawing.toggleAttribute("data-far", k < ZOOM.overview);
    });
    select(surface).call(this.#zoom).on("wheel.zoom dblclick.zoom", null);
  }

  get #room(): Size {
    return this.#surface.getBoundingClientRect();
  }

  get #view(): View {
    return zoomTransform(this.#surface);
  }

  #moveTo({ k, x, y }: View, glide = false): void {
    const surface = select(this.#surface);
    this.#zoom.transform(
      glide ? surface.transition().duration(GLIDE_MS) : surface,
      new ZoomTransform(k, x, y),
    );
  }

  /** Shows the area. Where that would make it illegible and there is a `focus`, it centres on that. */
  fit(area: Area, focus?: Area): void {
    const k = Math.min(1, zoomFitting(this.#room, area));
    if (k < ZOOM.legible && focus) this.#moveTo(centredOn(this.#room, focus, ZOOM.focused));
    else this.#moveTo(centredOn(this.#room, area, Math.max(k, ZOOM.least)));
  }

  reveal(area: Area): void {
    this.#moveTo(viewShowing(this.#room, area, this.#view));
  }

  /** Glides to show the first of these areas that stays legible. */
  settle(areas: Area[]): void {
    const least = Math.min(this.#view.k, ZOOM.legible);
    const area = areas.find((it) => zoomFitting(this.#room, it) >= least);
    const mayGlide = !matchMedia("(prefers-reduced-motion)").matches;
    if (area) this.#moveTo(viewShowing(this.#room, area, this.#view), mayGlide);
  }

  /** In the graph's own units. */
  panBy(x: number, y: number): void {
    this.#zoom.translateBy(select(this.#surface), x, y);
  }

  zoomBy(factor: number, around?: [number, number]): void {
    this.#zoom.scaleBy(select(this.#surface), factor, around);
  }

  /** A plain wheel scrolls the page unless the graph fills the window. A trackpad's pinch comes with Ctrl. */
  followWheel(event: WheelEvent, fillsWindow: boolean): void {
    const { deltaX, deltaY, clientX, clientY } = event;
    const isZoom = event.ctrlKey || event.metaKey;
    if (!isZoom && !fillsWindow && Math.abs(deltaY) >= Math.abs(deltaX)) return;
    event.preventDefault();
    if (isZoom) {
      const { left, top } = this.#surface.getBoundingClientRect();
      const turn = Math.max(-25, Math.min(25, deltaY));
      this.zoomBy(Math.exp(-turn / 100), [clientX - left, clientY - top]);
    } else this.panBy(-deltaX / this.#view.k, -deltaY / this.#view.k);
  }
}
