// How a column passes along one edge. A struct stands for its fields.
import { ancestorsOf } from "#catalog/model/column-names.ts";
import { type ColumnEdge, type EdgeFlow, flowOf } from "#catalog/model/derivation.ts";
import type { Direction } from "#catalog/model/graph.ts";
import { groupBy } from "#catalog/util/group-by.ts";

/** BigQuery's own limit. It also ends a cycle that wraps a struct in itself. */
const DEEPEST_NESTING = 15;

export function isWithin(path: string, outer: string): boolean {
  return outer === "" || `${path}.`.toLowerCase().startsWith(`${outer}.`.toLowerCase());
}

export const overlap = (a: string, b: string): boolean => isWithin(a, b) || isWithin(b, a);

/** A column edge, oriented in the direction of the walk. */
interface ColumnHop {
  near: string;
  far: string;
  flow: EdgeFlow;
}

/** Returns a function that gives a column's edges: its own, its fields', and those of the structs around it. */
export function hopsThrough(
  edges: ColumnEdge[],
  direction: Direction,
  keyOf = (nearPath: string) => nearPath.toLowerCase(),
): (path: string) => ColumnHop[] {
  const passages = edges.map(
    ([from, to, flow]): ColumnHop =>
      direction === "up" ? { near: to, far: from, flow } : { near: from, far: to, flow },
  );
  const at = groupBy(passages.map((passage) => [keyOf(passage.near), passage]));
  const below = groupBy(
    passages.flatMap((passage) =>
      ancestorsOf(passage.near).map((struct) => [keyOf(struct), passage] as const),
    ),
  );

  return (path) => {
    const found: ColumnHop[] = [];
    const own = keyOf(path);
    for (const key of [own, ...ancestorsOf(path).map(keyOf).reverse(), ""]) {
      // A field's own edge overrides its struct's, since a union matches fields by position and not by name.
      const unexplained = (at.get(key) ?? []).filter(
        (outer) => !found.some(({ far }) => isWithin(far, outer.far)),
      );
      const rest = path.split(".").slice(key === "" ? 0 : key.split(".").length);
      for (const { far, flow } of unexplained) {
        const parts = flowOf(flow) === "computed" ? [far] : [...far.split("."), ...rest].filter(Boolean);
        if (parts.length <= DEEPEST_NESTING) found.push({ near: path, far: parts.join("."), flow });
      }
    }
    return [...found, ...(below.get(own) ?? [])];
  };
}
