import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { GUEST } from "#catalog/model/caller.ts";
import { copiedParent } from "#catalog/model/derivation.ts";
import { MAX_STEPS, walk } from "#catalog/model/graph.ts";
import { storeDerivation } from "#catalog/store";
import { base, crawled, edges, job, lineage, refOf, START } from "./support.ts";

const SIZE = 12;
const NODES = [...Array(SIZE).keys()];
const isHidden = (n) => n >= 9;
const nameOf = (n) => `p.${isHidden(n) ? "hr" : "open"}.t${n}x`;

const node = fc.nat(SIZE - 1);
const graphs = fc.array(fc.tuple(node, node), { maxLength: 30 });
const direction = fc.constantFrom("up", "down");

let catalog;
beforeAll(async () => {
  const restricted = [{ datasets: ["hr"], teams: ["people"] }];
  const tables = NODES.map((n) => base(nameOf(n), ["s", "s.x", "s.y"]));
  catalog = await crawled(tables, { teams: [{ name: "people" }], access: { restricted } });
});

/** Checks a property on random graphs of copies, cycles and repeats included. */
function forGraphs(others, check) {
  const property = fc.property(graphs, fc.tuple(...others), (pairs, values) => {
    catalog.db.$client.transaction(() => {
      catalog.db.$client.exec("delete from derivation_parents; delete from derivations");
      for (const [key, [from, to]] of pairs.entries()) {
        const parents = [copiedParent(refOf(nameOf(from)))];
        const evidence = { origin: "job", source: "s", key: `${key}`, firstSeenAt: START, lastSeenAt: START };
        storeDerivation(catalog, { ...evidence, target: refOf(nameOf(to)), parents });
      }
    })();
    check(
      pairs.filter(([from, to]) => from !== to),
      ...values,
    );
  });
  fc.assert(property, { seed: 4, numRuns: 150 });
}

/** By relaxing every edge again and again, which shares nothing with the walk under test. */
function distancesFrom(pairs, start, side) {
  const distances = NODES.map((n) => (n === start ? 0 : Infinity));
  for (const _ of NODES)
    for (const [near, far] of pairs.map((pair) => (side === "up" ? pair.toReversed() : pair)))
      distances[far] = Math.min(distances[far], distances[near] + 1);
  return distances;
}

function edgesWithin(pairs, start, side, depth) {
  const distances = distancesFrom(pairs, start, side);
  const within = pairs.filter(([from, to]) => distances[side === "up" ? to : from] < depth);
  return [...new Set(within.map(([from, to]) => `${nameOf(from)} > ${nameOf(to)}`))].sort();
}

test("a walk gives exactly the edges within its depth, and says whether more lies beyond", () => {
  forGraphs([node, direction, fc.nat(5)], (pairs, start, side, depth) => {
    const query = { direction: side, depth };
    expect(edges(catalog, nameOf(start), query)).toEqual(edgesWithin(pairs, start, side, depth));
    expect(lineage(catalog, nameOf(start), query)).toMatchObject({
      truncated: false,
      continues: distancesFrom(pairs, start, side).includes(depth + 1),
    });
  });
});

test("a field takes the same way through copies as its table", () => {
  forGraphs([node, direction, fc.nat(5)], (pairs, start, side, depth) => {
    const found = edges(catalog, nameOf(start), { direction: side, depth, column: "s.x" });
    expect(found.map((edge) => edge.replaceAll(":s.x", ""))).toEqual(edgesWithin(pairs, start, side, depth));
  });
});

test("every node has its direct and total counts", () => {
  forGraphs([node], (pairs, start) => {
    for (const { name, upstream, downstream } of lineage(catalog, nameOf(start), { depth: 1 }).nodes) {
      const countsOf = (side) => {
        const distances = distancesFrom(
          pairs,
          NODES.find((n) => nameOf(n) === name),
          side,
        );
        const total = distances.filter((distance) => distance > 0 && distance < Infinity).length;
        return { direct: distances.filter((distance) => distance === 1).length, total, exact: true };
      };
      expect({ upstream, downstream }).toEqual({ upstream: countsOf("up"), downstream: countsOf("down") });
    }
  });
});

test("a limit keeps the nearest nodes, leaves no edge dangling, and is stated only when it cuts", () => {
  forGraphs([node, fc.integer({ min: 1, max: 8 })], (pairs, start, limit) => {
    const reachable = distancesFrom(pairs, start, "down").filter(Number.isFinite);
    const { nodes, edges, truncated } = lineage(catalog, nameOf(start), { direction: "down", limit });
    expect(nodes.map(({ distance }) => distance)).toEqual(
      reachable.sort((a, b) => a - b).slice(0, limit + 1),
    );
    expect(truncated).toBe(reachable.length > limit + 1);
    const names = nodes.map(({ name }) => name);
    expect(edges.filter(({ from, to }) => !names.includes(from) || !names.includes(to))).toEqual([]);
  });
});

test("a hidden dataset leaves the same lineage as one that does not exist", () => {
  forGraphs([fc.nat(8), direction], (pairs, start, side) => {
    const open = pairs.filter((pair) => !pair.some(isHidden));
    expect(edges(catalog, nameOf(start), { direction: side }, GUEST)).toEqual(
      edgesWithin(open, start, side, SIZE),
    );
    const [root] = lineage(catalog, nameOf(start), { depth: 0 }, GUEST).nodes;
    expect(root.downstream.total).toBe(distancesFrom(open, start, "down").filter(Number.isFinite).length - 1);
    expect(JSON.stringify(lineage(catalog, nameOf(start), { column: "s" }, GUEST))).not.toContain("hr");
  });
});

test("a chain of 1,000 is walked to its end", async () => {
  const chain = await crawled([base("t0x")]);
  chain.db.$client.transaction(() => {
    for (let n = 0; n < 1_000; n++) job(chain, `t${n + 1}x`, [`t${n}x`]);
  })();
  const { nodes, truncated } = lineage(chain, "t0x");
  expect([nodes.length, truncated]).toEqual([1_001, false]);
  expect(nodes[500].downstream).toEqual({ direct: 1, total: 500, exact: true });
});

test("a walk with a limit stops after so many steps, however few vertices they join", () => {
  const layer = (level) => Array.from({ length: 100 }, (_, at) => level * 100 + at);
  const { reached, steps, truncated } = walk({
    starts: [0],
    keyOf: (vertex) => vertex,
    stepsFrom: (frontier) => frontier.flatMap((vertex) => layer(Math.floor(vertex / 100) + 1)),
    endOf: (vertex) => vertex,
    limit: 20_000,
  });
  expect([reached.length, steps.length, truncated]).toEqual([2_101, MAX_STEPS + 100, true]);
});
