import cytoscape, { type Core, type EventObject } from "cytoscape";
import { edgeId, elementsOf, stylesheet } from "./elements.ts";
import { ZOOM } from "./geometry.ts";
import type { Area, Layout, Point } from "./layout.ts";
import type { Emphasis, Scene } from "./scene.ts";
import { Viewport } from "./viewport.ts";

/** How far beyond the view cards are mounted, in pixels, so that a short pan mounts none. */
const OVERSCAN = 160;

export interface SurfaceListeners {
  /** The area in which cards are needed, or null from so far that none is. */
  onNear(area: Area | null): void;
  /** Without an id for the background. */
  onTapWire(wireId?: string): void;
  onTapPlainBox(boxId: string): void;
  onPointPlainBox(boxId?: string): void;
}

const contains = (outer: Area, inner: Area) =>
  outer.x1 <= inner.x1 && outer.y1 <= inner.y1 && outer.x2 >= inner.x2 && outer.y2 >= inner.y2;

const isOnCard = ({ originalEvent }: EventObject) =>
  originalEvent.target instanceof Element && originalEvent.target.closest("[data-box]") !== null;

/** Cytoscape draws the wires, frames and plain boxes, and takes the gestures. A layer for cards follows its view. */
export class Surface {
  readonly cy: Core;
  readonly viewport: Viewport;
  readonly cardLayer = document.createElement("div");
  readonly #listening = new AbortController();
  #near: Area | null = null;
  #places: Layout["places"] = new Map();
  #emphases = new Map<string, Emphasis>();

  constructor(
    container: HTMLElement,
    isCrowded: boolean,
    private readonly listeners: SurfaceListeners,
  ) {
    this.cy = cytoscape({
      container,
      style: stylesheet(),
      layout: { name: "preset" },
      minZoom: ZOOM.least,
      maxZoom: ZOOM.most,
      autoungrabify: true,
      autounselectify: true,
      boxSelectionEnabled: false,
      textureOnViewport: isCrowded,
    });
    this.viewport = new Viewport(this.cy);
    // Inside the container, so that a drag that starts on a card pans too.
    this.cardLayer.className = "absolute top-0 left-0 origin-top-left";
    container.append(this.cardLayer);

    this.cy.on("viewport resize", () => this.#followView());
    this.#hearPointer(container);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.cy.style(stylesheet()), {
      signal: this.#listening.signal,
    });
  }

  destroy(): void {
    this.#listening.abort();
    this.cy.destroy();
  }

  draw(scene: Scene, layout: Layout, emphasisOf: (wireId: string) => Emphasis): void {
    this.#places = layout.places;
    this.#emphases = new Map(scene.wires.map(({ id }) => [id, emphasisOf(id)]));
    this.cy.batch(() => {
      this.cy.elements().remove();
      this.cy.add(elementsOf(scene, layout));
      for (const [id, emphasis] of this.#emphases) this.cy.$id(edgeId(id)).addClass(emphasis);
    });
  }

  /** Touches only the wires that change, since each costs a restyle. */
  emphasise(emphasisOf: (wireId: string) => Emphasis): void {
    this.cy.batch(() => {
      for (const [id, was] of this.#emphases) {
        const emphasis = emphasisOf(id);
        if (emphasis === was) continue;
        this.#emphases.set(id, emphasis);
        this.cy.$id(edgeId(id)).removeClass(was).addClass(emphasis);
      }
    });
  }

  #followView(): void {
    const [{ x, y }, k, seen] = [this.cy.pan(), this.cy.zoom(), this.cy.extent()];
    this.cardLayer.style.transform = `translate(${x}px, ${y}px) scale(${k})`;
    const isFar = k < ZOOM.cards;
    if (isFar) this.cardLayer.style.setProperty("--zoom", String(k));
    if (isFar ? !this.#near : this.#near && contains(this.#near, seen)) return;
    const more = OVERSCAN / k;
    this.#near = isFar
      ? null
      : { x1: seen.x1 - more, y1: seen.y1 - more, x2: seen.x2 + more, y2: seen.y2 + more };
    this.listeners.onNear(this.#near);
  }

  #plainBoxAt({ x, y }: Point): string | undefined {
    if (this.#near) return undefined;
    return [...this.#places].find(([, place]) => contains(place, { x1: x, y1: y, x2: x, y2: y }))?.[0];
  }

  #hearPointer(container: HTMLElement): void {
    const { cy, listeners } = this;
    cy.on("tap", (event) => {
      const { target, originalEvent } = event;
      if (!isOnCard(event)) {
        const box = this.#plainBoxAt(event.position);
        if (box) listeners.onTapPlainBox(box);
        else listeners.onTapWire(target.data("wire"));
      } else if (originalEvent.type === "touchend") {
        // Cytoscape cancels the touch, so the browser makes no click of it.
        (originalEvent.target as Element).closest("button")?.click();
      }
    });
    cy.on("mousemove mouseout", (event) => {
      const isMove = event.type === "mousemove";
      const box = isMove ? this.#plainBoxAt(event.position) : undefined;
      listeners.onPointPlainBox(box);
      // From far the pointer crosses wires all the time, and each change would have the whole drawn again.
      const isOnWire = isMove && event.target !== cy && this.#near !== null && !isOnCard(event);
      if (event.target !== cy) event.target.toggleClass("hovered", isOnWire);
      container.style.cursor = box || isOnWire ? "pointer" : "";
    });

    // A card moves with the pointer, so a drag from one of its buttons would end in a click on it.
    let dragged = false;
    cy.on("tapstart dragpan", ({ type }) => {
      dragged = type === "dragpan";
    });
    this.cardLayer.addEventListener(
      "click",
      (event) => {
        if (dragged && event.detail > 0) return event.stopPropagation();
        // Cytoscape cancels the press that would have given the button the focus.
        const quietly = { preventScroll: true, focusVisible: false };
        (event.target as Element).closest("button")?.focus(quietly);
      },
      { capture: true },
    );
  }
}
