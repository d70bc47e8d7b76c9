import { monitorEventLoopDelay } from "node:perf_hooks";
import { asSeenBy, resolveAsset } from "#catalog/access";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { findingsQuery, listFindings, propagateEdits, updatePropagation } from "#catalog/sensitivity";
import { closeCatalog, markChanged, recordEdit, storeDerivation } from "#catalog/store";
import { write, writeInBatches } from "#db/write.ts";
import { emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";

const SIZES = process.env.TABLES?.split(",").map(Number) ?? [10_000, 100_000];
const CHAIN = 10;
const HUB_CHILDREN = 1_000;
const PATHS = ["email", ...Array.from({ length: 19 }, (_, index) => `measure_${index}`)];

// Chains of ten tables, each a copy of the one before. Table 0 also feeds the ends of a thousand chains.
const nameOf = (index) => `acme.d${Math.floor(index / 500)}.t${index}x`;
const isRoot = (index) => index % CHAIN === 0;
const parentOf = (index) => (index % CHAIN === CHAIN - 1 && index < HUB_CHILDREN * CHAIN ? 0 : index - 1);

async function build(size) {
  const catalog = await emptyCatalog();
  // Children come first, which is the worst order.
  const indexes = Array.from({ length: size }, (_, index) => size - 1 - index);
  const described = (index) =>
    PATHS.map((path) => ({ path, type: "STRING", description: `What ${path} means in table ${index}.` }));
  await storeListing(
    catalog,
    indexes.map((index) => table(nameOf(index), { columns: isRoot(index) ? described(index) : PATHS })),
  );
  const use = { edges: PATHS.map((path) => [path, path, "copied"]), conditions: [], complete: true };
  const evidence = {
    origin: "job",
    source: "bench",
    key: "build",
    firstSeenAt: Date.now(),
    lastSeenAt: Date.now(),
  };
  await writeInBatches(
    catalog.db,
    indexes.filter((index) => !isRoot(index)),
    (index) =>
      storeDerivation(catalog, {
        ...evidence,
        target: table(nameOf(index)).ref,
        parents: [{ table: table(nameOf(parentOf(index))).ref, ...use }],
      }),
  );
  return catalog;
}

async function measure(tables, step, work) {
  const stalls = monitorEventLoopDelay({ resolution: 1 });
  stalls.enable();
  const [startedAt, cpu] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(cpu);
  const ms = Math.round(performance.now() - startedAt);
  stalls.disable();
  return {
    tables,
    step,
    ms,
    "CPU ms": Math.round((user + system) / 1000),
    "longest stall ms": Math.round(stalls.max / 1e6),
  };
}

const rows = [];
for (const size of SIZES) {
  const catalog = await build(size);
  const idOf = (index) => resolveAsset(asSeenBy(catalog, ADMINISTRATOR), nameOf(index)).id;
  async function edit(index) {
    const change = { assetId: idOf(index), column: "measure_1", field: "description", value: "Edited" };
    await write(catalog.db, () => recordEdit(catalog, change, { author: "bench" }));
    await propagateEdits(catalog);
  }
  rows.push(await measure(size, "first crawl", () => updatePropagation(catalog)));
  const changed = Array.from({ length: Math.ceil(size / 101) }, (_, at) => idOf(at * 101));
  await write(catalog.db, () => {
    for (const id of changed) markChanged(catalog, id);
  });
  rows.push(await measure(size, "crawl that changed 1%", () => updatePropagation(catalog)));
  rows.push(await measure(size, "edit at the head of a chain", () => edit(size - CHAIN)));
  rows.push(await measure(size, "edit of the hub", () => edit(0)));
  const query = findingsQuery.parse({ kind: "personal", filter: "email" });
  rows.push(
    await measure(size, "list a finding for every table", () =>
      listFindings(asSeenBy(catalog, ADMINISTRATOR), query),
    ),
  );
  closeCatalog(catalog);
}
console.table(rows);
