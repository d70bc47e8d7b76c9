import fc from "fast-check";
import { expect, test } from "vitest";
import { layOut } from "#app/features/lineage/canvas/layout.ts";
import { shorten } from "#app/features/lineage/shorten.tsx";

const SIZE = 10;
const heights = fc.array(fc.integer({ min: 48, max: 600 }), { minLength: SIZE, maxLength: SIZE });
const pairs = fc.array(fc.uniqueArray(fc.nat(SIZE - 1), { minLength: 2, maxLength: 2 }), { maxLength: 20 });

test("no box overlaps another, and no wire bends inside one, cycles included", () => {
  const property = fc.property(heights, pairs, (heights, pairs) => {
    const boxes = heights.map((height, id) => ({ id: `${id}`, height }));
    const end = (box) => ({ box: `${box}`, y: 24 });
    const wires = pairs.map(([from, to], id) => ({ id: `wire ${id}`, from: end(from), to: end(to) }));
    const { places, curves, whole } = layOut({ boxes, wires });

    const holds = ({ x1, y1, x2, y2 }, { x, y }) => x >= x1 && x <= x2 && y >= y1 && y <= y2;
    const boxesAround = (point) => [...places.values()].filter((place) => holds(place, point));
    for (const { x1, y1 } of places.values()) expect(boxesAround({ x: x1, y: y1 })).toHaveLength(1);
    const bends = [...curves.values()].flatMap((points) => points.slice(1, -1));
    expect(bends.flatMap(boxesAround)).toEqual([]);
    expect(bends.filter((bend) => !holds(whole, bend))).toEqual([]);
  });
  fc.assert(property, { seed: 4, numRuns: 100 });
});

const wire = (from, to) => ({
  id: `${from} ${to}`,
  from: { box: `${from}`, y: 24 },
  to: { box: `${to}`, y: 24 },
});
const overlap = (a, b) => a.x1 < b.x2 && b.x1 < a.x2 && a.y1 < b.y2 && b.y1 < a.y2;

test("packed or in frames, every box has a place of its own and every wire two ends", () => {
  const property = fc.property(
    heights,
    pairs,
    fc.boolean(),
    fc.nat(SIZE),
    (heights, pairs, packed, framed) => {
      const boxes = heights.map((height, id) => ({
        id: `${id}`,
        height,
        frame: id < framed ? "f" : undefined,
      }));
      if (framed > 0) boxes.push({ id: "f", height: 28, frame: "f" });
      const wires = pairs.map(([from, to]) => wire(from, to));
      const { places, curves } = layOut({ boxes, wires, packed, twoWay: true });

      const all = [...places.values()];
      expect(all.map((place) => all.filter((other) => overlap(place, other)).length)).toEqual(
        boxes.map(() => 1),
      );
      const isAtSide = ({ x }, { box }) => [places.get(box).x1, places.get(box).x2].includes(x);
      for (const { id, from, to } of wires)
        expect([isAtSide(curves.get(id)[0], from), isAtSide(curves.get(id).at(-1), to)]).toEqual([
          true,
          true,
        ]);
    },
  );
  fc.assert(property, { seed: 4, numRuns: 100 });
});

test("thousands of boxes are packed into the shape of a screen, each to the right of its parents", () => {
  const boxes = Array.from({ length: 3_000 }, (_, id) => ({ id: `${id}`, height: 74 }));
  const wires = boxes.slice(1).map(({ id }) => wire(Math.floor(id / 9), id));
  const { places, whole } = layOut({ boxes, wires, packed: true });
  expect(wires.filter(({ from, to }) => places.get(from.box).x2 >= places.get(to.box).x1)).toEqual([]);
  expect((whole.x2 - whole.x1) / (whole.y2 - whole.y1)).toBeCloseTo(2, 0);
});

test("a long name loses its middle", () => {
  expect(shorten("clients_daily_scalar_aggregates_v2", 20)).toBe("clients_da…egates_v2");
  expect(shorten("clients_daily_v2", 16)).toBe("clients_daily_v2");
});
