// Puts boxes in columns that follow the flow. Dagre does it better, but takes minutes over thousands. Pure.
import { groupBy } from "#catalog/util/group-by.ts";

export interface Link {
  from: string;
  to: string;
  weight: number;
}

interface Vertex {
  id: string;
  inbound: { other: Vertex; weight: number }[];
  outbound: { other: Vertex; weight: number }[];
  /** Parents that have no rank yet. */
  waiting: number;
  /** What leaves it less what enters it, among the vertices that have no rank yet. */
  surplus: number;
  rank?: number;
  /** From 0 at the top of its rank to 1 at the bottom. */
  level: number;
}

/** The ids by rank, sources first. Within a rank, each is near the height of its neighbours. */
export function ranksOf(ids: string[], links: Link[]): string[][] {
  const vertices = new Map<string, Vertex>(
    ids.map((id, index) => [
      id,
      { id, inbound: [], outbound: [], waiting: 0, surplus: 0, level: index / ids.length },
    ]),
  );
  for (const { from, to, weight } of links) {
    const [source, target] = [vertices.get(from), vertices.get(to)];
    if (!source || !target || source === target) continue;
    source.outbound.push({ other: target, weight });
    target.inbound.push({ other: source, weight });
    source.surplus += weight;
    target.surplus -= weight;
    target.waiting++;
  }
  assignRanks([...vertices.values()]);

  const ranks = [...groupBy([...vertices.values()].map((vertex) => [vertex.rank ?? 0, vertex]))]
    .sort(([a], [b]) => a - b)
    .map(([, rank]) => rank);
  for (const side of ["inbound", "outbound", "inbound"] as const) {
    for (const rank of side === "inbound" ? ranks : [...ranks].reverse()) {
      for (const vertex of rank.filter((it) => it[side].length > 0))
        vertex.level = vertex[side].reduce((sum, { other }) => sum + other.level, 0) / vertex[side].length;
      rank.sort((a, b) => a.level - b.level);
      for (const [index, vertex] of rank.entries()) vertex.level = (index + 0.5) / rank.length;
    }
  }
  return ranks.map((rank) => rank.map(({ id }) => id));
}

/** Each comes after its parents. A cycle is entered where most flows out, so that the lighter links run back. */
function assignRanks(vertices: Vertex[]): void {
  const unranked = new Set(vertices);
  const ready = vertices.filter(({ waiting }) => waiting === 0);
  const sources = [...ready];
  while (unranked.size > 0) {
    const vertex = ready.pop() ?? [...unranked].reduce((a, b) => (b.surplus > a.surplus ? b : a));
    unranked.delete(vertex);
    vertex.rank = vertex.inbound.reduce((rank, { other }) => Math.max(rank, (other.rank ?? -1) + 1), 0);
    for (const { other, weight } of vertex.inbound) other.surplus -= weight;
    for (const { other, weight } of vertex.outbound) {
      other.surplus += weight;
      if (--other.waiting === 0 && unranked.has(other)) ready.push(other);
    }
  }
  // A source stands just before its first reader, not at the far left.
  for (const source of sources.filter(({ outbound }) => outbound.length > 0))
    source.rank = source.outbound.reduce((rank, { other }) => Math.min(rank, other.rank ?? 0), Infinity) - 1;
}

const MAX_PASSES = 12;

/** A link is best drawn to the next column, then to the previous, then within its own. Farther it passes behind boxes. */
const costAcross = (columns: number) =>
  columns === 1 ? 0 : columns === -1 ? 2 : columns === 0 ? 3 : 4 * Math.abs(columns);

/** Reorders a grid that is filled column by column, swapping any two whose links get simpler by it. */
export function untangleGrid(ids: string[], links: Link[], rows: number): string[] {
  const cells = new Map(ids.map((id, at) => [id, { id, at }]));
  const ends = links.flatMap(({ from, to, weight }) => {
    const [source, target] = [cells.get(from), cells.get(to)];
    return source && target ? { source, target, weight } : [];
  });
  const linksOf = groupBy(
    ends.flatMap((link) => [link.source, link.target].map((cell) => [cell, link] as const)),
  );
  const costOf = (cell: { id: string; at: number }) =>
    (linksOf.get(cell) ?? []).reduce((sum, { source, target, weight }) => {
      const across = Math.floor(target.at / rows) - Math.floor(source.at / rows);
      return sum + weight * (costAcross(across) + Math.abs((target.at % rows) - (source.at % rows)));
    }, 0);

  const all = [...cells.values()];
  for (let pass = 0, swapped = true; swapped && pass < MAX_PASSES; pass++) {
    swapped = false;
    for (const [index, a] of all.entries()) {
      for (const b of all.slice(index + 1)) {
        const before = costOf(a) + costOf(b);
        [a.at, b.at] = [b.at, a.at];
        if (costOf(a) + costOf(b) < before) swapped = true;
        else [a.at, b.at] = [b.at, a.at];
      }
    }
  }
  return all.sort((a, b) => a.at - b.at).map(({ id }) => id);
}

const SCREEN_SHAPE = 2.2;
/** A rank no taller is never wrapped, since wires then pass behind boxes. */
const LEAST_WRAPPED = 1_000;

/** Deals each tall rank into several columns, so that the whole has about the shape of a screen. */
export function wrapRanks(ranks: string[][], heightOf: (id: string) => number, pitch: number): string[][] {
  const heights = ranks.map((rank) => rank.reduce((sum, id) => sum + heightOf(id), 0));
  const widthAt = (limit: number) =>
    heights.reduce((sum, height) => sum + Math.ceil(height / limit), 0) * pitch;
  let limit = LEAST_WRAPPED;
  while (widthAt(limit) > limit * SCREEN_SHAPE) limit *= 1.05;
  return ranks.flatMap((rank, index) => {
    const count = Math.min(rank.length, Math.ceil((heights[index] as number) / limit));
    return [...groupBy(rank.map((id, place) => [place % count, id])).values()];
  });
}
