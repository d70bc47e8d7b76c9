/** A few vertices can have many edges between them, so a limited walk also stops after reading this many. */
export const MAX_STEPS = 200_000;
const VERTICES_AT_ONCE = 100;

interface WalkPlan<Vertex, Step> {
  starts: Vertex[];
  keyOf(vertex: Vertex): string | number;
  /** Every step out of these vertices. It is asked for part of a level at a time. */
  stepsFrom(frontier: Vertex[]): Step[];
  endOf(step: Step): Vertex;
  depth?: number;
  /** How many vertices may be reached, beside the starts. */
  limit?: number;
}

export interface Reached<Vertex, Step> {
  vertex: Vertex;
  distance: number;
  /** The last step of a shortest way there. A start has none. */
  via?: Step;
}

export interface Walk<Vertex, Step> {
  /** Nearest first, beginning with the starts. */
  reached: Reached<Vertex, Step>[];
  /** Both ends of each are reached. */
  steps: Step[];
  /** A limit left out vertices that are within the depth. */
  truncated: boolean;
  /** More lies beyond the depth. */
  continues: boolean;
}

/** Breadth first, so that whatever a limit cuts off is the farthest. Each vertex is left once, cycle or not. */
export function walk<Vertex, Step>(plan: WalkPlan<Vertex, Step>): Walk<Vertex, Step> {
  const { starts, keyOf, stepsFrom, endOf, depth = Infinity, limit = Infinity } = plan;
  const reached = new Map<string | number, Reached<Vertex, Step>>(
    starts.map((vertex) => [keyOf(vertex), { vertex, distance: 0 }]),
  );
  const room = reached.size + limit;
  const steps: Step[] = [];
  let frontier = [...reached.values()].map(({ vertex }) => vertex);
  let truncated = false;
  let stepsLeft = limit === Infinity ? Infinity : MAX_STEPS;

  function* stepsOutOf(vertices: Vertex[]): Generator<Step> {
    for (let at = 0; at < vertices.length; at += VERTICES_AT_ONCE) {
      if (stepsLeft <= 0) {
        truncated = true;
        return;
      }
      const some = stepsFrom(vertices.slice(at, at + VERTICES_AT_ONCE));
      stepsLeft -= some.length;
      yield* some;
    }
  }

  for (let distance = 1; distance <= depth && frontier.length > 0 && !truncated; distance++) {
    const level = stepsOutOf(frontier);
    frontier = [];
    for (const via of level) {
      const vertex = endOf(via);
      if (!reached.has(keyOf(vertex))) {
        truncated ||= reached.size >= room;
        if (truncated) continue;
        reached.set(keyOf(vertex), { vertex, distance, via });
        frontier.push(vertex);
      }
      steps.push(via);
    }
  }
  let continues = false;
  for (const step of truncated ? [] : stepsOutOf(frontier)) {
    continues = !reached.has(keyOf(endOf(step)));
    if (continues) break;
  }
  return { reached: [...reached.values()], steps, truncated, continues };
}

export type Direction = "up" | "down";

/** `from` is upstream. */
export interface Edge {
  from: number;
  to: number;
}

export const nearEnd = <T>(edge: { from: T; to: T }, direction: Direction): T =>
  direction === "up" ? edge.to : edge.from;

export const farEnd = <T>(edge: { from: T; to: T }, direction: Direction): T =>
  direction === "up" ? edge.from : edge.to;
