import { hierarchy, treemap } from "d3-hierarchy";
import type { readCostSummary, Share } from "#catalog/cleanup";

interface Node {
  name?: string;
  dataset?: string;
  share?: Share;
  cost?: number;
  children?: Node[];
}

// The shape in which tiles come out squarest. The page stretches them to its own width.
const [WIDTH, HEIGHT] = [400, 100];

/** One tile for each dataset's share of each verdict, placed in percent. */
export function layOutTreemap(datasets: ReturnType<typeof readCostSummary>["datasets"]) {
  const children = datasets.map(({ name, dataset, shares }) => ({
    children: Object.entries(shares).map(([share, cost]) => ({ name, dataset, share: share as Share, cost })),
  }));
  const root = hierarchy<Node>({ children })
    .sum(({ cost = 0 }) => Math.max(0, cost))
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  return treemap<Node>()
    .size([WIDTH, HEIGHT])(root)
    .leaves()
    .flatMap(({ data: { name, dataset, share, cost = 0 }, x0, x1, y0, y1 }) => {
      const box = { left: (100 * x0) / WIDTH, width: (100 * (x1 - x0)) / WIDTH, top: y0, height: y1 - y0 };
      return name && share && box.width > 0.1 && box.height > 0.4 ? { name, dataset, share, cost, box } : [];
    });
}
