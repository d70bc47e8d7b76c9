// What Cytoscape draws: the wires, and an unseen node of the right size beneath each card.
import type { Core, ElementDefinition, StylesheetJson } from "cytoscape";
import { BOX_WIDTH, type Layout, type Point } from "./layout.ts";
import type { Scene } from "./scene.ts";

/** A canvas cannot read CSS variables itself. */
export const themeColour = (name: string): string =>
  getComputedStyle(document.documentElement).getPropertyValue(`--color-${name}`).trim();

export function stylesheet(): StylesheetJson {
  const coloured = (name: string) => ({
    "line-color": themeColour(name),
    "target-arrow-color": themeColour(name),
  });
  return [
    {
      selector: "node",
      style: {
        shape: "rectangle",
        width: BOX_WIDTH,
        height: "data(height)",
        "background-opacity": 0,
        events: "no",
      },
    },
    {
      selector: "edge",
      style: {
        ...coloured("muted"),
        width: "data(width)",
        opacity: 0.55,
        "curve-style": "unbundled-bezier",
        "edge-distances": "node-position",
        "control-point-weights": "data(weights)",
        "control-point-distances": "data(distances)",
        "source-endpoint": (edge) => edge.data("start"),
        "target-endpoint": (edge) => edge.data("end"),
        "target-arrow-shape": "triangle",
        "arrow-scale": 0.75,
        "overlay-opacity": 0,
      },
    },
    { selector: "edge[?dashed]", style: { "line-style": "dashed", "line-dash-pattern": [5, 3] } },
    { selector: "edge.quiet", style: { opacity: 0.35 } },
    { selector: "edge.faded", style: { opacity: 0.14 } },
    { selector: "edge.strong, edge.pointed", style: { ...coloured("accent"), opacity: 1, "z-index": 2 } },
  ];
}

/** Cytoscape places a control point by how far along the line between two centres it lies, and how far beside it. */
function controlPoints(from: Point, to: Point, points: Point[]) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy);
  return {
    weights: points.map(({ x, y }) => ((x - from.x) * dx + (y - from.y) * dy) / length ** 2),
    distances: points.map(({ x, y }) => ((y - from.y) * dx - (x - from.x) * dy) / length),
  };
}

export function draw(cy: Core, { boxes, wires }: Scene, { corners, curves }: Layout): void {
  const heights = new Map(boxes.map(({ id, height }) => [id, height]));
  const centreOf = (id: string): Point => {
    const { x, y } = corners.get(id) as Point;
    return { x: x + BOX_WIDTH / 2, y: y + (heights.get(id) ?? 0) / 2 };
  };
  const nodes = boxes.map(
    ({ id, height }): ElementDefinition => ({ data: { id, height }, position: centreOf(id) }),
  );
  const offset = (side: number, { box, y }: { box: string; y: number }) =>
    `${(side * BOX_WIDTH) / 2}px ${y - (heights.get(box) ?? 0) / 2}px`;
  const edges = wires.map(
    ({ id, from, to, width = 1.5, dashed = false }): ElementDefinition => ({
      data: {
        id,
        source: from.box,
        target: to.box,
        start: offset(1, from),
        end: offset(-1, to),
        width,
        dashed,
        ...controlPoints(centreOf(from.box), centreOf(to.box), curves.get(id) ?? []),
      },
    }),
  );
  cy.elements().remove();
  cy.add([...nodes, ...edges]);
}
