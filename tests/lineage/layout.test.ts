import fc from "fast-check";
import { expect, test } from "vitest";
import { BOX_WIDTH, layOut } from "#app/features/lineage/canvas/layout.ts";

const SIZE = 10;
const heights = fc.array(fc.integer({ min: 48, max: 600 }), { minLength: SIZE, maxLength: SIZE });
const pairs = fc.array(fc.uniqueArray(fc.nat(SIZE - 1), { minLength: 2, maxLength: 2 }), { maxLength: 20 });

test("no box overlaps another, and no wire bends inside one, cycles included", () => {
  const property = fc.property(heights, pairs, (heights, pairs) => {
    const boxes = heights.map((height, id) => ({ id: `${id}`, height }));
    const end = (box) => ({ box: `${box}`, y: 24 });
    const wires = pairs.map(([from, to], id) => ({ id: `wire ${id}`, from: end(from), to: end(to) }));
    const { corners, curves } = layOut(boxes, wires);

    const boxesAround = ({ x, y }) =>
      boxes.filter(({ id, height }) => {
        const corner = corners.get(id);
        return x >= corner.x && x <= corner.x + BOX_WIDTH && y >= corner.y && y <= corner.y + height;
      });
    for (const corner of corners.values()) expect(boxesAround(corner)).toHaveLength(1);
    expect([...curves.values()].flat().flatMap(boxesAround)).toEqual([]);
  });
  fc.assert(property, { seed: 4, numRuns: 100 });
});
