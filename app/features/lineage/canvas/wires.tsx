import clsx from "clsx";
import { memo } from "react";
import type { Layout, Point } from "./layout.ts";
import type { Emphasis, SceneWire } from "./scene.ts";

const COLOURS: Record<Emphasis, string> = {
  plain: "text-muted/55",
  quiet: "text-muted/35",
  faded: "text-muted/14",
  strong: "text-accent",
};
const CLICKABLE_WIDTH = 12;

/** From the first point to the last, bending towards each of those between. */
function curveThrough([start, ...rest]: Point[]): string {
  const bends = rest.slice(0, -1).map(({ x, y }, index) => {
    const next = rest[index + 1] as Point;
    const isLast = index === rest.length - 2;
    return `Q${x},${y} ${isLast ? next.x : (x + next.x) / 2},${isLast ? next.y : (y + next.y) / 2}`;
  });
  return `M${start?.x},${start?.y}${bends.join("")}`;
}

interface LineProps {
  wire: SceneWire;
  points: Point[];
  emphasis: Emphasis;
}

const Line = memo(({ wire: { id, width = 1.5, dashed }, points, emphasis }: LineProps) => {
  const tip = points.at(-1) as Point;
  const head = 6 + width;
  const curve = curveThrough([...points.slice(0, -1), { x: tip.x - head, y: tip.y }]);
  return (
    <g className={clsx(COLOURS[emphasis], "hover:text-accent")}>
      <path
        d={curve}
        stroke="currentColor"
        strokeWidth={width}
        strokeDasharray={dashed ? "5 3" : undefined}
      />
      <path d={`M${tip.x},${tip.y}l${-head},${-head / 2}v${head}z`} fill="currentColor" />
      <path
        d={curve}
        data-wire={id}
        strokeWidth={CLICKABLE_WIDTH}
        pointerEvents="stroke"
        className="cursor-pointer"
      />
    </g>
  );
});

interface WiresProps {
  wires: SceneWire[];
  layout: Layout;
  emphasisOf(wireId: string): Emphasis;
}

/** The cards' panels and the list view give the same facts to a keyboard or a screen reader. */
export function Wires({ wires, layout, emphasisOf }: WiresProps) {
  const { x1, y1, x2, y2 } = layout.whole;
  const [left, top, width, height] = [
    x1 - CLICKABLE_WIDTH,
    y1 - CLICKABLE_WIDTH,
    x2 - x1 + 2 * CLICKABLE_WIDTH,
    y2 - y1 + 2 * CLICKABLE_WIDTH,
  ];
  const strongOnTop = wires
    .map((wire) => ({ wire, emphasis: emphasisOf(wire.id) }))
    .sort((a, b) => Number(a.emphasis === "strong") - Number(b.emphasis === "strong"));
  return (
    <svg
      aria-hidden="true"
      fill="none"
      viewBox={`${left} ${top} ${width} ${height}`}
      className="absolute"
      style={{ left, top, width, height }}
    >
      {strongOnTop.map((line) => (
        <Line key={line.wire.id} {...line} points={layout.curves.get(line.wire.id) as Point[]} />
      ))}
    </svg>
  );
}
