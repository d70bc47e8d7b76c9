import cytoscape, { type Core } from "cytoscape";
import { type RefObject, useLayoutEffect, useState } from "react";
import { stylesheet } from "./drawing.ts";

const OVERVIEW_ZOOM = 0.45;

/** A Cytoscape instance in `surface`, with `cards` following its pan and zoom and its colours the theme. */
export function useCytoscape(surface: RefObject<HTMLElement>, cards: RefObject<HTMLElement>) {
  const [cy, setCy] = useState<Core>();
  useLayoutEffect(() => {
    const created = cytoscape({
      container: surface.current,
      style: stylesheet(),
      minZoom: 0.05,
      maxZoom: 2,
      autoungrabify: true,
      autounselectify: true,
      boxSelectionEnabled: false,
    });
    created.on("viewport", () => {
      const { x, y } = created.pan();
      cards.current?.style.setProperty("transform", `translate(${x}px, ${y}px) scale(${created.zoom()})`);
      cards.current?.toggleAttribute("data-far", created.zoom() < OVERVIEW_ZOOM);
    });
    created.on("mouseover mouseout", "edge", ({ type, target }) => {
      target.toggleClass("pointed", type === "mouseover");
      surface.current?.style.setProperty("cursor", type === "mouseover" ? "pointer" : null);
    });

    const scheme = matchMedia("(prefers-color-scheme: dark)");
    const recolour = () => created.style(stylesheet());
    scheme.addEventListener("change", recolour);
    setCy(created);
    return () => {
      scheme.removeEventListener("change", recolour);
      created.destroy();
    };
  }, [surface, cards]);
  return cy;
}
