import fc from "fast-check";
import { expect, test } from "vitest";
import { layOut } from "#app/features/lineage/canvas/layout.ts";

const SIZE = 10;
const heights = fc.array(fc.integer({ min: 48, max: 600 }), { minLength: SIZE, maxLength: SIZE });
const pairs = fc.array(fc.uniqueArray(fc.nat(SIZE - 1), { minLength: 2, maxLength: 2 }), { maxLength: 20 });

test("no box overlaps another, and no wire bends inside one, cycles included", () => {
  const property = fc.property(heights, pairs, (heights, pairs) => {
    const boxes = heights.map((height, id) => ({ id: `${id}`, height }));
    const end = (box) => ({ box: `${box}`, y: 24 });
    const wires = pairs.map(([from, to], id) => ({ id: `wire ${id}`, from: end(from), to: end(to) }));
    const { places, curves, whole } = layOut(boxes, wires);

    const holds = ({ x1, y1, x2, y2 }, { x, y }) => x >= x1 && x <= x2 && y >= y1 && y <= y2;
    const boxesAround = (point) => [...places.values()].filter((place) => holds(place, point));
    for (const { x1, y1 } of places.values()) expect(boxesAround({ x: x1, y: y1 })).toHaveLength(1);
    const bends = [...curves.values()].flatMap((points) => points.slice(1, -1));
    expect(bends.flatMap(boxesAround)).toEqual([]);
    expect(bends.filter((bend) => !holds(whole, bend))).toEqual([]);
  });
  fc.assert(property, { seed: 4, numRuns: 100 });
});
