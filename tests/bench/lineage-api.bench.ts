import { viewDependencies } from "#catalog/lineage";
import { closeCatalog } from "#catalog/store";
import { base, trace, view } from "#tests/lineage/support.ts";
import { emptyCatalog, storeListing } from "#tests/support/catalog.ts";
import { projectWithExport, startHelios, tableResource } from "#tests/support/helios.ts";

const RUNS = 11;
const range = (length) => [...Array(length).keys()];
const rounded = (value) => Number(value.toPrecision(3));

const COLUMNS = range(20).map((n) => `c${n}`);
const selectFrom = (parents) => parents.map((parent) => `SELECT * FROM ${parent}`).join(" UNION ALL ");
const viewOn = (name, ...parents) =>
  tableResource(`acme.${name}`, COLUMNS, { view: { query: selectFrom(parents), useLegacySql: false } });

async function timeApi() {
  const tables = [
    tableResource("acme.hub.centre", COLUMNS),
    ...range(5_000).map((n) => viewOn(`team${n % 25}.child${n}x`, "hub.centre")),
    tableResource("acme.chain.link0x", COLUMNS),
    ...range(1_000).map((n) => viewOn(`chain.link${n + 1}x`, `chain.link${n}x`)),
    ...range(1_000).map((n) => viewOn(`ring.stop${n}x`, `ring.stop${(n + 1) % 1_000}x`)),
    // Each of these reaches every other, by many ways.
    ...range(1_000).map((n) =>
      viewOn(`knot.strand${n}x`, ...[1, 7, 31, 127, 499].map((step) => `knot.strand${(n + step) % 1_000}x`)),
    ),
  ];
  const portal = await startHelios({ cwd: projectWithExport({ tables }) });
  const starts = {
    "hub of 5,000": "centre",
    "chain of 1,000": "link0x",
    "cycle of 1,000": "stop0x",
    "knot of 1,000 × 5": "strand0x",
  };
  const calls = {
    "one hop": "lineage?direction=down&depth=1",
    "to the end": "lineage?direction=down&limit=20000",
    "a column to the end": "lineage?direction=down&limit=20000&column=c7",
    "the portal's graph": "lineage/graph",
    impact: "impact",
  };

  const rows = {};
  try {
    for (const [shape, start] of Object.entries(starts)) {
      for (const [call, path] of Object.entries(calls)) {
        const times = [];
        let answer;
        for (const _ of range(RUNS)) {
          const startedAt = performance.now();
          answer = await portal.api(`assets/${start}/${path}`);
          times.push(performance.now() - startedAt);
          if (answer.status !== 200) throw new Error(answer.body.detail);
        }
        const { nodes, cards, total, truncated } = answer.body;
        const median = times.sort((a, b) => a - b)[RUNS >> 1];
        rows[`${shape}: ${call}`] = {
          nodes: total ?? (nodes ?? cards).length,
          truncated,
          medianMs: rounded(median),
        };
      }
    }
  } finally {
    await portal.stop();
  }
  console.table(rows);
}

/** Half are tables, and half views that each join a table to an earlier view. */
async function timeTracing(count) {
  const nameOf = (kind, n) => `p.d${n % 200}.${kind}${n}x`;
  const records = range(count / 2).flatMap((n) => {
    const other = n === 0 ? nameOf("t", 0) : nameOf("v", n >> 1);
    const sql = `SELECT a.* REPLACE (UPPER(b.c1) AS c1) FROM ${nameOf("t", n)} a JOIN ${other} b USING (c0) WHERE a.c2 > ''`;
    return [base(nameOf("t", n), COLUMNS), view(nameOf("v", n), sql, COLUMNS)];
  });
  const catalog = await emptyCatalog();
  await storeListing(catalog, records);
  async function cpuSeconds(work) {
    const before = process.cpuUsage();
    await work(catalog);
    const { user, system } = process.cpuUsage(before);
    return rounded((user + system) / 1e6);
  }
  const row = {
    firstCpuSeconds: await cpuSeconds(trace),
    unchangedCpuSeconds: await cpuSeconds(trace),
    edges: viewDependencies(catalog).length,
  };
  closeCatalog(catalog);
  return row;
}

await timeApi();
const [small, large] = [await timeTracing(10_000), await timeTracing(100_000)];
console.table({ "tracing 10,000 assets": small, "tracing 100,000 assets": large });
console.log(
  `Ten times the assets take ${rounded(large.firstCpuSeconds / small.firstCpuSeconds)} times as long to trace.`,
);
