// A scene as Cytoscape's elements, and how they look.
import type { ElementDefinition, NodeSingular, StylesheetJson } from "cytoscape";
import { shorten } from "../shorten.tsx";
import { type Area, FRAME_PADDING, type Layout, type Point } from "./layout.ts";
import { isCrowded, type Scene, type Wire } from "./scene.ts";

const LABEL = { size: 19, characterWidth: 10.4 };

// Boxes, wires and frames share one space of ids.
const nodeId = (box: string) => `box ${box}`;
export const edgeId = (wire: string) => `wire ${wire}`;

const centreOf = ({ x1, y1, x2, y2 }: Area): Point => ({ x: (x1 + x2) / 2, y: (y1 + y2) / 2 });

export function elementsOf(scene: Scene, { places, curves }: Layout): ElementDefinition[] {
  const { boxes, wires } = scene;
  const frames = boxes
    .filter(({ id, frame }) => id === frame)
    .map(({ id }) => ({ data: { id: `frame ${id}` }, classes: "frame" }));

  const nodes = boxes.map(({ id, height, label, colour, frame }) => {
    const place = places.get(id) as Area;
    const width = place.x2 - place.x1;
    return {
      data: {
        id: nodeId(id),
        parent: frame && `frame ${frame}`,
        // A little smaller than its card, so that no rim shows around that.
        width: width - 2,
        height: height - 2,
        colour,
        label: shorten(label, Math.floor(width / LABEL.characterWidth)),
      },
      position: centreOf(place),
      classes: id === frame ? "box title" : "box",
    };
  });

  const edgeOf = ({ id, from, to, width = 1.5, dashed }: Wire) => {
    const points = curves.get(id) as Point[];
    const [start, end] = [points[0] as Point, points.at(-1) as Point];
    const offset = ({ x, y }: Point, box: string) => {
      const centre = centreOf(places.get(box) as Area);
      return `${Math.round(x - centre.x)}px ${Math.round(y - centre.y)}px`;
    };
    return {
      data: {
        id: edgeId(id),
        wire: id,
        source: nodeId(from.box),
        target: nodeId(to.box),
        width,
        start: offset(start, from.box),
        end: offset(end, to.box),
        ...controlPoints(start, points.slice(1, -1), end),
      },
      classes: [isCrowded(scene) ? "bare" : "curved", ...(dashed ? ["dashed"] : [])],
    };
  };
  return [...frames, ...nodes, ...wires.map(edgeOf)];
}

/** Cytoscape places a control point by how far it is along the line between the ends, and how far off it. */
function controlPoints(start: Point, bends: Point[], end: Point) {
  const [dx, dy] = [end.x - start.x, end.y - start.y];
  const length = Math.hypot(dx, dy);
  return {
    weights: bends.map(({ x, y }) => ((x - start.x) * dx + (y - start.y) * dy) / length ** 2),
    distances: bends.map(({ x, y }) => ((y - start.y) * dx - (x - start.x) * dy) / length),
  };
}

/** A canvas knows no CSS variables, so this reads the theme as it stands. */
export function stylesheet(): StylesheetJson {
  const theme = getComputedStyle(document.documentElement);
  const known = new Map<string, string>();
  const resolve = (variable: string) => {
    if (!known.has(variable)) known.set(variable, theme.getPropertyValue(variable.slice("var(".length, -1)));
    return known.get(variable) as string;
  };
  const colour = (name: string) => resolve(`var(--color-${name})`);
  const line = (name: string, opacity: number) => ({
    "line-color": colour(name),
    "target-arrow-color": colour(name),
    "line-opacity": opacity,
  });
  const rules = {
    core: { "active-bg-opacity": 0, "outside-texture-bg-opacity": 0 },
    // A press on an element restyles it, and that has the whole drawn again just as a drag begins.
    "node, .bare": { events: "no" },
    ".frame": {
      shape: "round-rectangle",
      "corner-radius": "12",
      padding: FRAME_PADDING,
      "background-color": colour("sunken"),
      "border-width": 1,
      "border-color": colour("line-strong"),
      "compound-sizing-wrt-labels": "exclude",
      "z-compound-depth": "bottom",
    },
    ".box": {
      shape: "round-rectangle",
      "corner-radius": "8",
      width: "data(width)",
      height: "data(height)",
      "background-color": (node: NodeSingular) => resolve(node.data("colour")),
      label: "data(label)",
      color: (node: NodeSingular) => colour(node.data("colour").includes("line") ? "ink" : "surface"),
      "font-family": theme.getPropertyValue("--font-sans"),
      "font-size": LABEL.size,
      "font-weight": 500,
      "text-valign": "center",
      "min-zoomed-font-size": 7,
    },
    ".title": { "background-opacity": 0, color: colour("ink") },
    ".exported": { "min-zoomed-font-size": 0 },
    edge: { width: "data(width)", "overlay-opacity": 0, ...line("muted", 0.55) },
    ".curved, .strong": {
      events: "yes",
      "curve-style": "unbundled-bezier",
      "source-endpoint": "data(start)",
      "target-endpoint": "data(end)",
      "edge-distances": "endpoints",
      "control-point-weights": "data(weights)",
      "control-point-distances": "data(distances)",
      "target-arrow-shape": "triangle",
      "arrow-scale": 0.8,
    },
    ".dashed": { "line-style": "dashed", "line-dash-pattern": [5, 3] },
    // A translucent arrowhead erases what is beneath it, so fainter wires lie lower.
    ".plain": { "z-index": 2 },
    ".quiet": { "line-opacity": 0.35, "z-index": 1 },
    ".faded": { "line-opacity": 0.14 },
    ".bare": { "line-color": colour("line-strong") },
    ".strong, .hovered": { ...line("accent", 1), "z-index": 3 },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style })) as StylesheetJson;
}
