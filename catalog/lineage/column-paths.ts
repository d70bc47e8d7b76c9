// How a column passes along one edge. A struct stands for its fields, and names match in any case.
import type { ColumnEdge, Flow } from "./derivation.ts";
import type { Direction } from "./edges.ts";

/** BigQuery's own limit. It also ends a cycle that wraps a struct in itself. */
const DEEPEST_NESTING = 15;

/** The path and those above it, nearest first, ending with the whole row: `a.b`, `a`, ``. */
function pathsUpFrom(path: string): string[] {
  const paths = [path];
  for (let rest = path; rest !== ""; paths.push(rest))
    rest = rest.slice(0, Math.max(rest.lastIndexOf("."), 0));
  return paths;
}

export function isWithin(path: string, outer: string): boolean {
  return outer === "" || `${path}.`.toLowerCase().startsWith(`${outer}.`.toLowerCase());
}

export const overlap = (a: string, b: string): boolean => isWithin(a, b) || isWithin(b, a);

/** A column edge, seen from the end at which a walk stands. */
export interface Passage {
  near: string;
  far: string;
  flow: Flow;
}

/** Gives the passages that concern a column: its own, its fields', and those of the structs around it. */
export function passagesThrough(edges: ColumnEdge[], direction: Direction): (path: string) => Passage[] {
  const at = new Map<string, Passage[]>();
  const below = new Map<string, Passage[]>();
  const add = (index: typeof at, key: string, passage: Passage) => {
    if (!index.get(key)?.push(passage)) index.set(key, [passage]);
  };
  for (const [from, to, flow] of edges) {
    const passage = direction === "up" ? { near: to, far: from, flow } : { near: from, far: to, flow };
    for (const [level, key] of pathsUpFrom(passage.near.toLowerCase()).entries()) {
      add(level === 0 ? at : below, key, passage);
    }
  }

  return (path) => {
    const found: Passage[] = [];
    for (const key of pathsUpFrom(path.toLowerCase())) {
      // A field's own edge knows better than its struct's: a union matches fields by position.
      const unexplained = (at.get(key) ?? []).filter(
        (outer) => !found.some(({ far }) => isWithin(far, outer.far)),
      );
      const rest = path.split(".").slice(key === "" ? 0 : key.split(".").length);
      for (const { far, flow } of unexplained) {
        const parts = flow === "computed" ? [far] : [...far.split("."), ...rest].filter(Boolean);
        if (parts.length <= DEEPEST_NESTING) found.push({ near: path, far: parts.join("."), flow });
      }
    }
    return [...found, ...(below.get(path.toLowerCase()) ?? [])];
  };
}
